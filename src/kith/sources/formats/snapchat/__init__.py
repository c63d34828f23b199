"""Snapchat's "My Data": the chat history as JSON or HTML, in the old layout or the new."""

from kith.sources.formats.snapchat import html_history, json_history
from kith.sources.source import Source

SOURCES = [
    Source(
        name="snapchat",
        description="Snapchat's My Data: chat_history.json, alone or in the ZIP",
        recognises=json_history.recognises,
        read=json_history.read,
    ),
    Source(
        name="snapchat",
        description="Snapchat's My Data: the HTML pages of the chat history",
        recognises=html_history.recognises,
        read=html_history.read,
    ),
]
