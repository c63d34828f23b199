"""The user's LinkedIn profile, from their own mail and data export. Nothing is fetched."""

import re
from collections import Counter
from collections.abc import Mapping

from kith.ledger.directory import Directory
from kith.store import messages
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.text import markdown

ADDRESS_LINE = "- **Address**: "

_PROFILE = re.compile(r"(?<![\w\-])linkedin\.com/(comm/)?in/([\w%\-]{3,100})", re.IGNORECASE)
_SENDER = re.compile(r"@(?:[\w\-]+\.)*linkedin\.com$")
_MAILS = 10
_MOST_WORDS = 380


def address_in(text: str) -> str | None:
    found = _PROFILE.search(text)
    return _address(found[2]) if found else None


def from_mail(db: Transaction, directory: Directory) -> tuple[str, int] | None:
    """The address with its mail. LinkedIn's mails name others too, but the recipient in each."""
    senders = [
        one
        for one in directory.senders.values()
        if one.account and _SENDER.search(one.account.external_id or "")
    ]
    scope = Scope(frozenset(one.row.id for one in senders))
    mails = list(messages.in_order(db, {one.conversation.id for one in senders}, scope))[-_MAILS:]
    votes: Counter[tuple[bool, str]] = Counter()
    cited: dict[str, Row] = {}
    for mail in mails:
        for is_own, slug in {(bool(m[1]), m[2].lower()) for m in _PROFILE.finditer(mail.text)}:
            votes[is_own, slug] += 1
            cited[slug] = mail
    ranked = sorted(
        ((is_own, count, slug) for (is_own, slug), count in votes.items()), reverse=True
    )
    if not ranked or (len(ranked) > 1 and ranked[0][:2] == ranked[1][:2]):
        return None
    return _address(ranked[0][2]), cited[ranked[0][2]].id


def summary(address: str | None, facts: Mapping[str, str | tuple[str, ...]]) -> list[str]:
    lines = ["## LinkedIn", "", *([f"{ADDRESS_LINE}{address}"] if address else [])]
    words_left = _MOST_WORDS
    for name, given in facts.items():
        for value in [given] if isinstance(given, str) else given:
            label = f"- **{name.capitalize().removesuffix('s')}**: "
            words = value.split()[: max(words_left - 2, 0)]
            words_left -= len(words) + 2
            lines += [label + markdown.inline(" ".join(words))] if words else []
    return [*lines, ""]


def _address(slug: str) -> str:
    return f"https://www.linkedin.com/in/{slug}"
