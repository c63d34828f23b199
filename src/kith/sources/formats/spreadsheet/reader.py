"""Turns the rows of a spreadsheet into messages."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from kith.errors import InputError
from kith.sources import sheets, type_names, wechat_text
from kith.sources.files import InputFile
from kith.sources.formats.spreadsheet import columns, values
from kith.sources.reading import Chat, Member, Parts, Quote, Reading, Time
from kith.sources.source import ReadOptions
from kith.sources.table_times import TableTimes
from kith.sources.tables import Row, Table, Tally, find_tables, has_table, possible_tables
from kith.text.names import clean_name
from kith.types import Kind

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls")
_OLD_OR_LOCKED_WORKBOOK = b"\xd0\xcf\x11\xe0"
_MY_NAME = "Me"


def recognises(file: InputFile) -> bool:
    return has_table(file, partial(columns.is_header, given={}))


def explain(file: InputFile) -> InputError | None:
    """Why a file that no source recognises is no table of messages; None if not named as one."""
    if not file.name.lower().endswith(_SUFFIXES):
        return None
    try:
        _tables(file, {})
    except InputError as error:
        error.file = file.path
        return error
    return None


def read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    tables = _tables(file, columns.checked(options.columns))
    tally = Tally(file)
    titled: dict[tuple[str, str], Chat] = {}
    for table in tables:
        title = table.sheet.name if len(tables) > 1 else None
        yield from _TableReader(table, options, title or file.stem, titled, tally).read()
    tally.warn()


def _tables(file: InputFile, given: Mapping[str, str]) -> list[Table]:
    """The tables of messages, with their columns named after the fields."""
    if file.head_bytes.startswith(_OLD_OR_LOCKED_WORKBOOK):
        raise InputError("an old .xls or a workbook with a password; save it as a plain .xlsx")
    tables = find_tables(file, partial(columns.is_header, given=given))
    if not tables:
        # The likeliest row is not good enough, and naming its columns will say why.
        likeliest = max(
            possible_tables(file), key=lambda t: columns.likeness(t.headings, given), default=None
        )
        if likeliest is None:
            raise InputError("no row of headings was found, such as: sender,text,time")
        tables = [likeliest]
    named = [replace(table, columns=columns.columns_of(table, given)) for table in tables]
    for sheet in sheets.workbook_sheets(file) if sheets.is_workbook(file) else ():
        if any(map(any, sheet.opening)) and not any(sheet is table.sheet for table in tables):
            file.warn(f"the sheet '{sheet.name}' lacks the columns of messages, and was skipped")
    return named


class _TableReader:
    def __init__(
        self,
        table: Table,
        options: ReadOptions,
        title: str,
        titled: dict[tuple[str, str], Chat],
        tally: Tally,
    ) -> None:
        """`titled` holds the chats that rows name, which may run on from sheet to sheet."""
        self._table = table
        self._title = title
        self._titled = titled
        self._untitled: dict[tuple[str, str], Chat] = {}
        self._tally = tally
        self._times = TableTimes(table, options, "time")
        self._newest_first = self._times.run_backward("conversation")
        self._sender_is_contact = self._names_contact_on_my_rows()

    def read(self) -> Iterator[tuple[Chat, Reading]]:
        for row in self._table.rows():
            name, is_me = _sender(row), bool(values.is_mine(row))
            if not (name or is_me or row["text"].strip() or row["attachment"].strip()):
                self._tally.add("have neither a sender nor a text, and were skipped", row)
                continue
            chat = self._chat(row, name)
            reading = Reading(
                name,
                row["text"],
                self._time(row),
                self._kind(row),
                row.id("id"),
                row.id("sender_id"),
                is_me,
                row.id("reply_to"),
                parts=_parts(row),
            )
            if is_me and (self._sender_is_contact or not name):
                reading.sender, reading.sender_id = _MY_NAME, None
            elif not name and reading.kind != "notice":
                self._tally.add("have no sender, and were kept as notices", row)
                reading.kind = "notice"
            yield chat, reading

    def _names_contact_on_my_rows(self) -> bool:
        """Whether one name both sends and receives, as in a backup of text messages."""
        if self._table.columns.keys().isdisjoint({"is_me", "direction", "type"}):
            return False
        directions: dict[str, bool] = {}
        for row in self._table.rows():
            is_me, sender = values.is_mine(row), row.id("sender_id") or _sender(row)
            if is_me is None or not sender or type_names.kind_of(row["type"]) == "notice":
                continue
            if directions.setdefault(sender, is_me) != is_me:
                self._table.file.warn(
                    f"'{_sender(row)}' is on rows that you sent and on rows that you received, so "
                    "the sender's column was taken to name the other person of each chat"
                )
                return True
        return False

    def _chat(self, row: Row, name: str) -> Chat:
        contact = name if self._sender_is_contact else ""
        title = clean_name(row["conversation"]) or contact
        chats = self._titled if title else self._untitled
        key = values.platform_of(row), title
        if key not in chats:
            chats[key] = Chat(
                key[0],
                title=title or self._title,
                members=[Member(contact, row.id("sender_id"))] if contact else [],
                address_book_names=True,
                known_by_title=bool(title),
                newest_first=self._newest_first,
            )
        return chats[key]

    def _time(self, row: Row) -> Time | None:
        time = self._times.read(row)
        if time is None:
            self._tally.add("have no date, and keep only their place in the order", row)
        return time

    def _kind(self, row: Row) -> Kind:
        type_name, text = row.code("type"), row["text"].strip()
        kind = type_names.kind_of(type_name)
        if kind is None and type_name and not values.is_direction(type_name):
            self._tally.add("have a type that is not known, and were read as text", row)
        if kind not in (None, "text"):
            return kind
        if not text and not row["attachment"].strip():
            self._tally.add("have no text, and were kept as media", row)
        return "media" if not text or (not kind and wechat_text.is_placeholder(text)) else "text"


def _sender(row: Row) -> str:
    return clean_name(row["sender"]) or row.code("sender_id")


def _parts(row: Row) -> Parts | None:
    quote, attachment = row["quote"], row["attachment"].strip()
    if not quote.strip() and not attachment:
        return None
    return Parts(
        quote=Quote(quote) if quote.strip() else None,
        attachments=(attachment,) if attachment else (),
    )
