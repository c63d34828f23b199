"""Candidates that need no model: the knowledge base's, the user's past replies, and stock lines."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from kith.ledger.directory import PersonEntry
from kith.ledger.pairing import is_distinctive
from kith.replies import similarity
from kith.replies.book import Book
from kith.store.replies import CandidateRow
from kith.store.rows import Row
from kith.style import examples
from kith.style.audience import Audience
from kith.style.corpus import Corpus
from kith.style.interactions import Interaction
from kith.text import contact_details, slips, wordlists
from kith.text.words import HAS_HAN

_LINES = wordlists.beside(__file__)
_NO_SUBJECT = re.compile("|".join(_LINES["no_subject"]), re.IGNORECASE)
_KB = "kb_generated"
#: Where no similarity can be measured, a confidence only ranks the source.
CONFIDENCE = {"agent": 0.9, "draft": 0.9, "intent_matched": 0.8, "model": 0.75, "template": 0.7}
_FALLBACK_CONFIDENCES = (0.5, 0.4, 0.3)
_REENGAGE_CONFIDENCES = (0.6, 0.5, 0.4)
_SAMPLES, _TEMPLATES, _OF_BOTH = 5, 2, 3
_PAST_LOOKED_AT, _PAST_PROPOSED = 20, 2
# Nobody chose a past reply as a good one, and its facts are of its day.
_PAST_DISCOUNT = 0.9
_LEAST_PAST_SIMILARITY = 0.25
_QUOTE_WIDTH = 40
_CLAUSE = re.compile(r"(?:[^，。！？；!?;,.\n]|[.,](?=\S)(?<=[0-9A-Za-z].))+")


def made(
    text: str, source: str, confidence: float, rows: Iterable[Row] = (), **more: Any
) -> CandidateRow:
    """`rows` are the messages whose words it may repeat."""
    document = {"text": text, "source": source, "confidence": round(confidence, 3), "type": source}
    times = {row.id: row.at for row in rows}
    return CandidateRow(document | more, None, tuple(times), min(times.values(), default=None))


def from_book(book: Book, message: str, intent: str) -> list[CandidateRow]:
    found = [
        made(sample.output, _KB, score, origin="similar_sample")._replace(
            sample_id=sample.id, said_at=sample.at if sample.to else None
        )
        for sample, score in book.similar(message)
        if sample.output.strip()
    ]
    templates = book.contents(intent)[:_TEMPLATES]
    found = distinct(found)[:_SAMPLES]
    found += (made(one, _KB, CONFIDENCE["template"], origin="template") for one in templates)
    found = distinct(sorted(found, key=lambda one: -one.confidence))[:_OF_BOTH]
    stock = book.responses(intent)[:1]
    return found + [made(one, "intent_matched", CONFIDENCE["intent_matched"]) for one in stock]


def past_interactions(corpus: Corpus, person: PersonEntry, message: str) -> list[Interaction]:
    audience = Audience(tuple(person.chats), is_everyone=False)
    if not audience.conversations:
        return []
    return [one for one, _ in examples.similar(corpus, audience, message, _PAST_LOOKED_AT)]


def from_past(interactions: list[Interaction], message: str) -> list[CandidateRow]:
    """An interaction is as like the message as its whole opening, or as that opening's end."""
    latest_first = sorted(interactions, key=lambda one: -one.replies[0].at)
    openings = [(one.incoming_text, one.incoming[-1].text) for one in latest_first]
    scores = similarity.scores(message, [(text, "") for both in openings for text in both])
    found = [
        made(one.reply_text, "past_reply", score * _PAST_DISCOUNT, one.replies)
        for one, score in zip(latest_first, map(max, scores[::2], scores[1::2]), strict=True)
        if score >= _LEAST_PAST_SIMILARITY
    ]
    return distinct(sorted(found, key=lambda one: -one.confidence))[:_PAST_PROPOSED]


def fallbacks(message: str) -> list[CandidateRow]:
    lines = _LINES["fallback_zh" if HAS_HAN.search(message) else "fallback_en"]
    return [made(a, "fallback", b) for a, b in zip(lines, _FALLBACK_CONFIDENCES, strict=True)]


def is_fallback(text: str) -> bool:
    return slips.key(text) in map(slips.key, (*_LINES["fallback_zh"], *_LINES["fallback_en"]))


def to_reengage(theirs: Row | None, ours: Row | None, *, in_chinese: bool) -> list[CandidateRow]:
    """The later of the two last lines is taken up first. No name is used: it may be a label."""
    lines = {
        key.rpartition("_")[0]: texts
        for key, texts in _LINES.items()
        if key.endswith("_zh" if in_chinese else "_en")
    }
    spoke_last = theirs and (not ours or (theirs.at, theirs.seq) > (ours.at, ours.seq))
    is_owed = spoke_last and theirs and theirs.text.rstrip().endswith(("?", "？", "吗"))
    ours = None if ours and _NO_SUBJECT.search(ours.text) else ours
    openings = [("owed" if is_owed else "theirs", theirs), ("ours", ours)]
    drafts: list[tuple[str, list[Row]]] = [
        (lines[key][0].format(quote), [row])
        for key, row in (openings if spoke_last else reversed(openings))
        if row and (quote := _quote(row.text))
    ]
    drafts += ((line, []) for line in lines["plain"])
    ranked = zip(drafts, _REENGAGE_CONFIDENCES, strict=False)
    return [made(text, "reengage", confidence, rows) for (text, rows), confidence in ranked]


def _quote(text: str) -> str | None:
    """The whole line if it is short, else its longest clause that is. 好的 is no subject."""
    if contact_details.find(text):
        return None
    parts = [text.strip().rstrip("。."), *sorted(_clauses(text), key=len, reverse=True)]
    fitting = (one for one in parts if "\n" not in one and slips.weight(one) <= _QUOTE_WIDTH)
    return next(filter(is_distinctive, fitting), None)


def _clauses(text: str) -> Iterator[str]:
    return map(str.strip, _CLAUSE.findall(text))


def distinct(found: Iterable[CandidateRow]) -> list[CandidateRow]:
    """Each text once, in its first place and from its most confident source."""
    best: dict[str, CandidateRow] = {}
    for one in found:
        key = " ".join(one.text.split())
        if key not in best or one.confidence > best[key].confidence:
            best[key] = one
    return list(best.values())
