"""Requests as the entries of reply_history.json, and back."""

from collections.abc import Callable
from datetime import tzinfo
from typing import Any, get_args

from kith.replies import times, trail
from kith.replies.book import OURS
from kith.store.replies import Addressee, CandidateRow, RequestRow, Step
from kith.types import ReplyAction

REJECTED = "已拒绝发送"
_IMPORT = "import"


def entry(request: RequestRow, contact: str, zone: tzinfo, now: int) -> dict[str, Any]:
    """What an imported entry had stays as it was written, unless it has changed since."""
    standing, kept = trail.standing(request, now), request.imported or {}
    found = kept | {
        "id": request.id,
        "timestamp": kept.get("timestamp") or times.written(request.at, zone),
        "contact": contact,
        "input_message": request.input,
        "candidates": [
            one.document | ({"said_at": times.written(one.said_at, zone)} if one.said_at else {})
            for one in request.candidates.values()
        ],
        "status": standing.status,
    }
    if standing.audit:
        result = dict(kept.get("audit_result") or {})
        if standing.audit.author != _IMPORT:
            result["timestamp"] = times.written(standing.audit.at, zone)
            result.pop("message", None)
            result |= {"message": REJECTED} if standing.state == "rejected" else {}
        result |= {
            "request_id": request.id,
            "decision": standing.decision,
            "selected_reply": standing.reply,
        }
        # So that no other tool sends what went, or may have gone.
        if not (standing.sent and result.get("sent_at")):
            result["ready_to_send"] = standing.is_ready
        if standing.sent and not result.get("sent_at"):
            result["sent_at"] = times.written(standing.sent.at, zone)
        found["audit_result"] = result
    if any(step.author != _IMPORT for step in request.trail):
        steps = [
            {"timestamp": times.written(step.at, zone), "action": step.action}
            | {"author": step.author, "text": step.text, "detail": step.detail}
            for step in request.trail
        ]
        found[OURS] = {
            "purpose": request.purpose,
            "said_at": times.written(request.said_at, zone),
            "state": standing.state,
            "trail": steps,
        }
    return found


def request(
    entry: dict[str, Any], addressee: Callable[[str], Addressee], zone: tzinfo, now: int
) -> RequestRow:
    """`entry` is valid. Where its status and its result disagree, the result holds."""
    at = times.instant(entry.get("timestamp"), zone) or now
    ours = entry[OURS] if isinstance(entry.get(OURS), dict) else {}
    found = RequestRow(
        id=entry["id"],
        at=at,
        said_at=times.instant(ours.get("said_at"), zone) or at,
        to=addressee(entry.get("contact") or "unknown"),
        input=entry.get("input_message") or "",
        purpose="reengage" if ours.get("purpose") == "reengage" else "answer",
        imported={key: None if key == "candidates" else entry[key] for key in entry if key != OURS},
        candidates={
            number: CandidateRow(one, said_at=times.instant(one.get("said_at"), zone))
            for number, one in enumerate(entry["candidates"], 1)
        },
        trail=[Step(at, "requested", _IMPORT), *_of_result(entry.get("audit_result"), at, zone)],
    )
    told = trail.standing(found, now)
    by_result, found.trail = found.trail, _of_trail(ours.get("trail"), zone)
    recorded = trail.standing(found, now)
    # Another tool may have gone on with the file, and left the trail behind.
    is_in_step = (told.decision, told.reply) == (recorded.decision, recorded.reply)
    if not (found.trail and is_in_step and bool(told.sent) == bool(recorded.sent)):
        found.trail = by_result
    return found


def _of_result(result: dict[str, Any] | None, asked_at: int, zone: tzinfo) -> list[Step]:
    if not result:
        return []
    at = times.instant(result.get("timestamp"), zone) or asked_at
    decision = result.get("decision")
    reply = None if decision == "reject" else result.get("selected_reply")
    has_decision = decision == "reject" or (decision in trail.DECISIONS and reply)
    steps = [Step(at, result["decision"], _IMPORT, reply)] if has_decision else []
    if result.get("sent_at"):
        steps.append(Step(times.instant(result["sent_at"], zone) or at, "marked_sent", _IMPORT))
    elif steps and reply and result.get("ready_to_send") is not True:
        steps.append(Step(at, "unknown", _IMPORT, detail="the file has it as not ready to send"))
    return steps


def _of_trail(steps: object, zone: tzinfo) -> list[Step]:
    found = []
    for one in steps if isinstance(steps, list) else ():
        at = times.instant(one.get("timestamp"), zone) if isinstance(one, dict) else None
        if at is None or one.get("action") not in get_args(ReplyAction):
            return []
        author, text, detail = (one.get(key) for key in ("author", "text", "detail"))
        if not all(isinstance(value, str | None) for value in (author, text, detail)):
            return []
        found.append(Step(at, one["action"], author or _IMPORT, text, detail))
    return found
