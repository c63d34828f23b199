"""The data exports of ChatGPT and Claude. Both call their file conversations.json."""

from kith.sources.formats.assistants import chatgpt, claude
from kith.sources.source import Source

SOURCES = [
    Source(
        name="chatgpt",
        description="ChatGPT data export: conversations.json, or conversations-000.json and on",
        recognises=chatgpt.recognises,
        read=chatgpt.read,
    ),
    Source(
        name="claude",
        description="Claude data export: conversations.json",
        recognises=claude.recognises,
        read=claude.read,
    ),
]
