"""`history.json`, `history-digests.jsonl`, and the store's exact record of each digest."""

import json
import re
from contextlib import suppress
from datetime import date, datetime, tzinfo
from typing import Any

import msgspec
from msgspec import Struct

from kith.errors import InputError
from kith.groups.files import saved
from kith.groups.files.folder import HISTORY, Folder
from kith.groups.period import Period, Position
from kith.store import group_folders
from kith.text.stamps import MINUTE
from kith.text.wording import Language

LOG = "history-digests.jsonl"
TIME = "%m-%d %H:%M"
_LAST_TIME = re.compile(r"(?:(\d{4})-)?(\d\d?)-(\d\d?)[ T](\d\d?):(\d\d)")


class Options(Struct, frozen=True):
    """How a digest is made, beside its period."""

    language: Language | None = None
    most_portraits: int | None = None
    rules_only: bool = False
    html: bool = False
    png: bool = False
    font: str | None = None
    part_chars: int | None = None


class Record(Struct, frozen=True):
    """Enough to write a digest again, and to tell whether its file has been edited."""

    period: Period
    options: Options
    #: Of its last message.
    position: Position
    last_message_time: str
    messages: int
    checksum: int


def records(folder: Folder) -> dict[str, Record]:
    stored = group_folders.digests(folder.db, folder.row.id)
    return {file: msgspec.json.decode(one, type=Record) for file, one in stored.items()}


def record(folder: Folder, file: str, one: Record) -> None:
    group_folders.put_digest(folder.db, folder.row.id, file, msgspec.json.encode(one).decode())


def add(folder: Folder, group: str, name: saved.Name, one: Record, now: datetime) -> None:
    entry = {
        "file": name.file,
        "date_range": name.dates,
        "generated_at": now.isoformat(timespec="seconds"),
        "message_count": one.messages,
        "last_message_time": one.last_message_time,
    }
    head = {"group_id": folder.row.group_id, "group_name": group, "folder": folder.row.name}
    earlier = {}
    with suppress(InputError):  # It is rewritten by every run.
        earlier = _document(folder)
    _save(folder, earlier | head | {"last_digest": entry})
    lines = [*filter(None, (folder.text(LOG) or "").split("\n")), _encoded(entry)]
    folder.write(LOG, "\n".join(lines) + "\n")


def amend(folder: Folder, file: str, one: Record | None) -> None:
    """After an erasure. With None, the digest is gone."""

    def amended(entry: Any) -> Any:
        if not isinstance(entry, dict) or entry.get("file") != file:
            return entry
        return one and entry | {
            "message_count": one.messages,
            "last_message_time": one.last_message_time,
        }

    entries = []
    for line in filter(None, (folder.text(LOG) or "").split("\n")):
        with suppress(msgspec.DecodeError, RecursionError):
            entries.append(amended(msgspec.json.decode(line)))
    entries = list(filter(None, entries))
    folder.write(LOG, "".join(f"{_encoded(entry)}\n" for entry in entries))
    document = _document(folder)
    if last := amended(document.get("last_digest")) or next(reversed(entries), None):
        _save(folder, document | {"last_digest": last})
    else:
        folder.remove([HISTORY, LOG])


def cursor(folder: Folder, zone: tzinfo) -> Position | None:
    """Exact if Kith wrote the last digest. Writing an old day again does not move it back."""
    last = _document(folder).get("last_digest")
    if not isinstance(last, dict):
        return None
    ours = {file: one for file, one in records(folder).items() if "-roast" not in file}
    known = ours.get(str(last.get("file")))
    if known and known.last_message_time == last.get("last_message_time"):
        return max(one.position for one in ours.values())
    found = _LAST_TIME.match(str(last.get("last_message_time")))
    dates = re.findall(r"\d{4}-\d\d-\d\d", f"{last.get('generated_at')} {last.get('file')}")
    if found and dates:
        month, day, hour, minute = map(int, found.groups()[1:])
        with suppress(ValueError):
            end = date.fromisoformat(dates[-1])
            # A time with no year is the latest that is not after the digest's end.
            year = int(found[1] or end.year - ((month, day) > (end.month, end.day)))
            moment = datetime(year, month, day, hour, minute, tzinfo=zone)
            return int(moment.timestamp()) * 1000 + MINUTE, -1
    raise InputError(
        "its last_message_time is not like 04-18 21:30; mend it, or give --since",
        file=str(folder.path / HISTORY),
    )


def _document(folder: Folder) -> dict[str, Any]:
    try:
        return msgspec.json.decode(folder.text(HISTORY) or "{}", type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as error:
        cause = f"{error}; mend or delete it, or give --since"
        raise InputError(cause, file=str(folder.path / HISTORY)) from None


def _save(folder: Folder, document: dict[str, Any]) -> None:
    folder.write(HISTORY, _encoded(document, indent=2) + "\n")


def _encoded(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)
