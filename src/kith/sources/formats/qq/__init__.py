"""QQ: the desktop client's text export, and the JSON of QQChatExporter."""

from kith.sources.formats.qq import exporter, text
from kith.sources.source import Source

SOURCES = [
    Source(
        name="qq",
        description="TXT from the message manager of the QQ desktop client",
        recognises=text.recognises,
        read=text.read,
    ),
    Source(
        name="qq",
        description="QQChatExporter JSON, whole or in chunks",
        recognises=exporter.recognises,
        read=exporter.read,
    ),
]
