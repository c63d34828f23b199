"""A tour of Kith on invented chats. Every person, number and place of work in them is made up."""

from dataclasses import dataclass
from pathlib import Path

from kith.api.kith import Kith
from kith.errors import InvalidArgumentError
from kith.types import Brief, Card, DraftCheck, RecallResult

_CHATS = Path(__file__).with_name("chats")
_ME = ("林舟", "Lin Zhou")
_ABOUT = "预算"
_WHERE = ("city=杭州", "budget>20万")
_GROUP, _DAY = "云溪苑业主群", "2025-04-08"
_QUESTIONS = ("王姐家什么时候交房？", "What is Maya allergic to?")
_DRAFTS = (
    "yep, will send the link tonight",
    "Certainly! I would be delighted to send the link this evening; thank you for waiting.",
)


@dataclass(frozen=True, kw_only=True)
class Tour:
    about: str
    brief: Brief
    where: tuple[str, ...]
    cards: list[Card]
    group: str
    day: str
    digest: str
    recalls: dict[str, RecallResult]
    drafts: dict[str, DraftCheck]


def run(kith: Kith) -> Tour:
    """Imports the chats into an empty home, and asks about them."""
    if kith.imports.list():
        raise InvalidArgumentError(f"{kith.home} holds chats already; give the demo a new folder")
    kith.config.set("timezone", "Asia/Shanghai")
    kith.config.set("contact_schema", "renovation")
    kith.imports.add(_CHATS, me=_ME)
    digested = kith.groups.digest(_GROUP, since=_DAY, until=_DAY, out=kith.home / "digests")
    return Tour(
        about=_ABOUT,
        brief=kith.brief("王姐", about=_ABOUT),
        where=_WHERE,
        cards=kith.contacts.cards(where=_WHERE),
        group=_GROUP,
        day=_DAY,
        digest=digested.digests[0].text,
        recalls={question: kith.recall(question, limit=2) for question in _QUESTIONS},
        drafts=dict(zip(_DRAFTS, kith.style.check(_DRAFTS), strict=True)),
    )
