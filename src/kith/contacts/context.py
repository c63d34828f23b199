"""The context for the next reply: the latest talk, then the summary and the facts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from kith.contacts import cards, summaries, talk, wording
from kith.contacts.desk import Desk
from kith.ledger import alignment, ids, pairing, views
from kith.ledger.directory import PersonEntry
from kith.store.rows import Row
from kith.text import slips
from kith.text.stamps import MINUTE
from kith.text.unprintable import as_json
from kith.types import Card, ContextLine, LiveMessage, Quotable, ReplyContext

_LATEST = 40
_MOST_UNCOMPRESSED = 16
_VERBATIM = 10
_COMPRESSED_CHARS = 60
_VERBATIM_CHARS = 4_000
_NOTES = 5
_CLOCKS_MAY_DIFFER = 5 * MINUTE


class _Line(NamedTuple):
    shown: ContextLine
    at: int | None
    key: tuple[bool, str]


def assemble(
    desk: Desk, person: PersonEntry, seen: Sequence[tuple[LiveMessage, int | None]]
) -> ReplyContext:
    """`seen` is what the caller has just read, oldest first, each with its instant if known."""
    words = wording.in_language(talk.is_in_chinese(desk, person))
    said = (row for row in talk.newest_first(desk, person) if row.kind != "notice")
    rows = list(islice(said, _LATEST))[::-1]
    stored = [_stored(desk, row) for row in rows if talk.has_words(row.kind, row.text)]
    given = [
        _given(desk, one, at, words["me"] if one.is_me else person.name)
        for one, at in seen
        if talk.has_words(one.kind, one.text)
    ]
    lines = _joined(stored, given)
    cut = len(lines) - _VERBATIM if len(lines) > _MOST_UNCOMPRESSED else 0
    senders = (sender for chat in person.chats for sender in chat.senders if sender.person)
    omitted = Counter(
        messages=max(0, views.message_count(senders) - len(rows)) if len(rows) == _LATEST else 0,
        media=len(rows) - len(stored),
        notes=max(0, talk.note_count(person) - _NOTES),
    )
    card = cards.card(desk, person)
    their_last, our_last = (talk.last_words(desk, person, mine=mine) for mine in (False, True))
    context = ReplyContext(
        person=card.person,
        person_id=card.person_id,
        compressed=tuple(_cut(line, _COMPRESSED_CHARS) for line in lines[:cut]),
        messages=tuple(_cut(line, _VERBATIM_CHARS) for line in lines[cut:]),
        summary=summaries.current(desk, person, card),
        facts={name: cards.in_brief(fact) for name, fact in card.facts.items()},
        notes=talk.all_notes(desk, person, _NOTES, cards.QUOTE_CHARS),
        quotable=Quotable(
            their_last=desk.views.evidence(their_last, views.QUOTE_CHARS) if their_last else None,
            our_last=desk.views.evidence(our_last, views.QUOTE_CHARS) if our_last else None,
        ),
        omitted={"messages": 0, "media": 0} | +omitted,
        prompt="",
    )
    return replace(context, prompt=_prompt(context, card, words))


def _stored(desk: Desk, row: Row) -> _Line:
    sender = desk.directory.senders[row.sender_id]
    shown = ContextLine(
        id=ids.public("msg", row.id),
        is_me=sender.is_me,
        sender=desk.views.veil(sender.row.name),
        timestamp=views.timestamp(row.written),
        text=desk.views.veil(row.text),
        truncated=False,
    )
    is_timed = row.time_basis in ("instant", "wall_clock") and row.precision != "day"
    return _Line(shown, row.at if is_timed else None, (sender.is_me, slips.key(row.text)))


def _given(desk: Desk, message: LiveMessage, at: int | None, name: str) -> _Line:
    shown = ContextLine(
        id=None,
        is_me=message.is_me,
        sender=desk.views.veil(name),
        timestamp=views.timestamp(at),
        text=desk.views.veil(message.text),
        truncated=False,
    )
    return _Line(shown, at, (message.is_me, slips.key(message.text)))


def _joined(stored: list[_Line], given: list[_Line]) -> list[ContextLine]:
    """What the caller read goes before or after the part that both have."""

    def times_fit(i: int, j: int) -> bool:
        old, new = stored[i].at, given[j].at
        return old is None or new is None or abs(old - new) <= _CLOCKS_MAY_DIFFER

    def convinces(run: alignment.Run) -> bool:
        # A lone 好的 is an old one only where the two lists meet.
        pairs = [(stored[i], given[j]) for i, j in run.pairs()]
        is_timed = any(old.at is not None and new.at is not None for old, new in pairs)
        is_telling = any(pairing.is_distinctive(new.shown.text) for _, new in pairs)
        i, j = run.pairs()[-1]
        meets = (i == len(stored) - 1 and j == run.length - 1) or (
            i == run.length - 1 and j == len(given) - 1 and len(given) > run.length
        )
        return run.length > 1 or is_timed or is_telling or meets

    runs = alignment.runs([one.key for one in stored], [one.key for one in given], times_fit)
    pairs = alignment.in_step(alignment.longest_first(filter(convinces, runs)))
    if not pairs:
        first = next((one.at for one in stored if one.at is not None), None)
        older = sum(one.at is not None and first is not None and one.at < first for one in given)
        return [one.shown for one in (*given[:older], *stored, *given[older:])]
    joined: list[_Line] = []
    i_from = j_from = 0
    for i, j in [*pairs, (len(stored), len(given))]:
        old, new = stored[i_from:i], given[j_from:j]
        joined += [*new, *old] if (i, j) == pairs[0] else [*old, *new]
        joined += stored[i : i + 1]
        i_from, j_from = i + 1, j + 1
    return [one.shown for one in joined]


def _cut(line: ContextLine, most: int) -> ContextLine:
    return replace(line, text=line.text[:most], truncated=len(line.text) > most)


def _prompt(context: ReplyContext, card: Card, words: dict[str, str]) -> str:
    def said(line: ContextLine) -> str:
        name = words["me"] if line.is_me else as_json(line.sender)
        return f"{name}: {as_json(line.text + '…' * line.truncated)}"

    left_out = context.omitted["messages"]
    sections = {
        "earlier": list(map(said, context.compressed)),
        "latest": list(map(said, context.messages)),
        "summary": [f"> {line}" for line in context.summary.text.splitlines()],
        "facts": [
            f"{fact.label}: {as_json(fact.display)} ({words[fact.reliability.level]})"
            for fact in card.facts.values()
        ],
        "notes": [as_json(note.quote) for note in context.notes],
    }
    opening = [words["notice"], *[words["left_out"].format(f"{left_out:,}")] * bool(left_out)]
    blocks = (f"## {words[key]}\n" + "\n".join(lines) for key, lines in sections.items() if lines)
    return "\n\n".join(["\n".join(opening), *blocks])
