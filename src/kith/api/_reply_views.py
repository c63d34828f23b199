"""Finds whom a reply is for, and shows requests and samples as the public types."""

from functools import cached_property

from kith import config
from kith.api._arguments import checked_text
from kith.api._home import Home
from kith.api._snapshot import Snapshot
from kith.errors import InvalidArgumentError, NotFoundError
from kith.ledger import ids, lookup
from kith.ledger.directory import PersonEntry
from kith.replies import addressees, history, times, trail
from kith.replies.addressees import Addressees
from kith.replies.book import GENERAL
from kith.replies.erased_words import Tombstones
from kith.store import knowledge, messages, replies
from kith.store.knowledge import SampleRow
from kith.store.replies import Addressee, CandidateRow, RequestRow
from kith.text.names import clean_name
from kith.types import AuditResult, Candidate, ReplyRequest, Sample, TrailStep

TEXT_CHARS = 20_000
SAMPLE = "sample_"
_NAME_CHARS = 200
_QUOTE_CHARS = 300
_STATES = {
    "approved": "Approved. Nothing goes out until `kith reply send --request_id {}`.",
    "failed": "Sending failed. `kith reply send --request_id {} --retry` tries again.",
    "sending": "It is being sent.",
    "unknown": "Whether it went out is not known. Look in the chat, and then use "
    "`kith reply send --request_id {}` with --retry or --mark_sent.",
    "delivered": "The channel took it.",
    "printed": "It was printed for pasting.",
    "marked_sent": "It is marked as sent.",
    "rejected": history.REJECTED,
}


def for_the_user(home: Home, act: str) -> None:
    if home.is_for_agent:
        raise InvalidArgumentError(f"only the user can {act}, at their own terminal")


class Desk:
    """The requests and samples of one snapshot, as far as its reader may see them."""

    def __init__(self, now: Snapshot, at: int) -> None:
        self.now, self.at, self.veil = now, at, now.views.veil
        self.zone = config.zone(now.settings.timezone)
        self.addressees = Addressees(now.db, now.directory)

    @cached_property
    def tombstones(self) -> Tombstones:
        return Tombstones(self.now.db)

    def written(self, at: int) -> str:
        return times.written(at, self.zone)

    def contact(self, name: str) -> tuple[Addressee, PersonEntry | None, list[str]]:
        """With a warning for someone whom Kith does not know, since it may be a slip."""
        name = clean_name(checked_text(name, "contact's name", _NAME_CHARS))
        try:
            person = lookup.person(self.now.directory, name)
        except NotFoundError as error:
            if ids.key_of("person", name) or not name or "\0" in name:
                raise
            hint = str(error).rpartition("'. ")[2]
            near = f". {hint}" if hint.startswith("Did you mean") else ""
            return Addressee(name), None, [self.veil(f"Kith has no chat with {name}{near}")]
        if person.is_me:
            raise InvalidArgumentError(f"{person.name} is you, and no contact")
        return addressees.of(person), person, []

    def refuse_erased(self, to: Addressee | None) -> None:
        if to and self.tombstones.of_person(to):
            raise InvalidArgumentError(
                f"{to.name} was erased, so nothing of theirs is kept; see `kith erase --lift`"
            )

    def may_use(self, sample: SampleRow, to: Addressee | None) -> bool:
        """Whether it may be proposed to them."""
        is_theirs = bool(to and sample.to and self.addressees.are_same(sample.to, to))
        return (sample.shared or is_theirs) and not self.addressees.is_hidden(sample.to)

    def requests(self) -> list[RequestRow]:
        """Oldest first."""
        return list(filter(self._is_shown, replies.oldest_first(self.now.db)))

    def find(self, request_id: str) -> RequestRow:
        key = checked_text(request_id, "request's id", _NAME_CHARS).strip()
        found = replies.with_id(self.now.db, key)
        if found is None or not self._is_shown(found):
            raise NotFoundError(f"there is no request '{key}'. See `kith reply list`")
        return found

    def _is_shown(self, one: RequestRow) -> bool:
        if not self.now.directory.is_partial:
            return True
        db, drawn_on = self.now.db, one.candidates.values()
        samples = knowledge.with_ids(db, (c.sample_id for c in drawn_on if c.sample_id))
        rows = messages.by_id(db, (key for c in drawn_on for key in c.message_ids))
        return not any(map(self.addressees.is_hidden, [one.to, *(s.to for s in samples)])) and all(
            row.sender_id in self.now.directory.senders for row in rows
        )

    def person_id(self, to: Addressee) -> str | None:
        person = self.addressees.person(to)
        is_shown = person and person.id in self.now.directory.people
        return ids.public("person", person.id) if person and is_shown else None

    def name(self, to: Addressee) -> str:
        return self.veil(self.addressees.name(to) if self.person_id(to) else to.name)

    def request(self, one: RequestRow) -> ReplyRequest:
        standing = trail.standing(one, self.at)
        steps = (
            TrailStep(
                timestamp=self.written(step.at),
                action=step.action,
                author=step.author,
                text=step.text and self.veil(step.text),
                detail=step.detail and self.veil(step.detail),
            )
            for step in one.trail
        )
        return ReplyRequest(
            id=one.id,
            timestamp=self.written(one.at),
            contact=self.name(one.to),
            person_id=self.person_id(one.to),
            input_message=self.veil(one.input),
            purpose=one.purpose,
            candidates=tuple(self._candidate(*pair) for pair in one.candidates.items()),
            best_candidate=trail.best_candidate(one),
            status=standing.status,
            state=standing.state,
            audit_result=self.audit_result(one),
            trail=tuple(steps),
        )

    def audit_result(self, one: RequestRow) -> AuditResult | None:
        standing = trail.standing(one, self.at)
        if not (standing.audit and standing.decision):
            return None
        return AuditResult(
            request_id=one.id,
            decision=standing.decision,
            selected_reply=standing.reply and self.veil(standing.reply),
            ready_to_send=standing.is_ready,
            timestamp=self.written(standing.audit.at),
            sent_at=self.written(standing.sent.at) if standing.sent else None,
            message=_STATES[standing.state].format(one.id),
        )

    def _candidate(self, number: int, one: CandidateRow) -> Candidate:
        found, source = one.document, str(one.document.get("source") or "unknown")
        is_quoting = source in ("past_reply", "reengage")
        rows = messages.by_id(self.now.db, one.message_ids) if is_quoting else []
        score, note = found.get("style_score"), found.get("note")
        return Candidate(
            number=number,
            text=self.veil(one.text),
            source=source,
            type=str(found.get("type") or source),
            origin=str(found.get("origin") or source),
            confidence=one.confidence,
            style_score=score if isinstance(score, int | float) else None,
            evidence=tuple(self.now.views.evidence(row, _QUOTE_CHARS) for row in rows),
            note=self.veil(note) if isinstance(note, str) else None,
        )

    def sample(self, one: SampleRow) -> Sample:
        found = one.document
        return Sample(
            id=f"{SAMPLE}{one.id}" if one.id else None,
            input=self.veil(one.input),
            output=self.veil(one.output),
            intent=str(found.get("intent") or GENERAL),
            tags=tuple(self.veil(str(tag)) for tag in found.get("tags") or ()),
            added_at=found.get("added_at"),
            origin=one.origin,
            contact=self.name(one.to) if one.to else None,
            shared=one.shared,
        )
