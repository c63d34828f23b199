"""LINE's "Export chat history" from a phone, and "Save chat" from the desktop."""

from kith.sources.formats.line.reader import read, recognises
from kith.sources.source import Source

SOURCES = [
    Source(
        name="line",
        description="LINE chat history as TXT, from a phone or the desktop",
        recognises=recognises,
        read=read,
    )
]
