"""Whom the user writes to: the conversations that a person, a context and a platform select."""

from collections import Counter
from dataclasses import dataclass

from kith.errors import AmbiguousNameError, NotFoundError
from kith.ledger import lookup
from kith.ledger.directory import ConversationEntry, Directory, PersonEntry
from kith.style.corpus import Corpus
from kith.text.names import name_key


@dataclass(frozen=True, slots=True)
class Audience:
    conversations: tuple[ConversationEntry, ...]
    is_everyone: bool
    #: Such as " to Alex", for use in a sentence.
    phrase: str = ""


def select(
    corpus: Corpus,
    *,
    person: str | None = None,
    context: str | None = None,
    platform: str | None = None,
    must_exist: bool = False,
) -> Audience:
    """A person's audience is the one-to-one chats in which the user has answered them."""
    chosen = corpus.everywhere
    if person:
        bearers = _bearers(corpus.directory, person, platform, must_exist)
        direct = dict.fromkeys(one for bearer in bearers for one in bearer.direct_conversations)
        chosen = [one for one in direct if corpus.interaction_count([one])]
    if context and must_exist and all(one.context != context for one in corpus.everywhere):
        known = ", ".join(sorted({one.context for one in corpus.everywhere} - {""})) or "none"
        raise NotFoundError(f"no conversation has the context '{context}'. Contexts: {known}")
    chosen = [
        one
        for one in chosen
        if context in (None, "", one.context) and platform in (None, "", one.platform)
    ]
    phrase = f" to {person}" if person else f" in {context} chats" if context else ""
    return Audience(tuple(chosen), len(chosen) == len(corpus.directory.conversations), phrase)


def _bearers(
    directory: Directory, name: str, platform: str | None, must_exist: bool
) -> list[PersonEntry]:
    try:
        return [lookup.person(directory, name)]
    except NotFoundError:
        if must_exist:
            raise
        return []
    except AmbiguousNameError:
        # PersonaMCP takes one name on several platforms for one person. On one platform,
        # two people of one name were told apart on purpose.
        bearers = [p for p in directory.people.values() if name_key(p.name) == name_key(name)]
        platforms = Counter(
            name for p in bearers for name in {one.platform for one in p.direct_conversations}
        )
        if not bearers or any(
            n > 1 for name, n in platforms.items() if platform in (None, "", name)
        ):
            raise
        return bearers
