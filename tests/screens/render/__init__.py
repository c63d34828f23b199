"""A seeded renderer of invented WeChat screens, with what each one truly shows.

scroll = Scroll(conversation(seed=1, count=40), Look(device="android", theme="dark"))
shots = [scroll.shot(offset) for offset in scroll.offsets(overlap=0.3)]
"""

from tests.screens.render.looks import DEVICES, Look, any_look
from tests.screens.render.script import KINDS, Conversation, Message, conversation
from tests.screens.render.scroll import Scroll, Seen, Shot, any_shot

__all__ = [
    "DEVICES",
    "KINDS",
    "Conversation",
    "Look",
    "Message",
    "Scroll",
    "Seen",
    "Shot",
    "any_look",
    "any_shot",
    "conversation",
]
