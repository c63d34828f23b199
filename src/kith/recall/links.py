"""What the chats themselves add to a question: nicknames, and the names in its first answers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from kith.ledger import scopes
from kith.ledger.directory import Directory, PersonEntry
from kith.recall import question, search, terms
from kith.recall.postings import Postings
from kith.store import messages, search_index
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.text.folding import fold
from kith.text.words import HAN, HAS_HAN

#: Within a sentence, where a capital marks a name.
PROPER_NAME = re.compile(r"(?<=[a-z,] )[\"“]?([A-Z][a-z]+)")
_FORM_OF_ADDRESS = re.compile(rf"[小老阿][{HAN}]|[{HAN}](?:总|姐|哥|工|老师|师傅|经理)")
_MOST_NICKNAMES = 3
_GREETINGS_READ = 40
_LEAST_GREETINGS = 2

_MOST_LINKS = 12
_LINK_CHARS = 400
#: A word that more messages of a chat have is no name of one thing.
_MOST_LINKED = 14
# Two or three rare words in common are as sure a link as there is.
_SUREST_LINK = 7


def nicknames(
    db: Transaction, directory: Directory, text: str, scope: Scope
) -> dict[str, PersonEntry]:
    """The words of a question by which one person, and only that one, is greeted in a chat."""
    found = {}
    words = dict.fromkeys((*PROPER_NAME.findall(text), *_FORM_OF_ADDRESS.findall(text)))
    known = {fold(name) for name in directory.all_names}
    for word in [fold(one) for one in words if fold(one) not in known][:_MOST_NICKNAMES]:
        ids = search_index.newest(db, [search.term(word)], scope, _GREETINGS_READ)
        rows = messages.by_id(db, ids)
        greets = re.compile(
            rf"\b(?:hi|hey|hello|thanks|thank you|morning|night|bye),? {word}\b"
            rf"|(?<=[a-z]{{3}}), {word}[!?]|^{word}(?:[,!]|[你您]?好)"
        ).search
        greeted = Counter(_addressee(directory, row) for row in rows if greets(fold(row.text)))
        # A place, too, may end a sentence now and then.
        is_a_name = greeted.total() >= max(_LEAST_GREETINGS, len(rows) / 5)
        if is_a_name and len(greeted) == 1 and (person := next(iter(greeted))):
            found[word] = person
    return found


def _addressee(directory: Directory, row: Row) -> PersonEntry | None:
    sender = directory.senders[row.sender_id]
    others = {one.person for one in sender.conversation.senders} - {sender.person, None}
    return others.pop() if len(others) == 1 else None


def linked(
    db: Transaction,
    directory: Directory,
    first: Sequence[tuple[Row, float]],
    postings: Postings,
    scope: Scope,
) -> dict[int, float]:
    """From 0 to 1, the messages that share rare names with the first results.

    "My cousin lives in Leeds" leads to all else that is said of the cousin.
    """
    asked = {term.word for term in postings.terms}
    found: dict[int, float] = {}
    for row, standing in first:
        chat = directory.conversations[row.conversation_id]
        allowed = scopes.of_senders(s for s in chat.senders if scope.allows(s.row.id, row.at))
        within = Scope(allowed.senders, scope.since, scope.until)
        shared: defaultdict[int, float] = defaultdict(float)
        for word in [one for one in _names_in(row.text) if one not in asked][:_MOST_LINKS]:
            ids = search_index.newest(db, [terms.spellings(word)], within, _MOST_LINKED + 1)
            for key in ids if len(ids) <= _MOST_LINKED else ():
                shared[key] += postings.rarity(len(ids)) * (key != row.id)
        for key, worth in shared.items():
            found[key] = max(found.get(key, 0), standing * min(worth / _SUREST_LINK, 1))
    return {key: strength for key, strength in found.items() if strength}


def _names_in(text: str) -> Iterable[str]:
    """Chinese has no capitals, so there any word may be one."""
    text = text[:_LINK_CHARS]
    if HAS_HAN.search(text):
        return dict.fromkeys(question.telling_words(text))
    return dict.fromkeys(map(str.lower, PROPER_NAME.findall(text)))
