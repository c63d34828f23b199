"""`kith.replies`: drafts of replies, the user's decision on them, and sending."""

import os
from collections.abc import Sequence
from datetime import date
from typing import get_args

from kith.api import _outside, _reply_forgetting, _reply_sending
from kith.api._arguments import checked_limit, checked_text
from kith.api._home import Home
from kith.api._reply_books import File
from kith.api._reply_views import TEXT_CHARS, Desk, for_the_user
from kith.errors import InvalidArgumentError
from kith.replies import history, trail
from kith.store import replies
from kith.store.replies import RequestRow, Step
from kith.types import (
    AuditRequest,
    AuditResult,
    Due,
    Filed,
    Generated,
    ReplyRequest,
    ReplyRequests,
    ReplyState,
    Sent,
)

_MOST_DRAFTS = 3


class Replies:
    """An agent can ask for a reply and see what became of it. Only the user decides and sends."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def generate(
        self,
        contact: str,
        message: str | None = None,
        *,
        reengage: bool = False,
        drafts: str | Sequence[str] = (),
        use_model: bool = True,
        knowledge_base: File = None,
    ) -> Generated:
        """Stores a request with candidates that answer `message`, by default their last words.

        `contact` may be someone whom Kith does not know. `reengage` drafts for a silent one.
        `drafts` are the caller's own candidates, and `knowledge_base` a further kb_data.json.
        """
        from kith.api import _reply_generating

        drafts = [drafts] if isinstance(drafts, str) else drafts
        if reengage and message is not None:
            raise InvalidArgumentError("a silent contact has no message to answer; drop --input")
        if len(drafts) > _MOST_DRAFTS:
            raise InvalidArgumentError(f"give at most {_MOST_DRAFTS} drafts")
        if knowledge_base is not None:
            for_the_user(self._home, "have a file opened")
        wish = _reply_generating.Wish(
            contact=contact,
            message=None if message is None else checked_text(message, "message", TEXT_CHARS),
            reengage=reengage,
            drafts=[checked_text(one, "draft", TEXT_CHARS) for one in drafts],
            use_model=use_model,
            knowledge_base=knowledge_base,
        )
        gathered = _reply_generating.generate(self._home, wish)
        with self._home.reading() as now:
            request = Desk(now, self._home.now()).request(gathered.request)
        return Generated(
            timestamp=request.timestamp,
            contact=request.contact,
            person_id=request.person_id,
            input_message=request.input_message,
            intent=gathered.intent,
            candidates=request.candidates,
            candidate_count=len(request.candidates),
            best_candidate=request.best_candidate or 1,
            audit_request=AuditRequest(id=request.id, status=request.status),
            audit_instructions=f"The user decides: kith reply audit --request_id {request.id} "
            "--decision approve|modify|reject [--candidate N] [--modified_text TEXT]",
            send_instructions=f"After approval: kith reply send --request_id {request.id}",
            warnings=tuple(map(now.views.veil, gathered.warnings)),
        )

    def audit(
        self,
        request_id: str,
        decision: str,
        *,
        modified_text: str | None = None,
        candidate: int | None = None,
    ) -> AuditResult:
        """Records approve, modify or reject. A later decision replaces it until it is sent."""
        for_the_user(self._home, "decide on a reply")
        self.get(request_id)
        with self._home.writing(changes_my_words=False) as now:
            desk = Desk(now, self._home.now())
            request = desk.find(request_id)
            step = _decided(request, decision, modified_text, candidate, desk.at)
            _reply_sending.refuse_if_out(desk, request)
            replies.append(now.db, request.id, step)
            request.trail.append(step)
            result = desk.audit_result(request)
        assert result is not None
        return result

    def send(
        self,
        request_id: str,
        *,
        retry: bool = False,
        mark_sent: bool = False,
        knowledge_base: File = None,
    ) -> Sent:
        """Hands an approved reply to the channel, and learns it as a sample for this contact.

        After a failure or an unknown outcome it takes `retry`. `mark_sent` records that the reply
        went out, and sends nothing.
        """
        for_the_user(self._home, "send a reply")
        if retry and mark_sent:
            raise InvalidArgumentError("give --retry or --mark_sent, not both")
        return _reply_sending.send(
            self._home, request_id, retry=retry, mark_sent=mark_sent, file=knowledge_base
        )

    def get(self, request_id: str) -> ReplyRequest:
        with _reply_forgetting.reading(self._home) as now:
            desk = Desk(now, self._home.now())
            return desk.request(desk.find(request_id))

    def list(
        self, *, contact: str | None = None, state: str | None = None, limit: int = 20
    ) -> ReplyRequests:
        checked_limit(limit)
        if state is not None and state not in get_args(ReplyState):
            states = ", ".join(get_args(ReplyState))
            raise InvalidArgumentError(f"there is no state '{state}'. States: {states}")
        with _reply_forgetting.reading(self._home) as now:
            desk = Desk(now, self._home.now())
            to = None if contact is None else desk.contact(contact)[0]
            found = [
                one
                for one in reversed(desk.requests())
                if (to is None or desk.addressees.are_same(one.to, to))
                and state in (None, trail.standing(one, desk.at).state)
            ]
            return ReplyRequests(total=len(found), requests=tuple(map(desk.request, found[:limit])))

    def due(
        self, *, on: date | str | None = None, schema: str | None = None, limit: int = 20
    ) -> Due:
        """Whom to answer or chase today, or as things stood at the end of the day `on`."""
        from kith.api import _due

        return _due.of(self._home, on, schema, checked_limit(limit))

    def import_file(self, path: str | os.PathLike[str]) -> Filed:
        """Adds the requests of a reply_history.json. One that is here keeps its own trail."""
        from kith.api import _reply_files

        for_the_user(self._home, "import decisions")
        return _reply_files.import_history(self._home, path)

    def export(self, destination: _outside.Destination, *, overwrite: bool = False) -> Filed:
        """Writes reply_history.json."""
        from kith.api import _reply_files

        for_the_user(self._home, "export the requests")
        with _reply_forgetting.reading(self._home) as now:
            desk = Desk(now, self._home.now())
            entries = [
                history.entry(r, desk.name(r.to), desk.zone, desk.at) for r in desk.requests()
            ]
        content = _reply_files.encoded(entries)
        path = _outside.write(self._home, destination, lambda out: out.write(content), overwrite)
        message = f"Wrote {len(entries):,} request(s) to {path or 'the stream'}."
        return Filed(action="export", message=message, count=len(entries))


def _decided(
    request: RequestRow, typed: str, text: str | None, number: int | None, at: int
) -> Step:
    decision = next((one for one in trail.DECISIONS if one == typed.strip().casefold()), None)
    if decision is None:
        raise InvalidArgumentError(f"the decision '{typed}' is none of approve, modify and reject")
    # Ignoring either would send words other than those that the user means.
    if text and decision != "modify":
        raise InvalidArgumentError("--modified_text goes with --decision modify")
    if number is not None and decision != "approve":
        raise InvalidArgumentError("--candidate goes with --decision approve")
    if decision == "reject":
        return Step(at, decision)
    if decision == "modify":
        if text is None:
            raise InvalidArgumentError("modify needs the reply, as --modified_text")
        return Step(at, decision, text=checked_text(text, "modified text", TEXT_CHARS))
    if number is None:
        number = trail.best_candidate(request)
    if number is None or number not in request.candidates:
        numbers = ", ".join(map(str, request.candidates))
        have = f"only the candidates {numbers}" if numbers else "no candidate; use modify"
        raise InvalidArgumentError(f"{request.id} has {have}")
    chosen = checked_text(request.candidates[number].text, "candidate", TEXT_CHARS)
    return Step(at, decision, text=chosen, detail=f"candidate {number}")
