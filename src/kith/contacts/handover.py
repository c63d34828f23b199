"""The pack that a colleague needs to take a contact over."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile

from kith.contacts import cards, packs, summaries, talk, wording
from kith.contacts.desk import Desk
from kith.contacts.reading.utterance import Utterance
from kith.ledger.directory import PersonEntry
from kith.recall import latest
from kith.store.rows import Row
from kith.text import zones
from kith.text.markdown import inline
from kith.types import Evidence, Fact, Handover, OpenQuestions, Withdrawn

_VERSION = 1
_QUOTES = 10
_MOST_OPEN = 10
_MOST_NOTES = 50
_NOTE_CHARS = 2_000


def pack(desk: Desk, person: PersonEntry, made_by: str) -> Handover:
    def quoted(rows: list[Row]) -> tuple[Evidence, ...]:
        return tuple(desk.views.evidence(row, cards.QUOTE_CHARS) for row in rows)

    def worded() -> Iterator[Row]:
        return (
            row for row in talk.newest_first(desk, person) if talk.has_words(row.kind, row.text)
        )

    card = cards.card(desk, person)
    chats = {chat.id for chat in person.chats}
    waiting = latest.awaiting_my_answer(desk.db, desk.directory, person)
    unanswered = islice(takewhile(lambda row: talk.is_mine(desk, row), worded()), _MOST_OPEN)
    account = min(person.accounts.values(), key=lambda one: (not one.external_id, one.id))
    made = Handover(
        kith_handover=_VERSION,
        made_at=zones.iso(desk.now),
        made_by=made_by,
        person=card.person,
        platform=account.platform,
        account_id=account.external_id and desk.views.veil(account.external_id),
        card=card,
        summary=summaries.current(desk, person, card),
        verdicts=tuple(cards.verdicts(desk, person)),
        open_questions=OpenQuestions(
            theirs=quoted(
                [row for row in waiting if row.conversation_id in chats][:_MOST_OPEN][::-1]
            ),
            ours=quoted([row for row in unanswered if _asks(row.text)][::-1]),
            unknown=card.unknown,
        ),
        notes=talk.all_notes(desk, person, _MOST_NOTES, _NOTE_CHARS),
        quotes=quoted(list(islice(worded(), _QUOTES))[::-1]),
        markdown="",
    )
    return _with_markdown(desk, person, made)


def received(desk: Desk, person: PersonEntry) -> Handover | None:
    """The last pack that came from a colleague."""
    found = packs.received(desk.db, person)
    return _with_markdown(desk, person, found[-1]) if found else None


def _with_markdown(desk: Desk, person: PersonEntry, made: Handover) -> Handover:
    labels = {name: field.label for name, field in desk.schema.fields.items()}
    words = wording.in_language(talk.is_in_chinese(desk, person))
    return replace(made, markdown="\n".join(_markdown(made, labels, words)) + "\n")


def _asks(text: str) -> bool:
    utterance = Utterance(text)
    return any(map(utterance.is_question, utterance.clauses))


def _markdown(made: Handover, labels: dict[str, str], words: dict[str, str]) -> Iterator[str]:
    card, open_ = made.card, made.open_questions
    yield f"# {words['handover'].format(inline(made.person))}\n"
    yield words["made"].format(inline(made.made_by), inline(made.made_at[:10]))
    table = [f"| {words['columns'].replace('|', ' | ')} |", "|---|---|---|---|"]
    table += (_row(one, words) for one in card.facts.values())
    table += (_row(one, words) for one in card.withdrawn.values())
    unknown = ", ".join(inline(labels.get(name, name)) for name in open_.unknown)
    sections = {
        "facts": table if len(table) > 2 else [],
        "summary": [
            f"> {inline(line.removeprefix('- '))}  " for line in made.summary.text.splitlines()
        ],
        "verdicts": [
            f"- {inline(one.decided_at[:10])} **{words[one.verdict]}** ({inline(one.author)}) "
            + "; ".join([*map(inline, one.reasons), *map(_said, one.evidence)])
            for one in made.verdicts
        ],
        "open_questions": [
            *(f"- {words['awaiting_us']}: {_said(one)}" for one in open_.theirs),
            *(f"- {words['awaiting_them']}: {_said(one)}" for one in open_.ours),
            *[f"- {words['unknown']}: {unknown}"] * bool(unknown),
        ],
        "notes": [f"- {_said(one)}" for one in made.notes],
        "latest": [f"- {inline(one.sender)}: {_said(one)}" for one in made.quotes],
    }
    for key, lines in sections.items():
        if lines or key != "notes":
            yield f"\n## {words[key]}\n"
            yield from lines or [words["none"]]


def _row(one: Fact | Withdrawn, words: dict[str, str]) -> str:
    grounds = list(map(_said, one.evidence[:1]))
    value, level = f"({words['withdrawn']})", ""
    if isinstance(one, Fact):
        value = inline(one.display)
        trust = one.reliability
        level = f"{words[trust.level]} ({words[trust.basis]}, {words[trust.source]})"
        grounds += (
            f"{inline(cited.document)}: {inline(cited.quote)}" for cited in one.documents[:1]
        )
    for key, others in (("before", one.history), ("since", one.contrary)):
        if others:
            grounds.append(words[key].format(", ".join(inline(other.display) for other in others)))
    return f"| {inline(one.label)} | {value} | {level} | {' '.join(grounds)} |"


def _said(evidence: Evidence) -> str:
    day = f" ({inline(evidence.timestamp[:10])})" if evidence.timestamp else ""
    return f"「{inline(evidence.quote)}{'…' * evidence.truncated}」{day}"
