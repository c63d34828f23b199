"""The cells of delimited text or of a workbook, each as text, before any is given a meaning."""

import csv
import re
import warnings
import zipfile
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import partial
from itertools import islice
from typing import Any

from kith.errors import InputError
from kith.sources import limits
from kith.sources.files import InputFile
from kith.sources.walk import check_expansion

NumberedRows = Generator[tuple[int, list[str]]]

_OPENING_ROWS = 30
_OPENING_CHARS = 32 * 1024
_DELIMITERS = ",\t;"
_DECLARED_DELIMITER = re.compile(r'"?sep=([^\w"\r\n])"?[,;\t]*[\r\n]', re.IGNORECASE)
_DAY_ZERO = datetime(1899, 12, 30)


@dataclass(frozen=True, slots=True)
class Sheet:
    #: The first rows, among which the headings are looked for.
    opening: list[list[str]]
    #: The rows below the row with this number. The first row is 1.
    rows_below: Callable[[int], NumberedRows]
    #: None for delimited text.
    name: str | None = None
    #: What a date written as a number of days counts from.
    day_zero: datetime = _DAY_ZERO


def is_workbook(file: InputFile) -> bool:
    # Any other ZIP has been opened up before a source sees it.
    return file.head_bytes.startswith(b"PK\x03\x04")


def text_sheets(file: InputFile) -> Iterator[Sheet]:
    """The file as each delimiter would cut it. The headings tell which is right."""
    head = file.head[:_OPENING_CHARS]
    declared = _DECLARED_DELIMITER.match(head)
    lines = head.split("\n", 2 * _OPENING_ROWS)[: 2 * _OPENING_ROWS]
    for delimiter in declared[1] if declared else _DELIMITERS:
        opening: list[list[str]] = []
        with suppress(csv.Error):
            opening.extend(islice(csv.reader(_ended(lines), delimiter=delimiter), _OPENING_ROWS))
        yield Sheet(opening, partial(_text_rows, file, delimiter))


def workbook_sheets(file: InputFile) -> list[Sheet]:
    # Several sources ask, and opening a workbook loads all of its strings.
    if __name__ not in file.memo:
        with _workbook(file) as workbook:
            file.memo[__name__] = [
                Sheet(
                    list(islice(_cells(worksheet), _OPENING_ROWS)),
                    partial(_worksheet_rows, file, worksheet.title),
                    worksheet.title,
                    workbook.epoch,
                )
                for worksheet in workbook.worksheets
            ]
    sheets: list[Sheet] = file.memo[__name__]
    return sheets


def _ended(lines: Iterable[str]) -> Iterator[str]:
    """The lines as `csv` wants them. A lone CR ends a row too, as Excel for Mac writes it."""
    for line in lines:
        *early, last = line.split("\r")
        for piece in early:
            yield piece + "\r"
        yield last + "\n"


def _text_rows(file: InputFile, delimiter: str, number: int) -> NumberedRows:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MESSAGE_CHARS))
    lines = _ended(line for _, line in file.lines())
    try:
        *_, headings = islice(csv.reader(lines, delimiter=delimiter), number)
        padded = all(heading.startswith(" ") for heading in headings[1:] if heading)
        # Strict, or one stray quotation mark would swallow the rows after it.
        for cells in csv.reader(lines, delimiter=delimiter, skipinitialspace=padded, strict=True):
            number += 1
            yield number, cells
    except csv.Error as error:
        cause = "a quotation mark is not closed, or not doubled inside its cell; mend the row"
        if "field limit" in str(error):
            cause = f"a cell is longer than {limits.MESSAGE_CHARS:,} characters, or {cause}"
        raise InputError(cause, place=f"row {number + 1}") from None


@contextmanager
def _workbook(file: InputFile) -> Iterator[Any]:
    import openpyxl

    with file.open() as stream:
        try:
            check_expansion(file.path, file.size, zipfile.ZipFile(stream).infolist())
            with warnings.catch_warnings(action="ignore"):  # About styles, which are not read.
                workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            with closing(workbook):
                yield workbook
        except InputError:
            raise
        except Exception as error:  # openpyxl has no error of its own for a damaged part.
            cause = f"not a workbook that can be read ({error}); save it again as .xlsx or .csv"
            raise InputError(cause, file=file.path) from None


def _worksheet_rows(file: InputFile, name: str, number: int) -> NumberedRows:
    with _workbook(file) as workbook:
        yield from islice(enumerate(_cells(workbook[name]), 1), number, None)


def _cells(worksheet: Any) -> Iterator[list[str]]:
    worksheet.reset_dimensions()  # Some programs declare a sheet smaller than it is.
    for row in worksheet.iter_rows():
        yield ["" if cell.value is None else _as_text(cell) for cell in row]


def _as_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return value.replace("_x000D_", "\r").replace("\r\n", "\n")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, timedelta) and timedelta() <= value < timedelta(days=1):
        value = (datetime.min + value).time()
    if isinstance(value, datetime | time):
        return _moment_as_text(value, cell.number_format.lower())
    if isinstance(value, int | float) and cell.number_format.endswith("%"):
        return f"{value * 100:.15g}%"
    return str(value).removesuffix(".0")


def _moment_as_text(moment: datetime | time, number_format: str) -> str:
    """ISO 8601, without the zeros that the cell's format shows were never written."""
    text = str(moment)
    if text.endswith(" 00:00:00") and "h" not in number_format:
        return text.removesuffix(" 00:00:00")
    return text if "s" in number_format else text.removesuffix(":00")
