"""What a model is shown in order to draft a reply, and what any draft is judged by."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from kith.api import _reply_books
from kith.api._home import Home
from kith.api._reply_books import File
from kith.api._reply_views import Desk
from kith.contacts import context, talk
from kith.ledger import ids
from kith.ledger.directory import PersonEntry
from kith.models.endpoint import Question
from kith.replies import candidates, drafting
from kith.replies.drafting import Judge
from kith.replies.figures import Known
from kith.replies.quoting import Quotable
from kith.store import messages
from kith.store.replies import RequestRow
from kith.store.rows import Row
from kith.types import ReplyContext

_EXAMPLES = 3
_FEWEST_FOR_A_VOICE = 20
_SEARCHED_FOR_QUOTES = 20_000


@dataclass(frozen=True)
class Material:
    question: Question
    judge: Judge
    #: The messages that the question shows.
    rows: list[Row]


def of(
    home: Home, desk: Desk, request: RequestRow, person: PersonEntry | None, file: File
) -> Material:
    now, veil = desk.now, desk.veil
    cards = now.desk(home.schema(None), desk.at)
    talked = context.assemble(cards, person, ()) if person else None
    usual = now.corpus.sides(person.chats).mine if person else None
    usual = (
        usual if usual and usual.messages >= _FEWEST_FOR_A_VOICE else now.corpus.all_sides().mine
    )
    sections = {"How the user writes": drafting.voice(usual)}
    book = _reply_books.for_contact(desk, request.to, file, [])
    texts = [*map(veil, (request.input, *book.stock())), *(_texts(talked) if talked else ())]
    rows = messages.by_id(now.db, _message_ids(talked)) if talked else []
    if request.purpose == "reengage" and person and talked:
        last = {"Them": talked.quotable.their_last, "The user": talked.quotable.our_last}
        lines = {who: one.quote for who, one in last.items() if one}
        sections["Quotable"] = [f"{who}: {drafting.quoted(line)}" for who, line in lines.items()]
        facts = talked.facts.items()
        sections["Known, not to be quoted"] = [
            f"{k}: {drafting.quoted(f.display)}" for k, f in facts
        ]
        said = islice(talk.newest_first(cards, person), _SEARCHED_FOR_QUOTES)
        earlier = [(veil(row.text), talk.is_mine(cards, row)) for row in said]
        earlier += ((note.quote, False) for note in talked.notes)
        judge = Judge(Known(texts), Quotable(list(lines.values()), earlier))
        return Material(drafting.question("reengage", sections), judge, rows)
    past = candidates.past_interactions(now.corpus, person, request.input) if person else []
    answered = [(veil(one.incoming_text), veil(one.reply_text)) for one in past[:_EXAMPLES]]
    samples = [one for one, _ in book.similar(request.input)[:_EXAMPLES]]
    intent = book.intent_of(request.input)
    stock = [*book.responses(intent), *book.contents(intent)][:_EXAMPLES]
    sections |= {
        "How the user answered them before": drafting.pairs(answered),
        "Knowledge base": drafting.pairs((veil(one.input), veil(one.output)) for one in samples),
        "Stock replies": [drafting.quoted(veil(one)) for one in stock],
        "Message to answer": [drafting.quoted(veil(request.input))],
    }
    rows += (row for one in past[:_EXAMPLES] for row in (*one.incoming, *one.replies))
    judge = Judge(Known([*texts, *(text for pair in answered for text in pair)]), None)
    return Material(
        drafting.question("answer", sections, talked.prompt if talked else ""), judge, rows
    )


def _texts(talked: ReplyContext) -> Iterator[str]:
    """Without the prompt's own words, whose counts and dates are no ground for a figure."""
    yield from (line.text for line in (*talked.compressed, *talked.messages))
    yield from (fact.display for fact in talked.facts.values())
    yield from (one.quote for fact in talked.facts.values() for one in fact.evidence)
    yield from (note.quote for note in talked.notes)
    yield talked.summary.text


def _message_ids(talked: ReplyContext) -> Iterator[int]:
    cited = [*talked.notes, *(one for fact in talked.facts.values() for one in fact.evidence)]
    keys = [line.id for line in (*talked.compressed, *talked.messages)]
    keys += (*talked.summary.message_ids, *(one.message_id for one in cited))
    return filter(None, (ids.key_of("msg", key) for key in keys if key))
