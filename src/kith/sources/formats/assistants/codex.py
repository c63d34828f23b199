"""Codex's session logs, as in ~/.codex/sessions.

Each turn is in them twice: as an event, which is what the screen showed, and as an item for the
model, among which the client's own additions also pass for the user's.
"""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from kith.sources.files import InputFile
from kith.sources.formats.assistants import transcripts, turns
from kith.sources.reading import Chat, Reading
from kith.sources.source import ReadOptions
from kith.sources.times import TimeReader

PLATFORM = "codex"

_ROLES = {
    "user_message": transcripts.PERSON,
    "UserMessage": transcripts.PERSON,
    "agent_message": turns.ASSISTANT,
    "AgentMessage": turns.ASSISTANT,
}


class Record(Struct):
    type: str = ""
    timestamp: Any = None
    payload: Any = None

    def turn(self) -> tuple[str, str]:
        """The role and the words, if this is an event."""
        said = self.payload if self.type == "event_msg" and isinstance(self.payload, dict) else {}
        if said.get("type") == "item_completed" and isinstance(said.get("item"), dict):
            said = said["item"]
        content = said.get("message") or said.get("content") or said.get("text")
        return _worded(_ROLES.get(str(said.get("type")), ""), content)

    def item(self) -> tuple[str, str]:
        """The same, if this is an item for the model."""
        said = self.payload if self.type == "response_item" else None
        if not isinstance(said, dict) or said.get("type") != "message":
            return "", ""
        return _worded(str(said.get("role")), said.get("content"))


def _worded(role: str, content: Any) -> tuple[str, str]:
    if role == turns.ASSISTANT:
        return role, "\n".join(transcripts.texts(content)).strip()
    return role, transcripts.typed_in(content) if role == transcripts.PERSON else ""


def recognises(file: InputFile) -> bool:
    # The first line holds the instructions, and may be longer than the head.
    first = file.first_record if '"session_meta"' in file.head else {}
    return first.get("type") == "session_meta" and isinstance(first.get("payload"), dict)


def read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    session, times = file.first_record["payload"], TimeReader(file, options)
    source = session.get("source")
    if source == "subagent" or (isinstance(source, dict) and "subagent" in source):
        return
    chat = transcripts.new_chat(PLATFORM, str(session.get("id") or ""))
    events: list[Reading] = []
    items: list[Reading] = []
    for place, record in transcripts.records(file, Record):
        for readings, (role, text) in ((events, record.turn()), (items, record.item())):
            if text:
                time = times.read(record.timestamp, place) if record.timestamp else None
                readings.append(turns.turn(role, text, time, None, ()))
    with_events = {reading.sender for reading in events}
    for reading in (*events, *(one for one in items if one.sender not in with_events)):
        yield chat, reading
