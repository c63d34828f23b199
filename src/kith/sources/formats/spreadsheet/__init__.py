"""Any table of messages, as CSV, TSV or xlsx, with headings that are known or that are given."""

from kith.sources.formats.spreadsheet.reader import explain, read, recognises
from kith.sources.source import Source

SOURCES = [
    Source(
        name="spreadsheet",
        description="CSV, TSV or xlsx with columns for the sender, the text and the time",
        recognises=recognises,
        read=read,
        priority=-8,
        explain=explain,
    )
]
