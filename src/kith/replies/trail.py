"""What has become of a request: a pure function of its trail and the time."""

from datetime import datetime, timedelta, tzinfo
from typing import NamedTuple, cast

from kith.replies import times
from kith.store import replies
from kith.store.database import Transaction
from kith.store.replies import RequestRow, Step
from kith.types import ReplyDecision, ReplyState

DECISIONS: tuple[ReplyDecision, ...] = ("approve", "modify", "reject")
_GONE_OUT = ("delivered", "printed", "marked_sent")
_ID = "req_%Y%m%d%H%M%S"


class Standing(NamedTuple):
    state: ReplyState
    #: The last decision.
    audit: Step | None
    #: The step by which it went out.
    sent: Step | None
    #: The last attempt to send, or its outcome.
    attempt: Step | None

    @property
    def decision(self) -> ReplyDecision | None:
        return cast(ReplyDecision, self.audit.action) if self.audit else None

    @property
    def reply(self) -> str | None:
        return self.audit.text if self.audit else None

    @property
    def status(self) -> str:
        return f"audited_{self.decision}" if self.decision else "pending_audit"

    @property
    def is_ready(self) -> bool:
        return self.state in ("approved", "failed")


def standing(request: RequestRow, now: int) -> Standing:
    audit = sent = attempt = None
    for step in request.trail:
        if step.action in DECISIONS:
            audit = step
            # A new decision answers a failure. It does not make an unknown outcome known.
            attempt = None if attempt and attempt.action == "failed" else attempt
        elif step.action in _GONE_OUT:
            sent = sent or step
        elif step.action != "requested":
            attempt = step
    state: ReplyState
    if sent:
        state = cast(ReplyState, sent.action)
    elif audit is None:
        state = "pending"
    elif audit.text is None:
        state = "rejected"
    elif attempt is None:
        state = "approved"
    elif attempt.action == "sending":
        state = "sending" if now < (attempt.until or 0) else "unknown"
    else:
        state = cast(ReplyState, attempt.action)
    return Standing(state, audit, sent, attempt)


def best_candidate(request: RequestRow) -> int | None:
    """The most confident, and of equals the first."""
    return max(request.candidates, key=lambda n: request.candidates[n].confidence, default=None)


def new_id(db: Transaction, now: int, zone: tzinfo) -> str:
    """Of this second, or of the first later one that was never given out."""
    moment, last = times.local(now, zone), replies.last_id(db)
    if last:
        moment = max(moment, datetime.strptime(last, _ID) + timedelta(seconds=1))
    key = free_id(db, moment)
    replies.note_last_id(db, key)
    return key


def free_id(db: Transaction, moment: datetime) -> str:
    while replies.exists(db, moment.strftime(_ID)):
        moment += timedelta(seconds=1)
    return moment.strftime(_ID)
