"""What the author of a format needs. `docs/sources.md` shows how the parts fit together."""

from kith.errors import InputError
from kith.sources.files import InputFile
from kith.sources.json_rows import convert, first_row, is_array, rows
from kith.sources.reading import Chat, Member, Parts, Quote, Reading, Time
from kith.sources.source import ReadOptions, Source
from kith.sources.times import TimeReader, from_epoch

__all__ = [
    "Chat",
    "InputError",
    "InputFile",
    "Member",
    "Parts",
    "Quote",
    "ReadOptions",
    "Reading",
    "Source",
    "Time",
    "TimeReader",
    "convert",
    "first_row",
    "from_epoch",
    "is_array",
    "rows",
]
