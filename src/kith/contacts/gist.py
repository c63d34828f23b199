"""The summary that needs no model: the lines of each side that say the most, theirs first."""

import heapq
from collections.abc import Collection, Iterator
from functools import cache, partial

import msgspec

from kith.contacts import talk, wording
from kith.contacts.desk import Desk, sides
from kith.ledger import ids, views
from kith.ledger.derived import Reader
from kith.ledger.directory import PersonEntry
from kith.store import messages
from kith.store.rows import Row
from kith.text import wordlists
from kith.text.folding import fold
from kith.text.phrases import Phrases
from kith.text.tokens import width
from kith.types import Card, Summary

MOST_CHARS = 900
_VERSION = "1"
# The rest is for our side, and whatever one side leaves goes to the other.
_THEIR_SHARE = 620
_LINE_CHARS = 110
_KEPT_A_PERIOD = 40
_LEAST_WIDTH = 10
_decode = msgspec.msgpack.Decoder(list[tuple[float, int]]).decode


def summary(desk: Desk, person: PersonEntry, card: Card, problem: str | None = None) -> Summary:
    words = wording.in_language(talk.is_in_chinese(desk, person))
    ranked = _ranked(desk, person, card)
    lines = {row.id: _line(desk, row) for row in ranked}
    theirs = [row for row in ranked if not talk.is_mine(desk, row)]
    ours = [row for row in ranked if talk.is_mine(desk, row)]
    headings = [f"{words[key]}:" for key in ("they_said", "we_said")]
    room = MOST_CHARS - sum(map(len, headings)) - 1
    kept_for_us = min(sum(len(lines[row.id]) + 1 for row in ours), room - _THEIR_SHARE)
    theirs = list(_fitting(theirs, lines, room - kept_for_us))
    ours = list(_fitting(ours, lines, room - sum(len(lines[row.id]) + 1 for row in theirs)))
    for side in (theirs, ours):
        side.sort(key=lambda row: (row.at, row.seq))
    parts = [
        "\n".join([heading, *(lines[row.id] for row in side)])
        for heading, side in zip(headings, (theirs, ours), strict=True)
        if side
    ]
    return Summary(
        text="\n".join(parts),
        origin="rule",
        message_ids=tuple(ids.public("msg", row.id) for row in theirs + ours),
        problem=problem,
    )


def _ranked(desk: Desk, person: PersonEntry, card: Card) -> list[Row]:
    scores: dict[int, float] = {}
    for chat in person.chats:
        reader = Reader("gist", _VERSION, partial(_best_lines, sides(chat)[1]), 0)
        for content in desk.derived.segments(desk.db, chat, reader):
            scores.update((key, score) for score, key in _decode(content))
    # A value that was taken back would mislead, and one that stands is worth its line.
    histories = [one.history for one in card.facts.values()]
    for history in histories + [one.history for one in card.withdrawn.values()]:
        for evidence in (evidence for former in history for evidence in former.evidence):
            scores.pop(ids.key_of("msg", evidence.message_id) or 0, None)
    chats = {ids.public("conv", chat.id) for chat in person.chats}
    for fact in card.facts.values():
        for evidence in fact.evidence[:1]:
            if evidence.conversation_id in chats and width(evidence.quote) >= _LEAST_WIDTH:
                scores[ids.key_of("msg", evidence.message_id) or 0] = 9
    rows = sorted(messages.by_id(desk.db, scores), key=lambda row: (row.at, row.seq))
    merit = {row.id: scores[row.id] + 2 * place / len(rows) for place, row in enumerate(rows)}
    distinct = {row.text: row for row in rows}
    return sorted(distinct.values(), key=lambda row: -merit[row.id])


def _best_lines(ours: Collection[int], lead_in: list[Row], rows: list[Row]) -> bytes:
    best: list[tuple[float, int]] = []
    for is_ours in (False, True):
        side = {
            row.text: row
            for row in rows
            if (row.sender_id in ours) == is_ours and row.kind == "text"
        }
        scored = ((_score(text), row.at, row.seq, row.id) for text, row in side.items())
        best += (
            (score, key) for score, _, _, key in heapq.nlargest(_KEPT_A_PERIOD, scored) if score
        )
    return msgspec.msgpack.encode(best)


def _score(text: str) -> float:
    beginning = fold(text[:_LINE_CHARS])
    if width(beginning) < _LEAST_WIDTH or not talk.has_words("text", text):
        return 0
    cues = len({match[0] for match in _telling().finditer(beginning)})
    has_figure = any(map(str.isdigit, beginning))
    return min(width(beginning), 60) / 20 + 1.5 * min(cues, 3) + has_figure


@cache
def _telling() -> Phrases:
    return Phrases(wordlists.beside(__file__)["telling"])


def _line(desk: Desk, row: Row) -> str:
    text = " ".join(desk.views.veil(row.text).split())
    day = (views.timestamp(row.written) or "")[:10]
    return f"- {day} {text[:_LINE_CHARS]}{'…' * (len(text) > _LINE_CHARS)}".replace("-  ", "- ", 1)


def _fitting(rows: list[Row], lines: dict[int, str], room: int) -> Iterator[Row]:
    for row in rows:
        if len(lines[row.id]) < room:
            room -= len(lines[row.id]) + 1
            yield row
