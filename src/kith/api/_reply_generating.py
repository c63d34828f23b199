"""Gathers the candidates for a reply, and stores the request."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from kith.api import _model_calls, _reply_books, _reply_forgetting, _reply_material
from kith.api._home import Home
from kith.api._reply_books import File
from kith.api._reply_views import Desk
from kith.claims.jobs import Job, Outcome
from kith.contacts import talk
from kith.errors import InvalidArgumentError, KithError, NotFoundError
from kith.ledger.directory import PersonEntry
from kith.ledger.pairing import is_distinctive
from kith.replies import candidates, drafting, trail
from kith.replies.book import GENERAL
from kith.replies.candidates import CONFIDENCE
from kith.replies.drafting import Objection
from kith.store import changes, replies
from kith.store.database import Transaction
from kith.store.replies import Addressee, CandidateRow, RequestRow, Step
from kith.style.audience import Audience
from kith.style.voice import Voice
from kith.text import slips
from kith.text.stamps import DAY

_MODEL_SECONDS = 30
# One question, and the plainer forms of it that some servers need.
_MODEL_CALLS = 4
_LATEST = 40


@dataclass(frozen=True, kw_only=True)
class Wish:
    contact: str
    #: None for the contact's last words.
    message: str | None
    reengage: bool
    drafts: Sequence[str]
    use_model: bool
    knowledge_base: File


@dataclass
class Gathered:
    request: RequestRow
    intent: str = GENERAL
    warnings: list[str] = field(default_factory=list)
    found: list[CandidateRow] = field(default_factory=list)


def generate(home: Home, wish: Wish) -> Gathered:
    with _reply_forgetting.reading(home) as now:
        desk, last_removal = Desk(now, home.now()), changes.last_removal(now.db)
        to, person, warnings = desk.contact(wish.contact)
        desk.refuse_erased(to)
        if wish.message is None and warnings and warnings[0].endswith("?"):
            raise NotFoundError(warnings[0])  # A near name: more likely a slip than a stranger.
        gathered = _without_a_model(home, desk, wish, to, person)
        gathered.warnings[:0] = warnings
        if wish.drafts:
            material = _reply_material.of(home, desk, gathered.request, person, wish.knowledge_base)
            gathered.found += (_given(home, material, one) for one in wish.drafts)
    # An agent that brings a draft is a model already.
    if wish.use_model and not wish.drafts:
        try:
            gathered.found += _from_the_model(home, wish, gathered)
        except KithError as error:
            gathered.warnings.append(f"the model gave no draft: {error}")
    request = gathered.request
    found = candidates.distinct(gathered.found) or candidates.fallbacks(request.input)
    request.candidates = dict(enumerate(_with_style(home, request.to, found), 1))
    with home.writing(changes_my_words=False) as now:
        if changes.last_removal(now.db) != last_removal:
            raise KithError("something was erased while the reply was drafted; ask again")
        Desk(now, request.at).refuse_erased(request.to)
        request.id = trail.new_id(now.db, request.at, desk.zone)
        replies.add(now.db, request)
    return gathered


def _without_a_model(
    home: Home, desk: Desk, wish: Wish, to: Addressee, person: PersonEntry | None
) -> Gathered:
    author = "agent" if home.is_for_agent else "user"
    request = RequestRow("", desk.at, desk.at, to, "", trail=[Step(desk.at, "requested", author)])
    gathered = Gathered(request)
    cards = desk.now.desk(home.schema(None), desk.at) if person else None
    theirs, ours = (
        talk.last_words(cards, person, mine=mine) if cards and person else None
        for mine in (False, True)
    )
    if wish.message is not None:
        request.input = wish.message
        latest = islice(talk.newest_first(cards, person), _LATEST) if cards and person else ()
        # An old 在吗 is another message than the one that is being answered.
        telling = (row for row in latest if row == theirs or is_distinctive(row.text))
        key = slips.key(request.input)
        if same := next((row for row in telling if slips.key(row.text) == key), None):
            request.message_ids = (same.id,)
            request.said_at = same.at if is_distinctive(same.text) else desk.at
    elif theirs:
        request.input, request.message_ids, request.said_at = theirs.text, (theirs.id,), theirs.at
        if ours and not wish.reengage and (ours.at, ours.seq) > (theirs.at, theirs.seq):
            gathered.warnings.append("you have written to them since this message")
    elif not (wish.reengage and ours):
        remedy = "import your chat first" if wish.reengage else "give the message with --input"
        raise InvalidArgumentError(f"Kith has no words of {desk.name(to)}; {remedy}")
    if wish.reengage and cards and person:
        request.purpose = "reengage"
        in_chinese = talk.is_in_chinese(cards, person)
        gathered.found = candidates.to_reengage(theirs, ours, in_chinese=in_chinese)
        if desk.at - max(row.at for row in (theirs, ours) if row) < DAY:
            gathered.warnings.append("your last message with them is less than a day old")
        return gathered
    book = _reply_books.for_contact(desk, to, wish.knowledge_base, gathered.warnings)
    gathered.intent = book.intent_of(request.input)
    gathered.found = candidates.from_book(book, request.input, gathered.intent)
    if person:
        past = candidates.past_interactions(desk.now.corpus, person, request.input)
        gathered.found += candidates.from_past(past, request.input)
    return gathered


def _given(home: Home, material: _reply_material.Material, draft: str) -> CandidateRow:
    """Its writer may have had a figure from the user, so that is only pointed out."""
    if refusal := material.judge.refusal(draft):
        raise InvalidArgumentError(f"the draft is refused: {refusal.why}. Nothing was stored")
    source, doubt = "agent" if home.is_for_agent else "draft", material.judge.doubt(draft)
    note = {"note": doubt.why} if doubt else {}
    found = candidates.made(draft.strip(), source, CONFIDENCE[source], material.rows, **note)
    return found._replace(said_at=None)


def _from_the_model(home: Home, wish: Wish, gathered: Gathered) -> list[CandidateRow]:
    endpoint = _model_calls.endpoint(home.settings(), most_seconds=_MODEL_SECONDS)
    if endpoint is None:
        return []
    request, tally = gathered.request, _model_calls.Tally()
    judged: list[str | Objection] = []

    def accept(db: Transaction, job: Job, content: Any) -> Outcome:
        judged.extend(material.judge.of_answer(content))
        refused = Counter(one.reason for one in judged if isinstance(one, Objection))
        return Outcome(accepted=len(judged) - refused.total(), refused=refused)

    with _model_calls.Asker(home, endpoint, _MODEL_CALLS, tally) as asker:
        with home.reading(for_agent=True) as now:
            desk = Desk(now, home.now())
            if desk.addressees.is_hidden(request.to):
                if not home.is_for_agent:
                    gathered.warnings.append(
                        "the model was not asked, as a chat with them is private"
                    )
                return []
            known = desk.addressees.person(request.to)
            person = now.directory.people[known.id] if known else None
            material = _reply_material.of(home, desk, request, person, wish.knowledge_base)
        task = drafting.TASK
        job = Job(id=task, task=task, conversation_id=0, subject="", question=material.question)
        if not asker.run([job], accept):
            raise KithError(tally.stopped_because or ", ".join(tally.failed).replace("_", " "))
    refusals = (one.why for one in judged if isinstance(one, Objection))
    gathered.warnings += (f"a draft of the model's was refused: {why}" for why in refusals)
    drafts = (one for one in judged if isinstance(one, str))
    return [candidates.made(one, "model", CONFIDENCE["model"], material.rows) for one in drafts]


def _with_style(home: Home, to: Addressee, found: list[CandidateRow]) -> list[CandidateRow]:
    with home.reading() as now:
        known = Desk(now, home.now()).addressees.person(to)
        person = now.directory.people.get(known.id) if known else None
        audience = Audience(tuple(now.corpus.everywhere), is_everyone=True)
        if person and person.chats:
            audience = Audience(tuple(person.chats), is_everyone=False, named=("to_person", "them"))
        scores: list[float | None] = [None] * len(found)
        if now.corpus.all_sides().mine.messages:
            checks = Voice(now.corpus).check((one.text for one in found), audience)
            scores = [one.score for one in checks]
    return [
        one._replace(document=one.document | {"style_score": score})
        for one, score in zip(found, scores, strict=True)
    ]
