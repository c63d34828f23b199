"""Sends an approved reply at most once.

The attempt is committed to the trail before the channel hears of it. Whoever finds an attempt there
does not make another, so neither a race nor a crash can send twice.
"""

from contextlib import suppress
from typing import Literal

from kith.api import _reply_books, _reply_forgetting, _reply_learning
from kith.api._home import Home
from kith.api._reply_books import File
from kith.api._reply_views import Desk
from kith.config import Settings
from kith.errors import BusyError, InvalidArgumentError, KithError
from kith.replies import candidates, channel, trail
from kith.replies.channel import Outcome, Parcel
from kith.store import replies
from kith.store.replies import RequestRow, Step
from kith.types import Sent

Channel = Literal["command", "webhook", "print", "none"]

_GRACE_SECONDS = 2
# An import may hold the lock for a while, and the outcome is worth waiting for.
_TRIES_TO_RECORD = 12
_MESSAGES = {
    "command": "Your command took the reply.",
    "webhook": "Your webhook took the reply.",
    "print": "Nothing was delivered, since no channel is set up: paste the reply yourself.",
    "none": "Marked as sent. Kith delivered nothing now.",
}


def send(home: Home, request_id: str, *, retry: bool, mark_sent: bool, file: File) -> Sent:
    warnings: list[str] = []
    with _reply_forgetting.reading(home) as now:
        desk = Desk(now, home.now())
        desk.find(request_id)
        if file is not None:
            _reply_books.whole(desk, file, [])  # A file that cannot be read stops it here.
    with home.writing(changes_my_words=False) as now:
        desk, settings = Desk(now, home.now()), now.settings
        request = desk.find(request_id)
        parcel = _parcel(desk, request, _approved(desk, request, retry=retry, mark_sent=mark_sent))
        way = "none" if mark_sent else _channel(settings)
        until = desk.at + (settings.send_timeout + _GRACE_SECONDS) * 1000
        step = {
            "none": Step(desk.at, "marked_sent"),
            "print": Step(desk.at, "printed"),
        }.get(way, Step(desk.at, "sending", detail=way, until=until))
        replies.append(now.db, request.id, step)
    if step.action == "sending":
        outcome = _hand_over(settings, parcel)
        step = Step(home.now(), outcome.action, detail=outcome.detail)
        if not _record(home, request.id, step):
            warnings.append("the store was busy, so this is not recorded; use --mark_sent")
        if outcome.action != "delivered":
            raise KithError(_trouble(request.id, step))
    learned = False
    try:
        learned = _learn(home, request, parcel.text, file)
    except KithError as error:
        warnings.append(f"the reply was not learned: {error}")
    return Sent(
        request_id=request.id,
        reply=parcel.text,
        contact=parcel.contact,
        sent_at=desk.written(step.at),
        delivered=step.action == "delivered",
        channel=way,
        receipt=step.detail,
        learned=learned,
        message=_MESSAGES[way],
        warnings=tuple(warnings),
    )


def refuse_if_out(desk: Desk, request: RequestRow) -> None:
    standing = trail.standing(request, desk.at)
    if standing.sent:
        how = "printed for pasting" if standing.state == "printed" else "sent"
        raise InvalidArgumentError(
            f"{request.id} was already {how} at {desk.written(standing.sent.at)}. "
            f"See `kith reply show --request_id {request.id}`, or generate a new reply"
        )
    if standing.state == "sending" and standing.attempt:
        raise InvalidArgumentError(
            f"{request.id} is being sent by another process, or was until that was stopped. "
            f"Look again after {desk.written(standing.attempt.until or 0)}"
        )


def _approved(desk: Desk, request: RequestRow, *, retry: bool, mark_sent: bool) -> str:
    refuse_if_out(desk, request)
    standing = trail.standing(request, desk.at)
    if standing.reply is None:
        why = "was rejected" if standing.audit else "has not been audited"
        raise InvalidArgumentError(
            f"{request.id} {why}, so it is not ready to send. "
            f"Decide with `kith reply audit --request_id {request.id} --decision D`"
        )
    if standing.attempt and not (retry or mark_sent):
        raise InvalidArgumentError(_trouble(request.id, standing.attempt))
    return standing.reply


def _trouble(request_id: str, attempt: Step) -> str:
    if attempt.action == "failed":
        return f"{request_id} was not sent: {attempt.detail}. To try again, add --retry"
    why = "Kith was stopped while sending" if attempt.action == "sending" else attempt.detail
    return (
        f"whether {request_id} went out is not known: {why}. Look in the chat, and then "
        "add --retry to send it again, or --mark_sent"
    )


def _channel(settings: Settings) -> Channel:
    if settings.send_command:
        channel.checked_command(settings.send_command)
        return "command"
    if settings.send_webhook:
        channel.checked_webhook(settings.send_webhook)
        return "webhook"
    return "print"


def _parcel(desk: Desk, request: RequestRow, text: str) -> Parcel:
    person = desk.addressees.person(request.to)
    handles = tuple(person.handles) if person else ()
    return Parcel(request.id, desk.name(request.to), desk.person_id(request.to), handles, text)


def _hand_over(settings: Settings, parcel: Parcel) -> Outcome:
    if settings.send_command:
        return channel.by_command(settings.send_command, parcel, settings.send_timeout)
    from kith.replies import webhook  # Slow to load.

    return webhook.post(settings.send_webhook, parcel, settings.send_timeout)


def _record(home: Home, request_id: str, step: Step) -> bool:
    for _ in range(_TRIES_TO_RECORD):
        with suppress(BusyError), home.database.writing() as db:
            if replies.exists(db, request_id):  # It may have been erased meanwhile.
                replies.append(db, request_id, step)
            return True
    return False


def _learn(home: Home, request: RequestRow, reply: str, file: File) -> bool:
    """A fallback is not the user's answer, and a line to a silent contact answers nothing."""
    fallbacks = (
        c.text for c in request.candidates.values() if c.document.get("source") == "fallback"
    )
    is_fallback = candidates.is_fallback(reply) or reply in fallbacks
    if is_fallback or request.purpose != "answer" or not request.input.strip():
        return False
    with _reply_books.editing(home, file, []) as (desk, book):
        pair = request.input, reply
        sample = _reply_learning.sample(desk, book, pair, "sent", request.said_at, request.to)
        is_new = replies.exists(desk.now.db, request.id) and not book.has(sample)
        if is_new:
            book.add(sample)
        return is_new
