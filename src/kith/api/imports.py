"""`kith.imports`: bringing chats in, and taking an import back."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import date, tzinfo
from pathlib import Path
from typing import TypeAlias

from kith import config
from kith.api._home import Home, as_day
from kith.errors import InvalidArgumentError, NotFoundError
from kith.ledger import door, ids, intake, undo
from kith.ledger.intake import Intake
from kith.ledger.spool import Spool
from kith.ledger.voices import WhoIsMe, voices_of
from kith.sources import registry
from kith.sources.source import ReadOptions
from kith.store import imports
from kith.text import zones
from kith.text.stamps import DateOrder
from kith.types import Format, Import, ImportResult, Progress, UndoResult

#: A file, folder or ZIP; or the content of a file, such as pasted text.
Input: TypeAlias = str | os.PathLike[str] | bytes


class Imports:
    def __init__(self, home: Home) -> None:
        self._home = home

    def add(
        self,
        *inputs: Input,
        format: str | None = None,
        me: str | Iterable[str] = (),
        observer: bool = False,
        assistant: bool = False,
        timezone: str | None = None,
        date_order: DateOrder | None = None,
        day: date | str | None = None,
        columns: Mapping[str, str] | None = None,
        progress: Callable[[Progress], None] = lambda progress: None,
    ) -> ImportResult:
        """Stores what is new in the inputs: all of it, or nothing.

        `me` is the user's name or id among the senders. `observer` accepts chats in which the
        user never spoke, and `assistant` marks chats as being with an AI assistant. `timezone`,
        `date_order`, `day` and `columns` settle what the files leave open.
        """
        settings = self._home.settings()
        zone = config.zone(timezone or settings.timezone)
        told = _names(me)
        options = _read_options(date_order, day, columns)
        with self._spooled(inputs, format, options, zone, progress) as (spool, read):
            for piece in spool.pieces:
                piece.chat.with_assistant |= assistant
            if not observer and not self._home.database.exists():
                _insist_on_me(spool, WhoIsMe(told, settings, ()))
            with self._home.database.writing() as db:
                who = WhoIsMe(told, settings, imports.names_given_for_me(db))
                paths = map(_shown_path, inputs)
                import_id = imports.begin(db, self._home.now(), read.format, paths, str(zone), told)
                admitted = door.admit(
                    db, import_id, spool.pieces, who, observer=observer, progress=progress
                )
        return ImportResult(
            import_id=ids.public("import", import_id),
            format=read.format,
            added=admitted.counts.added,
            duplicates=admitted.counts.duplicates,
            updated=admitted.counts.updated,
            withheld=0,
            conversations=len(admitted.conversations),
            files_read=read.files_read,
            owner_messages_matched=admitted.my_messages,
            warnings=(*read.warnings, *admitted.warnings),
        )

    def undo(self, import_id: str) -> UndoResult:
        """Withdraws an import, or the `last` one. Messages that another holds too stay."""
        wanted = self._known(import_id)
        with self._home.database.writing() as db:
            undone = undo.undo(db, wanted)
        public_id = ids.public("import", wanted)
        return UndoResult(import_id=public_id, removed=undone.removed, kept=undone.kept)

    def _known(self, import_id: str) -> int:
        with self._home.database.reading() as db:
            known = [row.id for row in imports.newest_first(db)]
        if import_id == "last" and known:
            return known[0]
        key = ids.key_of("import", import_id) or ids.key_of("import", f"import_{import_id}")
        if key is None or key not in known:
            raise NotFoundError(f"there is no import '{import_id}'. See `kith imports list`")
        return key

    def formats(self) -> list[Format]:
        sources = sorted(registry.all_sources(), key=lambda source: source.name)
        return [Format(name=source.name, description=source.description) for source in sources]

    def list(self) -> list[Import]:
        """The latest first."""
        with self._home.database.reading() as db:
            return [
                Import(
                    id=ids.public("import", row.id),
                    imported_at=zones.iso(row.at),
                    format=row.format,
                    paths=row.paths,
                    timezone=row.zone,
                    added=row.added,
                    duplicates=row.duplicates,
                )
                for row in imports.newest_first(db)
            ]

    @contextmanager
    def _spooled(
        self,
        inputs: tuple[Input, ...],
        format_name: str | None,
        options: ReadOptions,
        zone: tzinfo,
        progress: Callable[[Progress], None],
    ) -> Iterator[tuple[Spool, Intake]]:
        if not inputs:
            raise InvalidArgumentError("name a file, a folder or a ZIP to import")
        sources = [one if isinstance(one, bytes) else Path(one).expanduser() for one in inputs]
        with closing(Spool(zone, self._home.now())) as spool:
            read = intake.read(
                sources, spool, format_name=format_name, options=options, progress=progress
            )
            yield spool, read


def _names(me: str | Iterable[str]) -> tuple[str, ...]:
    names = tuple(name.strip() for name in ([me] if isinstance(me, str) else me))
    if not all(names):
        raise InvalidArgumentError("--me is empty; give your name or id as the chat has it")
    return names


def _read_options(
    date_order: DateOrder | None, day: date | str | None, columns: Mapping[str, str] | None
) -> ReadOptions:
    if date_order not in (None, "dmy", "mdy", "ymd"):
        raise InvalidArgumentError(f"the date order '{date_order}' is none of dmy, mdy and ymd")
    return ReadOptions(date_order=date_order, day=as_day(day), columns=columns or {})


def _insist_on_me(spool: Spool, who: WhoIsMe) -> None:
    """Fails as the door would, but before a home is made for an import that cannot succeed."""
    everyone = []
    for piece in spool.pieces:
        voices = voices_of(piece)
        verdicts = who.judge(voices, piece.chat.platform)
        if any(basis != "other" for basis in verdicts.values()):
            return
        everyone += voices
    raise door.no_message_of_mine(everyone, who)


def _shown_path(one: Input) -> str:
    if isinstance(one, bytes):
        return "-"
    return str(Path(one).absolute()).encode(errors="surrogateescape").decode(errors="replace")
