"""Claude Code's session transcripts, as in ~/.claude/projects."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from kith.sources.files import InputFile
from kith.sources.formats.assistants import transcripts, turns
from kith.sources.reading import Chat, Reading
from kith.sources.source import ReadOptions
from kith.sources.times import TimeReader

PLATFORM = "claude-code"


class _Message(Struct):
    content: Any = None
    model: Any = None


class Record(Struct, rename="camel"):
    type: str = ""
    uuid: str | None = None
    session_id: str | None = None
    timestamp: Any = None
    message: _Message | str | None = None
    attachment: Any = None
    origin: Any = None
    is_sidechain: bool | None = None
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    custom_title: str | None = None
    ai_title: str | None = None
    summary: Any = None

    def turn(self) -> tuple[str, str]:
        """The role and the words. A subagent's prompt was written by the assistant."""
        if self.is_sidechain or self.is_meta or self.is_compact_summary:
            return "", ""
        queued = self.attachment if isinstance(self.attachment, dict) else {}
        if queued.get("type") == "queued_command" and not queued.get("isMeta"):
            is_prompt = queued.get("commandMode", "prompt") == "prompt"
            if is_prompt and _is_human(queued.get("origin")):
                return transcripts.PERSON, transcripts.typed_in(queued.get("prompt"))
        if not isinstance(self.message, _Message):
            return "", ""
        if self.type == "user" and _is_human(self.origin):
            return transcripts.PERSON, transcripts.typed_in(self.message.content)
        if self.type == "assistant" and self.message.model != "<synthetic>":
            return turns.ASSISTANT, "\n".join(transcripts.texts(self.message.content)).strip()
        return "", ""


def _is_human(origin: Any) -> bool:
    return not isinstance(origin, dict) or origin.get("kind", "human") == "human"


def recognises(file: InputFile) -> bool:
    return any(
        ("sessionId" in one and isinstance(one.get("type"), str) and "text" not in one)
        or one.get("type") == "file-history-snapshot"
        for one in transcripts.opening(file)
    )


def read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    times = TimeReader(file, options)
    chats: dict[str | None, Chat] = {}
    given_title = made_title = ""
    for place, record in transcripts.records(file, Record):
        given_title = record.custom_title or given_title
        summary = record.summary if record.type == "summary" else None
        made_title = record.ai_title or made_title or (summary if isinstance(summary, str) else "")
        role, text = record.turn()
        if not text:
            continue
        if record.session_id not in chats:
            chats[record.session_id] = transcripts.new_chat(PLATFORM, record.session_id)
        time = times.read(record.timestamp, place) if record.timestamp else None
        yield chats[record.session_id], turns.turn(role, text, time, record.uuid, ())
    for chat in chats.values():
        chat.title = given_title or made_title or chat.title
