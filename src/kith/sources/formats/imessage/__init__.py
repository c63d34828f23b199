"""iMessage and SMS, as imessage-exporter writes them with `--format txt`."""

from kith.sources.formats.imessage.reader import read, recognises
from kith.sources.source import Source

SOURCES = [
    Source(
        name="imessage",
        description="TXT written by imessage-exporter",
        recognises=recognises,
        read=read,
    )
]
