"""`kith.exports`: taking chats out again."""

import os
from functools import partial
from pathlib import Path
from typing import IO, Literal

from kith.api import _elsewhere, _outside
from kith.api._arguments import as_destination
from kith.api._home import Home
from kith.api._snapshot import Snapshot
from kith.errors import InvalidArgumentError
from kith.ledger import exporting, ids, scopes
from kith.ledger.directory import ConversationEntry
from kith.ledger.exporting import Extract
from kith.store import files
from kith.text.filenames import safe_part
from kith.types import Exported


class Exports:
    def __init__(self, home: Home) -> None:
        self._home = home

    def write(
        self,
        destination: str | os.PathLike[str] | IO[bytes],
        *,
        format: Literal["jsonl", "chatlab"] = "jsonl",
        person: str | None = None,
        conversation: str | None = None,
        overwrite: bool = False,
    ) -> Exported:
        """Writes everything, or what concerns one person or conversation.

        JSON Lines go into one file or stream. ChatLab holds one conversation a file, so its
        destination is a folder, unless there is only one and the name ends in `.json`.
        """
        if format not in ("jsonl", "chatlab"):
            raise InvalidArgumentError(f"the format '{format}' is neither jsonl nor chatlab")
        with self._home.reading() as now:
            extracts = _extracts(now, person, conversation)
            if isinstance(destination, str | os.PathLike):
                plan = _plan(as_destination(destination, self._home.path), extracts, format)
                for path in plan:
                    _outside.refuse_to_replace(path, overwrite)
                for path, some in plan.items():
                    with _elsewhere.writing(self._home.path, path):
                        _outside.write_file(path, partial(self._write_to, some, format))
            else:
                plan = {}
                self._write_to(extracts, format, destination)
        if plan:
            with self._home.database.writing() as db:
                files.register(db, map(str, plan), "export", self._home.now())
        return Exported(
            files=tuple(map(str, plan)),
            messages=sum(extract.message_count for extract in extracts),
            conversations=len(extracts),
        )

    def _write_to(self, extracts: list[Extract], format_name: str, out: IO[bytes]) -> None:
        if format_name == "chatlab" and len(extracts) > 1:
            raise InvalidArgumentError("ChatLab holds one conversation a file; name a folder")
        for extract in extracts:
            if format_name == "chatlab":
                exporting.write_chatlab(extract, out, self._home.now())
            else:
                exporting.write_json_lines(extract, out)


def _extracts(now: Snapshot, person: str | None, conversation: str | None) -> list[Extract]:
    if "" in (person, conversation):  # As from an unset shell variable: it must not mean all.
        raise InvalidArgumentError("the name of the person or conversation is empty")
    scope = now.scope(person=person, conversation=conversation)
    keys = sorted(scopes.conversations_in(now.directory, scope))
    extracts = (Extract(now.db, now.directory.conversations[key], scope) for key in keys)
    found = [extract for extract in extracts if extract.message_count]
    if not found:
        raise InvalidArgumentError("there are no messages to export")
    return found


def _plan(path: Path, extracts: list[Extract], format_name: str) -> dict[Path, list[Extract]]:
    if format_name == "jsonl":
        return {path / "kith.jsonl" if path.is_dir() else path: extracts}
    if path.suffix.lower() == ".json":
        return {path: extracts}
    return {path / _file_name(one.conversation): [one] for one in extracts}


def _file_name(conversation: ConversationEntry) -> str:
    return f"{ids.public('conv', conversation.id)}-{safe_part(conversation.title)}.json"
