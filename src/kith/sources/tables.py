"""Finds the table in a CSV, TSV or xlsx file as people save it, and hands out its rows."""

import re
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass

from kith.errors import InputError
from kith.sources import sheets
from kith.sources.files import InputFile
from kith.sources.sheets import Sheet
from kith.text import wordlists
from kith.text.names import name_key

IsHeader = Callable[[list[str]], bool]

_LISTS = wordlists.beside(__file__)
_ERROR_VALUES = frozenset(_LISTS["error_values"])
_TOTALS = "|".join(_LISTS["totals"])
_COUNT = rf"(?:共\s?)?[\d.,]{{1,24}}\s?(?:{'|'.join(_LISTS['counted'])})?"
_TOTALS_LABEL = re.compile(rf"(?:{_TOTALS})[:：]?\s?(?:{_COUNT})?|(?=共){_COUNT}", re.IGNORECASE)
_TOTALS_CELL = re.compile(rf"{_TOTALS_LABEL.pattern}|{_COUNT}", re.IGNORECASE)
_LONGEST_HEADING = 100
_TITLE_ROWS = 5
_NOT_A_LETTER = re.compile(r"[\W_]+")
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]00?")
# Excel keeps 15 digits of a number, so different long ids come out the same.
_ROUNDED_NUMBER = re.compile(r"-?\d(?:[.,]\d+)?[Ee]\+\d+|-?\d{15}0{2,}")


def heading_key(heading: str) -> str:
    """What the spellings of one heading have in common: "Sender ID " and "sender_id"."""
    key = name_key(heading[:_LONGEST_HEADING])
    return _NOT_A_LETTER.sub("", key) or key


@dataclass(slots=True)
class Row:
    place: str
    _cells: list[str]
    _columns: Mapping[str, int]

    def __getitem__(self, column: str) -> str:
        """The cell as it is; empty if the table or the row has no such column."""
        index = self._columns.get(column)
        return "" if index is None or index >= len(self._cells) else self._cells[index]

    def code(self, column: str) -> str:
        """A cell that is not prose, without padding or the ".0" that programs add to a number."""
        cell = self[column].strip()
        whole = _WHOLE_NUMBER.fullmatch(cell)
        return whole[1] if whole else cell

    def id(self, column: str) -> str | None:
        """None for an id that is missing, or that Excel has rounded."""
        code = self.code(column)
        return code if code and not _ROUNDED_NUMBER.fullmatch(code) else None


@dataclass(frozen=True, slots=True)
class Table:
    file: InputFile
    sheet: Sheet
    header_row: int
    headings: list[str]
    #: The names by which a `Row` knows its cells. At first they are the keys of the headings.
    columns: Mapping[str, int]

    def place(self, number: int) -> str:
        name = self.sheet.name
        return f"row {number}" if name is None else f"sheet '{name}', row {number}"

    def rows(self) -> Generator[Row]:
        """The rows of data: no empty ones, no totals, and no repeats of the headings."""
        for number, cells in self.sheet.rows_below(self.header_row):
            filled = [text for cell in cells if (text := cell.strip())]
            if not filled or filled == ["```"] or self._repeats_headings(cells):
                continue
            place = self.place(number)
            if _are_totals(filled):
                self.file.warn(f"{place} holds totals, and was skipped")
                continue
            if self.sheet.name is None and len(cells) > len(self.headings):
                self._refuse_overflow(cells, place)
            if not _ERROR_VALUES.isdisjoint(filled):
                self.file.warn("cells with an Excel error such as #NAME? were read as empty")
                cells[:] = ["" if cell.strip() in _ERROR_VALUES else cell for cell in cells]
            yield Row(place, cells, self.columns)

    def _repeats_headings(self, cells: list[str]) -> bool:
        # Files that were joined end to end keep their byte-order marks, hence the first cell.
        return cells[1:] == self.headings[1:] and (
            heading_key(cells[0]) == heading_key(self.headings[0])
        )

    def _refuse_overflow(self, cells: list[str], place: str) -> None:
        width = max(index for index, heading in enumerate(self.headings, 1) if heading.strip())
        if any(cell.strip() for cell in cells[width:]):
            raise InputError(
                f"{len(cells)} cells under {width} headings; "
                "put quotation marks around a text that holds the separator",
                place=place,
            )


def find_tables(file: InputFile, is_header: IsHeader) -> list[Table]:
    """For each sheet, what lies under the first row that passes `is_header`."""
    found: list[Table] = []
    for table in possible_tables(file):
        if any(table.sheet is earlier.sheet for earlier in found):
            continue
        if is_header(table.headings):
            found.append(table)
            if table.sheet.name is None:
                break
    return found


def has_table(file: InputFile, is_header: IsHeader) -> bool:
    """The same for recognising a format: a file that cannot be opened is someone else's."""
    try:
        found = find_tables(file, is_header)
    except InputError:
        return False
    if sheets.is_workbook(file) or file.name.lower().endswith((".csv", ".tsv")):
        return bool(found)
    return any(map(_fills_its_file, found))


def possible_tables(file: InputFile) -> Iterator[Table]:
    """A table for each of the first rows that could be the headings."""
    if sheets.is_workbook(file):
        candidates = iter(sheets.workbook_sheets(file))
    elif file.head.lstrip().startswith(("{", "<")):
        return
    else:
        candidates = sheets.text_sheets(file)
    for sheet in candidates:
        for number, cells in enumerate(sheet.opening, 1):
            if sum(bool(cell.strip()) for cell in cells) > 1:
                columns = {heading_key(cell): index for index, cell in enumerate(cells)}
                yield Table(file, sheet, number, cells, columns)


def _fills_its_file(table: Table) -> bool:
    """Tells a renamed table from prose that happens to list "sender, text, time"."""
    opening = table.sheet.opening
    above = [cells for cells in opening[: table.header_row - 1] if "".join(cells).strip()]
    below = [cells for cells in opening[table.header_row :] if "".join(cells).strip()]
    fitting = sum(len(cells) == len(table.headings) for cells in below)
    return len(above) <= _TITLE_ROWS and fitting * 2 >= len(below)


def _are_totals(cells: list[str]) -> bool:
    return all(map(_TOTALS_CELL.fullmatch, cells)) and any(map(_TOTALS_LABEL.fullmatch, cells))


class Tally:
    """Counts the rows that were read in a way the user should know, for one warning each."""

    def __init__(self, file: InputFile) -> None:
        self._file = file
        self._seen: dict[str, tuple[int, str]] = {}

    def add(self, remark: str, row: Row) -> None:
        count, first = self._seen.get(remark, (0, row.place))
        self._seen[remark] = count + 1, first

    def warn(self) -> None:
        for remark, (count, first) in self._seen.items():
            self._file.warn(f"{count} row(s), first {first}, {remark}")
