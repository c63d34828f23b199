"""What the JSON and HTML forms of a conversation have in common."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from kith.sources.files import InputFile
from kith.sources.reading import Reading
from kith.text.names import clean_name

_BOXES = ("inbox", "archived_threads", "message_requests", "filtered_threads", "e2ee_cutover")
_NUMBERED_THREAD = re.compile(r"(?:[^_]*_)?(\d{15,})")
_NAMELESS = "Unknown sender"


@dataclass(frozen=True, slots=True, kw_only=True)
class Thread:
    """A conversation, or one part of a long one, as one file has it."""

    id: str | None
    title: str
    #: Empty where the file does not list them.
    participants: tuple[str, ...] = ()
    is_group: bool | None = None
    usually_newest_first: bool = True
    #: The messages with the kind that their structure shows; their wording is yet to be judged.
    #: One that shares a post has `parts`, though they may be empty.
    readings: Callable[[], Iterator[Reading]]


def in_thread_folder(file: InputFile) -> bool:
    folders = file.path.split("/")[:-1]
    return len(folders) >= 2 and folders[-2] in _BOXES


def thread_id(file: InputFile, thread_path: str | None = None) -> str | None:
    """The same for JSON and HTML: the thread's folder, less the name that a rename would change."""
    folder = (thread_path or file.path.rpartition("/")[0]).rstrip("/").rpartition("/")[2]
    if numbered := _NUMBERED_THREAD.fullmatch(folder):
        return numbered[1]
    # The folder and `thread_path` of old exports differ in case.
    return folder.lower() if thread_path or in_thread_folder(file) else None


def sender_name(written: str | None, file: InputFile) -> str:
    if name := clean_name(written or ""):
        return name
    file.warn(f"some messages name no sender, as with a deleted account; they show '{_NAMELESS}'")
    return _NAMELESS
