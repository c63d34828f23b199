"""Kith's own hand-over pack. It becomes one notice, which carries the pack as a document."""

from collections.abc import Iterator
from datetime import datetime

import msgspec

from kith.errors import InputError
from kith.sources.files import InputFile
from kith.sources.reading import Chat, Member, Parts, Reading
from kith.sources.source import ReadOptions, Source
from kith.sources.times import TimeReader
from kith.text.names import clean_name
from kith.types import Handover

_VERSION = 1
_MOST_BYTES = 2_000_000


def _read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    if file.size > _MOST_BYTES:
        raise InputError(f"is larger than {_MOST_BYTES:,} bytes, which no hand-over pack is")
    version = file.json_object["kith_handover"]
    if isinstance(version, int) and version > _VERSION:
        raise InputError("is a hand-over pack of a later Kith; upgrade Kith")
    try:
        with file.text() as text:
            pack = msgspec.json.decode(text.read(), type=Handover)
    except msgspec.DecodeError as error:
        raise InputError(f"is not a whole hand-over pack: {error}") from None
    if not clean_name(pack.person):
        raise InputError("names nobody", place="person")
    chat = Chat(
        pack.platform,
        id=f"handover:{pack.made_by}:{pack.card.person_id}",
        is_group=False,
        members=[Member(pack.person, pack.account_id)],
    )
    time = TimeReader(file, options, lambda: [pack.made_at]).read(pack.made_at, "made_at")
    content = msgspec.to_builtins(pack) | {"markdown": ""}
    _check_times(content, "$")
    parts = Parts(document=msgspec.json.encode(content).decode())
    yield chat, Reading("", f"Handed over by {pack.made_by}", time, "notice", parts=parts)


def _check_times(value: object, place: str) -> None:
    if isinstance(value, dict):
        for key, inner in value.items():
            _check_times(inner, f"{place}.{key}")
    elif isinstance(value, list | tuple):
        for number, inner in enumerate(value):
            _check_times(inner, f"{place}[{number}]")
    elif isinstance(value, str) and place.endswith((".timestamp", ".at", "_at")):
        try:
            datetime.fromisoformat(value)
        except ValueError:
            raise InputError(f"'{value[:40]}' is no ISO 8601 time", place=place) from None


SOURCES = (
    Source(
        name="handover",
        description="A hand-over pack from `kith contact handover`",
        recognises=lambda file: "kith_handover" in file.json_object,
        read=_read,
        priority=1,
    ),
)
