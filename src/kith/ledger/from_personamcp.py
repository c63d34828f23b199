"""Reads the chats in PersonaMCP's database as if they were an export."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from kith.ledger.directory import UNTITLED
from kith.sources.formats.meta import wording as meta_wording
from kith.sources.formats.whatsapp import wording as whatsapp_wording
from kith.sources.reading import Chat, Member, Reading, Time
from kith.store import personamcp
from kith.store.personamcp import OldConversation, OldMessage

FORMAT = "personamcp"


def readings(path: Path, new_home: Path) -> Iterator[tuple[Chat, Reading]]:
    with personamcp.opened(path, new_home) as db:
        for old in personamcp.conversations(db):
            # Its id for a WhatsApp chat is a digest of the file's name, which names no chat.
            is_digest = old.platform == "whatsapp" and len(old.external_id) == 64
            chat = Chat(
                old.platform,
                None if is_digest or old.external_id == "default" else old.external_id,
                "" if old.title == UNTITLED else old.title,
                members=list(map(Member, personamcp.participants(db, old.id))),
                address_book_names=True,
                context=old.context,
            )
            for message in personamcp.messages(db, old.id):
                yield chat, _reading(old, message)


def _reading(conversation: OldConversation, old: OldMessage) -> Reading:
    ms = int(datetime.fromisoformat(old.timestamp).timestamp() * 1000)
    time = Time(ms, "instant")
    if conversation.platform == "whatsapp":
        time = Time(ms, "wall_clock", "second" if ms % 60_000 else "minute")
    reading = Reading(old.sender, old.text, time, sender_id=old.sender_id, is_me=bool(old.is_user))
    # It stored what the apps wrote, such as "Liked a message", as if a person had.
    if old.kind != "text" or not old.text:
        reading.kind = "media"
    elif conversation.platform == "whatsapp":
        whatsapp_wording.read_ios_body(reading, marked_line=False)
    elif conversation.platform == "instagram":
        meta_wording.judge(reading, conversation.title, marks_edits=True)
    return reading
