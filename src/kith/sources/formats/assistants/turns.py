"""What conversations with an assistant share, whoever makes it."""

from typing import Any

from kith.sources.files import InputFile
from kith.sources.json_rows import first_row
from kith.sources.reading import Chat, Member, Parts, Reading, Time

ASSISTANT = "assistant"


def first_conversation(file: InputFile) -> dict[str, Any]:
    """An export is an array of conversations; people also save one out of it."""
    return first_row(file.json) or file.json_object


def new_chat(platform: str, chat_id: str | None, title: str | None, person: str) -> Chat:
    members = [Member(person, person, is_me=True), Member(ASSISTANT, ASSISTANT)]
    return Chat(platform, chat_id or None, title or "", False, members, with_assistant=True)


def turn(
    role: str, text: str, time: Time | None, turn_id: str | None, attachments: tuple[str, ...]
) -> Reading:
    """The role is the sender's id too, so that all conversations share two accounts."""
    is_me = role != ASSISTANT
    reading = Reading(role, text, time, id=turn_id or None, sender_id=role, is_me=is_me)
    if not is_me:
        reading.kind = "bot"
    elif not text.strip():
        reading.kind = "media"
    if attachments:
        reading.parts = Parts(attachments=attachments)
    return reading
