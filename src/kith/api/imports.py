"""`kith.imports`: bringing chats in, and taking an import back."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path
from typing import TypeAlias, TypedDict, Unpack

from kith import config
from kith.api import _screenshots
from kith.api._arguments import as_day, as_path
from kith.api._home import Home
from kith.errors import (
    AmbiguousNameError,
    BusyError,
    CaptureError,
    InputError,
    InvalidArgumentError,
    NoMessageOfMineError,
    NotFoundError,
)
from kith.ledger import door, identity, ids, intake, live, previews, undo
from kith.ledger.intake import Intake
from kith.ledger.spool import Spool
from kith.ledger.voices import WhoIsMe, voices_of
from kith.ledger.withholding import Withholding
from kith.sources import registry
from kith.sources.source import ReadOptions
from kith.sources.watching import Watcher
from kith.store import imports
from kith.store.database import Transaction
from kith.text import zones
from kith.text.stamps import DateOrder
from kith.types import Arrival, Format, Import, ImportPreview, ImportResult, Progress, UndoResult

#: A file, folder or ZIP; or the content of a file, such as pasted text.
Input: TypeAlias = str | os.PathLike[str] | bytes


class ImportOptions(TypedDict, total=False):
    #: One of `formats`. Without it, each file's format is detected.
    format: str | None
    #: The user's name or id among the senders. It becomes a default for later imports.
    me: str | Iterable[str] | None
    #: Accept chats in which the user never spoke.
    observer: bool
    #: The chats are with an AI assistant.
    assistant: bool
    #: For WhatsApp, whose files have none: makes every chat the conversation with this id.
    #: For copied WeChat text: the chat's title, by which later copies continue it.
    conversation_id: str | None
    #: The zone of times that name none, if not the configured one.
    timezone: str | None
    date_order: DateOrder | None
    #: The day of messages that carry none.
    day: date | str | None
    #: For a spreadsheet: the heading of each field's column.
    columns: Mapping[str, str] | None
    #: False drops WhatsApp's notices that have no sender, as PersonaMCP does.
    unsigned_notices: bool
    progress: Callable[[Progress], None]


class Imports:
    def __init__(self, home: Home) -> None:
        self._home = home

    def add(self, *inputs: Input, **options: Unpack[ImportOptions]) -> ImportResult:
        """Stores what is new in the inputs: all of it, or nothing."""
        if _are_screenshots(inputs, options):
            return self._add_screenshots(inputs, options)
        settings, told = self._home.settings(), _names(options.get("me", ()))
        observer, now = options.get("observer", False), self._home.now()
        with self._spooled(inputs, options) as (spool, read):
            observer |= read.formats == {"handover"}  # A colleague's customer: I never spoke.
            if not observer and not self._home.database.exists():
                _insist_on_me(spool, WhoIsMe(told, settings, ()))
            self._home.apply_retention(settings.retention_days, wait=True)
            with self._home.database.writing() as db:
                who = WhoIsMe(told, settings, identity.default_names(db))
                withholding = self._withholding(db, spool, who)
                admitted, import_id = door.Admitted(), None
                if pieces := withholding.sift():
                    paths = () if withholding.met_erased_chat else map(_shown_path, inputs)
                    import_id = imports.begin(db, now, read.format, paths, str(spool.zone), told)
                    admitted = door.admit(
                        db,
                        import_id,
                        pieces,
                        who,
                        now=now,
                        # My messages may be just the ones that were left out.
                        observer=observer or withholding.withheld > 0,
                        progress=options.get("progress", _unwatched),
                    )
                repeated = not admitted.counts.added and _is_repeat(db, import_id)
        self._home.refresh_files()
        return ImportResult(
            import_id=ids.public("import", import_id) if import_id else None,
            format=read.format,
            added=admitted.counts.added,
            duplicates=admitted.counts.duplicates,
            updated=admitted.counts.updated,
            withheld=withholding.withheld,
            conversations=len(admitted.conversations),
            files_read=read.files_read,
            duplicate_files=int(repeated),
            owner_messages_matched=admitted.my_messages,
            warnings=(*withholding.warnings, *admitted.warnings, *read.warnings),
        )

    def preview(self, *inputs: Input, **options: Unpack[ImportOptions]) -> ImportPreview:
        """Reads the inputs as `add` would, and writes nothing."""
        if _are_screenshots(inputs, options):
            raise InvalidArgumentError("to see what screenshots hold, use `kith capture read`")
        with self._spooled(inputs, options) as (spool, read), self._home.database.reading() as db:
            told = _names(options.get("me", ()))
            who = WhoIsMe(told, self._home.settings(), identity.default_names(db))
            withholding = self._withholding(db, spool, who)
            withholding.sift()
            read.warnings += withholding.warnings
            observer = options.get("observer", False)
            return previews.of(spool.pieces, read, who, str(spool.zone), observer)

    def watch(
        self,
        folder: str | os.PathLike[str],
        *,
        interval: float = 1.0,
        **options: Unpack[ImportOptions],
    ) -> Iterator[Arrival]:
        """Imports what is in the folder, then each file or folder that appears, without end.

        One that fails is reported, and tried again when it changes.
        """
        watcher = Watcher(as_path(folder))
        while True:
            for path in watcher.settled():
                try:
                    yield Arrival(
                        path=_shown_path(path), result=self.add(path, **options), error=None
                    )
                except BusyError:
                    watcher.try_again(path)
                except (
                    InputError,
                    CaptureError,
                    NoMessageOfMineError,
                    AmbiguousNameError,
                ) as error:
                    yield Arrival(path=_shown_path(path), result=None, error=str(error))
            time.sleep(interval)

    def undo(self, import_id: str) -> UndoResult:
        """Withdraws an import, or the `last` one. Messages that another holds too stay."""
        wanted = self._known(import_id)
        with self._home.database.writing() as db:
            undone = undo.undo(db, wanted)
        self._home.refresh_files()
        public_id = ids.public("import", wanted)
        return UndoResult(import_id=public_id, removed=undone.removed, kept=undone.kept)

    def _add_screenshots(self, inputs: tuple[Input, ...], options: ImportOptions) -> ImportResult:
        _screenshots.require_extra()
        from kith.api._capturing import Capturing
        from kith.screens.limits import DEFAULT

        day = as_day(options.get("day"))
        return Capturing(self._home, DEFAULT).imported(inputs, day.isoformat() if day else None)

    def _known(self, import_id: str) -> int:
        with self._home.database.reading() as db:
            known = {row.id: row.format for row in imports.newest_first(db)}
        # One import holds all that was ever added live to a chat, which `last` must not take.
        undoable = [key for key, format_name in known.items() if format_name != live.FORMAT]
        if import_id == "last" and undoable:
            return undoable[0]
        key = ids.key_of("import", import_id) or ids.key_of("import", f"import_{import_id}")
        if key is None or key not in known:
            raise NotFoundError(f"there is no import '{import_id}'. See `kith imports list`")
        return key

    def formats(self) -> list[Format]:
        sources = registry.all_sources()
        found = [Format(name=source.name, description=source.description) for source in sources]
        found.append(
            Format(name=door.SCREENS, description="WeChat screenshots, or a folder of them")
        )
        return sorted(found, key=lambda one: one.name)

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

    def _withholding(self, db: Transaction, spool: Spool, who: WhoIsMe) -> Withholding:
        days = who.settings.retention_days
        return Withholding(db, spool, who, self._home.cutoff(days) if days else None)

    @contextmanager
    def _spooled(
        self, inputs: tuple[Input, ...], options: ImportOptions
    ) -> Iterator[tuple[Spool, Intake]]:
        if not inputs:
            raise InvalidArgumentError("name a file, a folder or a ZIP to import")
        zone = config.zone(options.get("timezone") or self._home.settings().timezone)
        with closing(Spool(zone, self._home.now())) as spool:
            read = intake.read(
                [one if isinstance(one, bytes) else as_path(one) for one in inputs],
                spool,
                format_name=options.get("format"),
                options=_read_options(options),
                progress=options.get("progress", _unwatched),
            )
            for piece in spool.pieces:
                piece.chat.with_assistant |= options.get("assistant", False)
            if name := options.get("conversation_id"):
                read.warnings += _name_chats(spool, name)
            yield spool, read


def _name_chats(spool: Spool, name: str) -> list[str]:
    """Gives the user's name for them to chats that their files leave unnamed. Returns warnings."""
    is_used = False
    for piece in spool.pieces:
        chat = piece.chat
        if piece.format == "whatsapp":
            chat.id, is_used = name, True
        elif piece.format == "wechat" and not (chat.id or chat.title):
            if not name.strip() or ids.key_of("conv", name):
                raise InvalidArgumentError(
                    f"for WeChat, --conversation-id is the chat's name, which '{name}' is not; "
                    "to name a stored chat, import its text again with the name"
                )
            chat.title, chat.known_by_title, is_used = name.strip(), True, True
    unused = "--conversation-id was not used: it is for WhatsApp, and WeChat chats with no name"
    return [] if is_used else [unused]


def _are_screenshots(inputs: tuple[Input, ...], options: ImportOptions) -> bool:
    if named := options.get("format"):
        return named.casefold() == door.SCREENS
    return bool(inputs) and _screenshots.are_all_images(inputs)


def _is_repeat(db: Transaction, import_id: int | None) -> bool:
    fingerprints = {
        one.id: ([Path(path).name for path in one.paths], one.added + one.duplicates)
        for one in imports.newest_first(db)
    }
    return fingerprints.pop(import_id or 0, None) in fingerprints.values()


def _unwatched(progress: Progress) -> None:
    pass


def _names(me: str | Iterable[str] | None) -> tuple[str, ...]:
    names = tuple(name.strip() for name in ([me] if isinstance(me, str) else me or ()))
    if not all(names):
        raise InvalidArgumentError("--me is empty; give your name or id as the chat has it")
    return names


def _read_options(options: ImportOptions) -> ReadOptions:
    if unknown := options.keys() - ImportOptions.__optional_keys__:
        raise TypeError(f"unknown import option: {', '.join(sorted(unknown))}")
    order = options.get("date_order")
    if order not in (None, "dmy", "mdy", "ymd"):
        raise InvalidArgumentError(f"the date order '{order}' is none of dmy, mdy and ymd")
    day, columns = as_day(options.get("day")), options.get("columns") or {}
    return ReadOptions(
        date_order=order,
        day=day,
        columns=columns,
        unsigned_notices=options.get("unsigned_notices", True),
    )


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
