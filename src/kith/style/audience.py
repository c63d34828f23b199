"""Whom the user writes to: the conversations that a person, a context and a platform select."""

from collections import Counter, defaultdict
from collections.abc import Iterator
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
    #: For use in a sentence: a key of the wording, and the name to put into it.
    named: tuple[str, str] | None = None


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
        chosen = list(_answered_chats(corpus, bearers))
    if context and must_exist and all(one.context != context for one in corpus.everywhere):
        known = ", ".join(sorted({one.context for one in corpus.everywhere} - {""})) or "none"
        raise NotFoundError(f"no conversation has the context '{context}'. Contexts: {known}")
    chosen = [
        one
        for one in chosen
        if context in (None, "", one.context) and platform in (None, "", one.platform)
    ]
    named = ("to_person", person) if person else ("in_context", context) if context else None
    return Audience(tuple(chosen), len(chosen) == len(corpus.everywhere), named)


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
        if not bearers or _share_a_platform(bearers, platform):
            raise
        return bearers


def _share_a_platform(people: list[PersonEntry], only: str | None = None) -> bool:
    platforms = Counter(
        name for person in people for name in {one.platform for one in person.chats}
    )
    return any(count > 1 for name, count in platforms.items() if only in (None, "", name))


def by_name(corpus: Corpus) -> Iterator[tuple[str, tuple[ConversationEntry, ...]]]:
    """Each name with the conversations that `select` takes. People told apart come singly."""
    namesakes: defaultdict[str, list[PersonEntry]] = defaultdict(list)
    for person in corpus.directory.people.values():
        namesakes[name_key(person.name)].append(person)
    for bearers in namesakes.values():
        for people in [[one] for one in bearers] if _share_a_platform(bearers) else [bearers]:
            yield people[0].name, _answered_chats(corpus, people)


def _answered_chats(corpus: Corpus, people: list[PersonEntry]) -> tuple[ConversationEntry, ...]:
    direct = dict.fromkeys(one for person in people for one in person.chats)
    return tuple(one for one in direct if corpus.interaction_count([one]))
