"""The data exports of ChatGPT and Claude, and the session logs of Claude Code and Codex."""

from kith.sources.formats.assistants import chatgpt, claude, claude_code, codex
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
    Source(
        name=claude_code.PLATFORM,
        description="Claude Code session transcripts: ~/.claude/projects",
        recognises=claude_code.recognises,
        read=claude_code.read,
    ),
    Source(
        name=codex.PLATFORM,
        description="Codex session logs: ~/.codex/sessions",
        recognises=codex.recognises,
        read=codex.read,
    ),
]
