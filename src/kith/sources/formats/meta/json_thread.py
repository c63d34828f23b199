"""The two JSON forms: `message_N.json`, and Messenger's download of encrypted chats."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec import Struct

from kith.sources.files import InputFile
from kith.sources.formats.meta.thread import Thread, sender_name, thread_id
from kith.sources.json_rows import convert, first_row, is_array, rows
from kith.sources.reading import Parts, Reading
from kith.sources.source import ReadOptions
from kith.sources.times import TimeReader
from kith.text.names import clean_name

_TYPED = (None, "Generic", "Share")
_SERIAL_SUFFIX = re.compile(r"_\d{1,9}$")


class _File(Struct, gc=False):
    uri: str | None = None


class _Share(Struct, gc=False):
    link: str | None = None
    share_text: str | None = None


class _Message(Struct, gc=False):
    timestamp_ms: int | float
    sender_name: str | None = None
    content: str | None = None
    type: str | None = None
    photos: list[_File] | None = None
    videos: list[_File] | None = None
    audio_files: list[_File] | None = None
    gifs: list[_File] | None = None
    files: list[_File] | None = None
    sticker: _File | None = None
    share: _Share | None = None
    call_duration: Any = None
    is_unsent: bool | None = None
    #: Who was added to or removed from the group.
    users: Any = None


class _Participant(Struct):
    name: str | None = None


class _Thread(Struct):
    messages: Any
    participants: list[_Participant] | None = None
    title: str | None = None
    thread_path: str | None = None
    thread_type: str | None = None


class _EncryptedMessage(Struct, rename="camel", gc=False):
    timestamp: int | float
    sender_name: str | None = None
    text: str | None = None
    type: str | None = None
    is_unsent: bool | None = None
    media: list[_File] | None = None


class _EncryptedThread(Struct, rename="camel"):
    messages: Any
    participants: list[str] | None = None
    thread_name: str | None = None


def is_thread(file: InputFile) -> bool:
    document = file.json_object
    return is_array(document.get("messages")) and (
        document.keys() >= {"participants", "thread_path"}
        or first_row(document["messages"]).keys() >= {"sender_name", "timestamp_ms"}
    )


def is_encrypted_thread(file: InputFile) -> bool:
    document = file.json_object
    return is_array(document.get("messages")) and (
        document.keys() >= {"participants", "threadName"}
        or first_row(document["messages"]).keys() >= {"senderName", "isUnsent"}
    )


def thread(file: InputFile, options: ReadOptions) -> Thread:
    document = convert(file.json, _Thread, "$")
    times = TimeReader(file, options)

    def readings() -> Iterator[Reading]:
        for place, row in rows(document.messages, _Message, "$.messages"):
            reading = Reading(
                sender_name(_repaired(row.sender_name), file),
                _repaired(row.content),
                times.read(row.timestamp_ms, f"{place}.timestamp_ms"),
            )
            _read_structure(row, reading)
            yield reading

    participants = _names(_repaired(person.name) for person in document.participants or ())
    return Thread(
        id=thread_id(file, _repaired(document.thread_path)),
        title=clean_name(_repaired(document.title)),
        participants=participants,
        is_group=len(participants) > 2 or document.thread_type == "RegularGroup" or None,
        readings=readings,
    )


def _read_structure(row: _Message, reading: Reading) -> None:
    lists = (row.photos, row.videos, row.audio_files, row.gifs, row.files)
    files = [item for items in lists for item in items or ()]
    if row.sticker:
        files.append(row.sticker)
    if files or row.share:
        reading.parts = Parts(attachments=_file_names(files, _repaired))
    if row.is_unsent or row.call_duration is not None or row.users or row.type not in _TYPED:
        reading.kind = "notice"
    elif not reading.text.strip():
        reading.kind = "media"
    elif row.share and reading.text == _repaired(row.share.share_text) != row.share.link:
        reading.kind = "media"  # The shared post's words, not the sender's.


def encrypted_thread(file: InputFile, options: ReadOptions) -> Thread:
    document = convert(file.json, _EncryptedThread, "$")
    times = TimeReader(file, options)
    mend = _repaired if _is_garbled(document) else _unchanged

    def readings() -> Iterator[Reading]:
        for place, row in rows(document.messages, _EncryptedMessage, "$.messages"):
            reading = Reading(
                sender_name(mend(row.sender_name), file),
                mend(row.text),
                times.read(row.timestamp, f"{place}.timestamp"),
            )
            if row.media:
                reading.parts = Parts(attachments=_file_names(row.media, mend))
            if row.is_unsent or row.type == "placeholder":
                reading.kind = "notice"
            elif not reading.text.strip():
                reading.kind = "media"
            yield reading

    participants = _names(map(mend, document.participants or ()))
    return Thread(
        id=None,  # The number after the name only counts the files of one download.
        title=clean_name(_SERIAL_SUFFIX.sub("", mend(document.thread_name))),
        participants=participants,
        is_group=len(participants) > 2 or None,
        usually_newest_first=False,
        readings=readings,
    )


def _is_garbled(document: _EncryptedThread) -> bool:
    """This download is usually sound, so one string that cannot be mojibake clears the file."""

    def strings() -> Iterator[str | None]:
        yield document.thread_name
        yield from document.participants or ()
        for _, row in rows(document.messages, _EncryptedMessage, "$.messages"):
            yield from (row.sender_name, row.text)

    return all(_repaired(text) != text for text in strings() if text and not text.isascii())


def _repaired(text: str | None) -> str:
    """Meta writes each byte of UTF-8 as one character of Latin-1."""
    try:
        return (text or "").encode("latin-1").decode()
    except UnicodeError:
        return text or ""


def _unchanged(text: str | None) -> str:
    return text or ""


def _names(written: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(clean_name, written)))


def _file_names(files: list[_File], mend: Callable[[str], str]) -> tuple[str, ...]:
    return tuple(posixpath.basename(mend(f.uri).partition("?")[0]) for f in files if f.uri)
