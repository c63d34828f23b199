"""Reads kb_data.json, reply_history.json and files of samples, and takes a history in."""

import json
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from kith.api._arguments import as_path
from kith.api._home import Home
from kith.api._reply_views import Desk
from kith.errors import InputError
from kith.replies import history, times, trail
from kith.replies.book import Book
from kith.sources import assistant_files, json_document, limits
from kith.store import replies
from kith.store.replies import RequestRow, Step
from kith.types import AssistantFile, Filed, Violation

_SHOWN = 5


def encoded(document: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(document)) + b"\n"


def knowledge_base(path: Path, warnings: list[str]) -> dict[str, Any]:
    """An intent that is not defined is only warned of: the format's own tool writes such files."""
    document = _load(path)
    if document != {} and assistant_files.kind_of(document) != "knowledge_base":
        remedy = "; for an array of samples, use `kith kb add --samples`" * isinstance(
            document, list
        )
        raise InputError(f"is no knowledge base{remedy}", file=str(path))
    _refuse(document, "knowledge_base", str(path))
    warnings += undefined_intents(document.get("samples", ()), Book(document))
    return dict(document)


def samples(given: str | os.PathLike[str] | Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    file = str(as_path(given)) if isinstance(given, str | os.PathLike) else None
    entries = _load(Path(file)) if file else _plain(msgspec.to_builtins(given), None)
    if not isinstance(entries, list):
        remedy = "; for a whole knowledge base, use `kith kb import`" * (
            "samples" in _keys(entries)
        )
        raise InputError(f"is no JSON array of samples{remedy}", file=file)
    _refuse({"samples": entries}, "knowledge_base", file, root="$.samples")
    return entries


def undefined_intents(entries: Sequence[dict[str, Any]], book: Book) -> list[str]:
    defined = {*book.intents, *assistant_files.BUILT_IN_INTENTS, "general", None}
    names = [
        name for name in dict.fromkeys(one.get("intent") for one in entries) if name not in defined
    ]
    return [
        f"the intent '{name}' of some samples is not defined, which `kith validate` counts as a "
        "violation; see `kith kb add-intent`"
        for name in names[:_SHOWN]
    ]


def import_history(home: Home, file: str | os.PathLike[str]) -> Filed:
    path = as_path(file)
    entries = _load(path)
    _refuse(entries, "reply_history", str(path))
    warnings: list[str] = []
    added = duplicates = withheld = 0
    with home.writing(changes_my_words=False) as now:
        desk, days = Desk(now, home.now()), now.settings.retention_days
        # Ids repeat within a second, so a request is known by the one that it had in its file too.
        known: defaultdict[tuple[str, str], list[RequestRow]] = defaultdict(list)
        for one in replies.oldest_first(now.db):
            for key in {one.id, (one.imported or {}).get("id", one.id)}:
                known[key, one.input].append(one)
        for entry in entries:
            new = history.request(entry, desk.addressees.named, desk.zone, desk.at)
            alike = known[new.id, new.input]
            if old := next((one for one in alike if _is_same(desk, one, new)), None):
                duplicates += 1
                _catch_up(desk, old, new)
            elif not _without_erased(desk, new, home.cutoff(days) if days else -(2**62)):
                withheld += 1
            else:
                if replies.exists(now.db, new.id):
                    new.id = trail.free_id(now.db, times.local(new.at, desk.zone))
                    warnings.append(f"{entry['id']} is another request's id, so this is {new.id}")
                replies.add(now.db, new)
                alike.append(new)
                added += 1
    if withheld:
        warnings.append(f"{withheld:,} are left out, as erased or past the retention period")
    there = f"; {duplicates:,} were there already" if duplicates else ""
    return Filed(
        action="import",
        message=f"Took {added:,} request(s){there}.",
        count=added,
        duplicates=duplicates,
        withheld=withheld,
        warnings=tuple(warnings),
    )


def _is_same(desk: Desk, old: RequestRow, new: RequestRow) -> bool:
    is_same_name = new.to.name in (old.to.name, desk.name(old.to))
    return is_same_name or desk.addressees.are_same(old.to, new.to)


def _catch_up(desk: Desk, old: RequestRow, new: RequestRow) -> None:
    """What was sent from elsewhere must not be sent from here too."""
    sent = trail.standing(new, desk.at).sent
    if sent and not trail.standing(old, desk.at).sent:
        old.trail.append(Step(sent.at, "marked_sent", "import"))
        replies.append(desk.now.db, old.id, old.trail[-1])


def _without_erased(desk: Desk, new: RequestRow, cutoff: int) -> bool:
    """Takes out the candidates that are erased or too old. False if the request itself is."""
    tombstones = desk.tombstones
    decided = (step.text for step in new.trail if step.text)
    if new.said_at < cutoff or tombstones.of_request(new) or any(map(tombstones.of_words, decided)):
        return False
    new.candidates = {
        number: one
        for number, one in new.candidates.items()
        if (one.said_at or cutoff) >= cutoff and not tombstones.of_candidate(new, one.text)
    }
    return True


def _load(path: Path) -> Any:
    return _plain(assistant_files.load(path), str(path))


def _plain(document: object, file: str | None) -> Any:
    """A copy with no half of an emoji, which JSON allows and the store cannot hold."""
    level, depth = [document], 0
    while level := [one for value in level for one in _children(value)]:
        if (depth := depth + 1) > limits.JSON_DEPTH:
            raise InputError(f"nested deeper than {limits.JSON_DEPTH} levels", file=file)
    return json.loads(json_document.without_half_characters(json.dumps(document)))


def _children(value: object) -> list[object]:
    return (
        list(value.values())
        if isinstance(value, dict)
        else value
        if isinstance(value, list)
        else []
    )


def _keys(value: object) -> list[str]:
    return list(value) if isinstance(value, dict) else []


def _refuse(document: Any, kind: AssistantFile, file: str | None, root: str = "$") -> None:
    def is_undefined_intent(one: Violation) -> bool:
        return one.path.endswith("].intent") and "$.intents" in one.message

    found = [
        one for one in assistant_files.violations(document, kind) if not is_undefined_intent(one)
    ]
    if found:
        shown = (f"${one.path.removeprefix(root)} {one.message}" for one in found[:_SHOWN])
        more = f"; and {len(found) - _SHOWN:,} more" if len(found) > _SHOWN else ""
        raise InputError(f"{'; '.join(shown)}{more}. Mend it; nothing was changed", file=file)
