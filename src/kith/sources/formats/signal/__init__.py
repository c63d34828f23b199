"""Signal: its own export, and the files that signal-export makes from Signal Desktop."""

from kith.sources.formats.signal import desktop, official
from kith.sources.source import Source

SOURCES = [
    Source(
        name="signal",
        description="Signal's own export of the chat history (main.jsonl)",
        recognises=official.recognises,
        read=official.read,
    ),
    Source(
        name="signal",
        description="chat.md written by signal-export",
        recognises=desktop.recognises_markdown,
        read=desktop.read_markdown,
        priority=5,  # It can pass for WhatsApp from iOS.
    ),
    Source(
        name="signal",
        description="data.json written by signal-export",
        recognises=desktop.recognises_data,
        read=desktop.read_data,
    ),
]
