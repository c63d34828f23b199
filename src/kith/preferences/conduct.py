"""What the user's way with an assistant shows: quick corrections, and the lengths of turns."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean

from kith.claims.claim import Proposal
from kith.preferences.observation import Sign, proposal
from kith.preferences.reading import clauses, lexicon
from kith.store.rows import LOOSE, Row
from kith.text.folding import fold
from kith.text.stamps import MINUTE, SECOND

_QUICK = 30 * SECOND
_COOL_DOWN = 5 * MINUTE
_HITS_FOR_VETO = 3
_WINDOW = 15
_QUOTE_CHARS = 200

# The cues; the style that they ask for; and the veto on its opposite, with its confidence.
_CORRECTIONS = (
    ("wants_shorter", "verbosity", "terse", "style", "long-replies", 0.7),
    ("wants_more", "verbosity", "detailed", "style", "short-replies", 0.65),
    ("wants_code", "format", "code-only", "explanations", "prose-around-code", 0.65),
    ("wants_prose", "format", "prose", "format", "nested-bullets", 0.75),
)


def corrections(talk: Sequence[Row], mine: set[int]) -> Iterator[Proposal]:
    hits: Counter[str] = Counter()
    last_at: dict[str, int] = {}
    for reply, row in pairwise(talk):
        if row.sender_id not in mine or row.kind != "text" or not _follows_quickly(reply, row):
            continue
        for cues, key, value, veto_key, vetoed, confidence in _CORRECTIONS:
            if not (quote := _asking_for(cues, row.text)):
                continue
            hits[cues] += 1
            if cues not in last_at or row.at - last_at[cues] >= _COOL_DOWN:
                last_at[cues] = row.at
                yield proposal("style", key, _sign(value, 0.7, "correction"), row, quote)
            if hits[cues] == _HITS_FOR_VETO:
                yield proposal(
                    "veto", veto_key, _sign(vetoed, confidence, "correction"), row, quote
                )


def _follows_quickly(reply: Row, row: Row) -> bool:
    is_timed = reply.precision in ("second", "millisecond") and row.time_basis not in LOOSE
    return reply.kind == "bot" and is_timed and row.at - reply.at < _QUICK


def _asking_for(cues: str, message: str) -> str | None:
    if not lexicon.find(cues, fold(message)):
        return None
    for sentence in clauses.sentences(message):
        for clause in sentence.clauses:
            cue = lexicon.find(cues, clause.text)
            if cue and not lexicon.find("not_asking_for", clause.text[: cue.start()]):
                return clause.typed[:_QUOTE_CHARS]
    return None


def length_ratio(talk: Sequence[Row], mine: set[int]) -> Iterator[Proposal]:
    """Each finding once. It cites the turn that completed its window."""
    turns: list[tuple[Row, int]] = []
    for row in talk:
        if row.sender_id in mine and row.kind == "text":
            turns.append((row, 0))
        elif row.kind == "bot" and turns:
            turns[-1] = turns[-1][0], turns[-1][1] + len(row.text)
    ratios = [len(row.text) / reply if reply else 0 for row, reply in turns]
    unsaid = {"compressed": 0.65, "balanced": 0.6}
    for end in range(2 * _WINDOW, len(turns) + 1):
        earlier, latest = (fmean(ratios[n - _WINDOW : n]) for n in (end - _WINDOW, end))
        value = (
            "compressed" if latest < 0.3 and earlier > 0.5 else "balanced" if latest > 0.8 else ""
        )
        if value in unsaid:
            row, sign = turns[end - 1][0], _sign(value, unsaid.pop(value), "length ratio")
            yield proposal("style", "verbosity", sign, row, row.text.strip()[:_QUOTE_CHARS])


def _sign(value: str, confidence: float, producer: str) -> Sign:
    return Sign(value, "behavioral", confidence, producer)
