"""Ranks the messages that may answer a question."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import tzinfo
from itertools import islice
from typing import NamedTuple

from kith.ledger import scopes
from kith.ledger.directory import Directory, Sender
from kith.recall import links, periods
from kith.recall import question as questions
from kith.recall.matching import Matcher
from kith.recall.pool import Pool
from kith.recall.postings import Postings
from kith.recall.question import Question
from kith.recall.reasons import WEIGHTS, Judge, Reasons, unit_for
from kith.recall.sittings import Sittings
from kith.recall.terms import Term
from kith.store import messages
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.text.folding import fold
from kith.text.stamps import DAY

# So many matches are listed for each word, then placed, then read, then read with neighbours.
_LISTED, _PLACED, _READ, _SURROUNDED = 600, 500, 80, 30
_LISTED_IN_ALL = 5_000
_LEADING_ON = 4
# Where a question gives only a person or a time, their messages are read without a word to go by.
_READ_BLIND = 120
_MOST_PERIODS = 4
_TOLD_WITHIN = 2 * DAY
# Each result costs the next one from its sitting so much, and one in the same words more.
_SAME_SITTING, _SAME_WORDS = 0.05, 2.0
_MOST_VARIED = 40


class Scored(NamedTuple):
    row: Row
    reasons: dict[str, float]

    @property
    def score(self) -> float:
        return sum(self.reasons.values())


@dataclass(frozen=True, slots=True)
class Ranking:
    #: All that were weighed, best first.
    ranked: list[Scored]
    #: Those that have a word of the question, or answer a message that does.
    on_the_subject: frozenset[int]
    #: The words that were looked for, rarest first.
    focus: list[str]
    #: Those of them that nobody said.
    unsaid: list[str]
    #: How much of the question, by the rarity of its words, the best passage has. From 0 to 1.
    coverage: float


def rank(
    db: Transaction,
    directory: Directory,
    text: str,
    scope: Scope,
    wanted: int,
    *,
    zone: tzinfo,
    now: int,
    also: Iterable[int] = (),
) -> Ranking:
    """`also` are messages to weigh besides those that the words lead to."""
    everyone = directory.senders
    senders = [everyone[key] for key in (everyone if scope.senders is None else scope.senders)]
    earliest = min((one.row.first_at for one in senders if one.row.first_at), default=now)
    question = questions.read(
        text,
        dict.fromkeys(one.person for one in senders if one.person),
        periods.named_in(fold(text), now, zone, earliest),
        links.nicknames(db, directory, text, scope),
    )
    theirs = _narrowed(scope, (one for one in senders if one.person in question.about))
    postings = _postings(db, question, scope, theirs, sum(one.row.texts for one in senders))
    judge, matcher = Judge(directory, question, postings, zone), Matcher(db, postings)
    placed = messages.placed(db, postings.best(max(_PLACED, wanted)))
    pool, sittings = Pool(db, scope, matcher), Sittings(placed, postings)
    pool.add_ids(_likeliest(placed, judge, sittings)[: max(_READ, wanted + 1)])
    for then in _within(question, theirs or scope):
        pool.add(_latest(db, directory, then))
    # With only a name, or words that only others said, what they did say is the best there is.
    is_only_a_name = not question.terms and not question.times.periods
    if theirs and (is_only_a_name or (placed and not any(judge.speaker(p[3]) for p in placed))):
        pool.add(_latest(db, directory, theirs))
    pool.add_ids(also)

    reasons = Reasons(judge, matcher, pool, sittings)
    by_words = {key: reasons.words(row) for key, row in pool.candidates.items()}
    first = sorted(pool.candidates.values(), key=lambda row: -_roughly(row, by_words, judge))
    leading = [row for row in first[:_LEADING_ON] if by_words[row.id]]
    best = max((by_words[row.id] for row in leading), default=1)
    linked = links.linked(
        db, directory, [(r, by_words[r.id] / best) for r in leading], postings, scope
    )
    pool.add_ids(linked)
    for row in first[:_SURROUNDED] if question.terms or question.times.periods else ():
        pool.surround(row)

    scored = [
        Scored(row, reasons.of(row, linked.get(key, 0))) for key, row in pool.candidates.items()
    ]
    scored.sort(key=lambda one: (-one.score, -one.row.at, -one.row.id))
    by_rarity = sorted(postings.terms, key=postings.worth.__getitem__, reverse=True)
    return Ranking(
        ranked=list(_varied(scored, sittings)),
        on_the_subject=frozenset(one.row.id for one in scored if _is_on_the_subject(one, pool)),
        focus=[term.word for term in by_rarity if postings.is_anywhere(term)],
        unsaid=[t.word for t in by_rarity if t.weight == 1 and not postings.is_anywhere(t)],
        coverage=max((_coverage(one, pool, postings) for one in scored[:10]), default=0),
    )


def _narrowed(scope: Scope, senders: Iterable[Sender]) -> Scope | None:
    chosen = scopes.of_senders(senders).senders
    return Scope(chosen, scope.since, scope.until) if chosen else None


def _within(question: Question, scope: Scope) -> Iterator[Scope]:
    for period in question.times.periods[:_MOST_PERIODS]:
        until = period.until + _TOLD_WITHIN
        since = max(period.since, scope.since or period.since)
        yield Scope(scope.senders, since, min(until, scope.until or until))


def _postings(
    db: Transaction, question: Question, scope: Scope, theirs: Scope | None, total: int
) -> Postings:
    names = [Term(" ".join(name), (name,)) for name in question.names]
    terms = question.terms or names
    postings = Postings(db, terms, scope, total, min(_LISTED, _LISTED_IN_ALL // max(len(terms), 1)))
    postings.add_related(theirs if theirs and total > _PLACED * 10 else scope)
    # What the person who is asked about said, or what was said then, must not be crowded out.
    for narrower in filter(None, (theirs, *_within(question, theirs or scope))):
        postings.look_again(narrower, _READ)
    return postings


def _likeliest(
    placed: list[tuple[int, int, int, int]], judge: Judge, sittings: Sittings
) -> list[int]:
    found = judge.postings.found
    unit = unit_for(max((sum(found[key].values()) for _, _, key, _ in placed), default=0))
    by_words = WEIGHTS["words"] + WEIGHTS["any word"] / 2

    def promise(place: tuple[int, int, int, int]) -> tuple[float, int]:
        conversation, at, key, sender = place
        around = WEIGHTS["sitting"] * sittings.worth_at(conversation, at)
        own = by_words * sum(found[key].values())
        return (own + around) / unit + judge.at_first_sight(sender, at), at

    return [key for _, _, key, _ in sorted(placed, key=promise, reverse=True)]


def _roughly(row: Row, by_words: dict[int, float], judge: Judge) -> float:
    """Whose neighbours are worth reading. The speaker counts less: the answer may be the reply."""
    return 4 * by_words[row.id] + judge.at_first_sight(row.sender_id, row.at) / 2


def _latest(db: Transaction, directory: Directory, scope: Scope) -> Iterator[Row]:
    chats = scopes.conversations_in(directory, scope)
    each = max(_READ_BLIND // max(len(chats), 1), 1)
    rows = (row for key in chats for row in islice(messages.newest_first(db, key, scope), each))
    return islice(rows, _READ_BLIND)


def _varied(scored: list[Scored], sittings: Sittings) -> Iterator[Scored]:
    """For questions that need several messages."""
    waiting = [(one.score, sittings.of(one.row), one) for one in scored[:_MOST_VARIED]]
    taken: Counter[object] = Counter()

    def cost(sitting: int | None, one: Scored) -> float:
        alike = _SAME_SITTING * taken[sitting] * (sitting is not None)
        return alike + _SAME_WORDS * bool(taken[one.row.sender_id, one.row.text])

    while waiting:
        best = max(range(len(waiting)), key=lambda n: waiting[n][0] - cost(*waiting[n][1:]))
        _, sitting, one = waiting.pop(best)
        if paid := cost(sitting, one):
            one.reasons["like an earlier result"] = -paid
        taken.update([sitting, (one.row.sender_id, one.row.text)])
        yield one
    yield from scored[_MOST_VARIED:]


def _is_on_the_subject(one: Scored, pool: Pool) -> bool:
    asking = (row for row in pool.before(one.row)[:1] if row.sender_id != one.row.sender_id)
    return any(pool.match(row).counts for row in (one.row, *asking))


def _coverage(scored: Scored, pool: Pool, postings: Postings) -> float:
    if "not their chat" in scored.reasons:
        return 0
    row = scored.row
    asked = [term for term in postings.terms if term.weight > 0.5]
    passage = [pool.match(one).worth for one in (row, *pool.before(row)[:2], *pool.after(row)[:1])]
    found = sum(postings.worth[term] for term in asked if any(term in one for one in passage))
    return found / sum(map(postings.worth.__getitem__, asked)) if asked else 1.0
