"""Cards as a spreadsheet, in which no cell can run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import IO

from kith.contacts.schema import Schema
from kith.text import unprintable
from kith.types import Card

Cell = str | int | float | None

# What a spreadsheet takes for the start of a formula, also after blanks and in full width.
_FORMULA = re.compile(r"[\s\ufeff]*[=+\-@＝＋－＠]|[\t\r\n]")
_WIDEST_COLUMN = 40


def rows(schema: Schema, cards: Iterable[Card]) -> Iterator[list[Cell]]:
    """The headings first."""
    fields = schema.fields.values()
    headings: list[Cell] = ["person", "id"]
    for field in fields:
        headings.append(field.label)
        headings += [f"{field.label} {end}" for end in ("min", "max") if field.type == "money"]
    headings += ("verdict", "state", "last message")
    yield headings + [f"{f.label} {part}" for f in fields for part in ("reliability", "quote")]
    for card in cards:
        row: list[Cell] = [card.person, card.person_id]
        grounds: list[Cell] = []
        for field in fields:
            ends = ("min", "max") if field.type == "money" else ()
            if fact := card.facts.get(field.name):
                row.append(fact.value if field.type == "quantity" else fact.display)
                row += (fact.value[end] for end in ends)
                grounds.append(f"{fact.reliability.level}: {fact.reliability.why}")
                grounds.append(fact.evidence[0].quote if fact.evidence else None)
            else:
                row += [None] * (1 + len(ends))
                grounds += (None, None)
        row += (card.verdict.verdict if card.verdict else None, card.state, card.last_message_at)
        yield row + grounds


def write_csv(table: Iterable[list[Cell]], out: IO[bytes]) -> None:
    text = io.StringIO()
    # Everything is quoted, for the spreadsheets that take ; for the separator.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_defused(cell) for cell in row] for row in table)
    # Without the mark, Excel does not take it for UTF-8.
    out.write(text.getvalue().encode("utf-8-sig"))


def _defused(cell: Cell) -> Cell:
    if not isinstance(cell, str):
        return cell
    cell = _storable(cell)
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _storable(text: str) -> str:
    return unprintable.ANY.sub(lambda found: " " * found[0].isspace(), text)


def write_xlsx(table: Iterable[list[Cell]], out: IO[bytes]) -> None:
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Contacts", "B2"
    widths: dict[int, int] = {}
    for number, row in enumerate(table, 1):
        for column, value in enumerate(row, 1):
            cell = sheet.cell(number, column)
            cell.value = _storable(value) if isinstance(value, str) else value
            if isinstance(value, str):
                # The prefix keeps it text even after someone has edited the cell.
                cell.data_type, cell.quotePrefix = "s", bool(_FORMULA.match(_storable(value)))
            widths[column] = max(widths.get(column, 8), len(str(value or "").encode("gb18030")) + 2)
    for column, width in widths.items():
        sheet.column_dimensions[get_column_letter(column)].width = min(width, _WIDEST_COLUMN)
    sheet.auto_filter.ref = sheet.dimensions
    book.save(out)
