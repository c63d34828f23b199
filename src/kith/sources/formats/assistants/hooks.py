"""What a client gives its prompt hook on standard input."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from kith.errors import InputError, KithError
from kith.sources import json_document
from kith.sources.formats.assistants import claude_code, codex, transcripts, turns
from kith.sources.reading import Reading
from kith.sources.times import typed_time

#: The platform of turns that come as plain text, from a client that is not named.
UNNAMED = "assistant"

_TAIL_BYTES = 256 * 1024


class _Event(Struct):
    prompt: str = ""
    session_id: str | None = None
    transcript_path: str | None = None
    #: Claude Code's id for the turn, and Codex's.
    prompt_id: str | None = None
    turn_id: str | None = None
    #: Set inside a subagent, whose prompts the assistant writes.
    agent_id: str | None = None


class Turn(NamedTuple):
    platform: str
    session: str | None
    #: Empty where nobody typed anything.
    text: str
    id: str | None = None
    #: The reply that it follows.
    after: Reading | None = None


def read(given: str, client: str | None) -> Turn:
    """JSON as Claude Code and Codex send it, or else the prompt itself."""
    if not given.lstrip().startswith("{"):
        return Turn(client or UNNAMED, None, transcripts.typed(given))
    try:
        event = msgspec.json.decode(json_document.without_half_characters(given), type=_Event)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(
            f"not the JSON of a prompt hook ({error})", file="standard input"
        ) from None
    path = Path(event.transcript_path) if event.transcript_path else None
    is_codex = (event.turn_id and not event.prompt_id) or (
        path and path.name.startswith("rollout-")
    )
    platform = client or (codex.PLATFORM if is_codex else claude_code.PLATFORM)
    text = "" if event.agent_id else transcripts.typed(event.prompt)
    reply = _last_reply(path, platform) if path and text else None
    return Turn(platform, event.session_id, text, event.prompt_id, reply)


def _last_reply(path: Path, platform: str) -> Reading | None:
    """Without it, a quick correction could not be told from any other turn."""
    shape: type[codex.Record | claude_code.Record]
    shape = codex.Record if platform == codex.PLATFORM else claude_code.Record
    with suppress(OSError, ValueError, KithError):
        if not path.is_file():
            return None
        with path.open("rb") as log:
            log.seek(max(log.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
            lines = log.read().decode(errors="replace").split("\n")
        for _, record in transcripts.decoded(enumerate(reversed(lines)), shape):
            role, text = record.turn()
            if role == turns.ASSISTANT and text:
                key = record.uuid if isinstance(record, claude_code.Record) else None
                return turns.turn(role, text, typed_time(str(record.timestamp)), key, ())
    return None
