"""Ranks the messages that may answer a question."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from kith.ledger import scopes
from kith.ledger.directory import Directory, PersonEntry
from kith.recall import question as questions
from kith.store import messages, search_index
from kith.store.database import Transaction
from kith.store.rows import WORDED, Row
from kith.store.scope import Scope
from kith.store.search_index import Phrase
from kith.text.stamps import HOUR
from kith.text.tokens import width

_MOST_PHRASES = 32
# Counting stops here: beyond it a word is simply common.
_COMMON = 5_000
_CANDIDATES = 100
# An answer often shares no word with the question, but follows a message that does.
_SHARES_AFTER = (0.5, 0.2)
_SHARES_BEFORE = (0.25, 0.1)
_SITTING = 6 * HOUR
_NAMED_SPEAKER_BOOST = 1.8
_RECENT_WORDS = 200


@dataclass(frozen=True, slots=True)
class Ranking:
    #: All that matched, best first.
    ranked: list[tuple[Row, float]]
    #: Those that have a word of the question, or answer a message that does.
    on_the_subject: frozenset[int]
    #: The words that were looked for, rarest first.
    focus: list[str]


def rank(db: Transaction, directory: Directory, text: str, scope: Scope, wanted: int) -> Ranking:
    senders = directory.senders
    in_scope = senders.values() if scope.senders is None else map(senders.get, scope.senders)
    question = questions.read(text, {s.person for s in in_scope if s and s.person})
    named = frozenset(
        sender.row.id
        for person in question.about
        for sender in person.senders
        if scope.senders is None or sender.row.id in scope.senders
    )
    theirs = Scope(named, scope.since, scope.until)
    phrases = _rarest(db, question.phrases, scope)
    terms = [(phrase,) for phrase in phrases or question.names]
    depth = max(_CANDIDATES, 2 * wanted)
    matches = search_index.best(db, terms, scope, depth, need_all=False) if terms else {}
    if named and phrases:
        # What the person asked about said must not be crowded out by everyone else.
        matches |= search_index.best(db, terms, theirs, depth, need_all=False)
    rows = {row.id: row for row in messages.by_id(db, matches)}
    scores = defaultdict(float, matches)
    on_the_subject = set(matches)
    for match in list(rows.values()) if phrases else ():
        for other, share in _neighbours(db, match, scope):
            rows[other.id] = other
            scores[other.id] += share * matches[match.id]
            if share == _SHARES_AFTER[0] and other.sender_id != match.sender_id:
                on_the_subject.add(other.id)
    if named and not question.phrases:
        for row in _latest_texts(db, directory, theirs):
            rows[row.id] = row
            scores[row.id] = max(matches.values(), default=1.0)
    for key, row in rows.items():
        scores[key] *= _substance(row) * _relevance_of_speaker(directory, row, question.about)
    order = sorted(scores, key=lambda key: (-scores[key], -rows[key].at, -key))
    ranked = [(rows[key], scores[key]) for key in order]
    return Ranking(ranked, frozenset(on_the_subject), list(map("".join, phrases)))


def _rarest(db: Transaction, phrases: Iterable[Phrase], scope: Scope) -> list[Phrase]:
    counts = {p: search_index.count(db, [(p,)], scope, at_most=_COMMON) for p in phrases}
    return sorted(filter(counts.get, counts), key=counts.__getitem__)[:_MOST_PHRASES]


def _neighbours(db: Transaction, row: Row, scope: Scope) -> Iterator[tuple[Row, float]]:
    """The messages of the same sitting around a match, each with its share of the score."""
    for nearest, shares in ((messages.after, _SHARES_AFTER), (messages.before, _SHARES_BEFORE)):
        for other, share in zip(nearest(db, row, len(shares)), shares, strict=False):
            together = abs(other.at - row.at) <= _SITTING
            if together and other.kind in WORDED and scope.allows(other.sender_id, other.at):
                yield other, share


def _latest_texts(db: Transaction, directory: Directory, scope: Scope) -> list[Row]:
    latest = [
        row
        for key in scopes.conversations_in(directory, scope)
        for row in islice(messages.newest_first(db, key, scope), _RECENT_WORDS)
        if row.kind == "text"
    ]
    return sorted(latest, key=lambda row: row.at)[-_RECENT_WORDS:]


def _substance(row: Row) -> float:
    """BM25 favours short messages, but "ok" beside a match answers nothing."""
    return math.log(2 + min(width(row.text[:300]), 300)) / math.log(50)


def _relevance_of_speaker(directory: Directory, row: Row, about: frozenset[PersonEntry]) -> float:
    sender = directory.senders[row.sender_id]
    if sender.person in about:
        return _NAMED_SPEAKER_BOOST
    # A question about someone is seldom answered in a chat that they are no part of.
    others = [person for person in about if not person.is_me]
    return 0.5 if others and about.isdisjoint(sender.conversation.others) else 1.0
