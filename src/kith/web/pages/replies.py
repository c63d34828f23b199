"""The queue of replies: drafting, the user's decision, and sending."""

from typing import Annotated, Literal
from weakref import WeakKeyDictionary

from fastapi import Form, Query
from starlette.responses import Response

from kith.api.kith import Kith
from kith.errors import InvalidArgumentError
from kith.types import ReplyState
from kith.web.pages import tasks
from kith.web.pages.page import CurrentPage
from kith.web.pages.refusing import router

routes = router()

_ROWS = 30
_MOST = 1_000
_WAITING: tuple[ReplyState, ...] = ("pending", "approved", "sending", "failed", "unknown")
Text = Annotated[str, Form()]

# A request does not store its warnings, so those of the latest are kept for its page.
_warnings: WeakKeyDictionary[Kith, dict[str, tuple[str, ...]]] = WeakKeyDictionary()


@routes.get("/replies")
def queue(
    page: CurrentPage,
    show: Literal["waiting", "all"] = "waiting",
    start: Annotated[int, Query(ge=0, le=_MOST - _ROWS)] = 0,
    to: str = "",
) -> Response:
    states = _WAITING if show == "waiting" else (None,)
    lists = [page.kith.replies.list(state=state, limit=start + _ROWS) for state in states]
    requests = [one for some in lists for one in some.requests]
    requests.sort(key=lambda one: one.timestamp, reverse=True)
    return page.render(
        "replies",
        requests=requests[start : start + _ROWS],
        total=sum(one.total for one in lists),
        show=show,
        to=page.kith.people.get(to).name if to else "",
        start=start,
        size=_ROWS,
    )


@routes.post("/replies")
def draft(
    page: CurrentPage,
    contact: Text,
    message: Text = "",
    reengage: Annotated[bool, Form()] = False,
) -> Response:
    kith = page.kith

    def work(task: tasks.Task) -> str:
        made = kith.replies.generate(contact, _typed(message), reengage=reengage)
        _warnings[kith] = {made.audit_request.id: made.warnings}
        return f"/replies/{made.audit_request.id}"

    return tasks.start(page, page.say("replies.drafting"), "/replies", work)


@routes.get("/replies/{request_id}")
def one(page: CurrentPage, request_id: str) -> Response:
    request, settings = page.kith.replies.get(request_id), page.kith.config.get()
    return page.render(
        "reply",
        request=request,
        warnings=_warnings.get(page.kith, {}).get(request.id, ()),
        has_channel=bool(settings.send_command or settings.send_webhook),
    )


@routes.post("/replies/{request_id}/decision")
def decide(
    page: CurrentPage,
    request_id: str,
    decision: Annotated[Literal["approve", "reject"], Form()],
    text: Text = "",
    candidate: Annotated[int | None, Form()] = None,
) -> Response:
    """What is approved is the text in the box: the candidate, unless it was changed."""
    replies = page.kith.replies
    request, typed = replies.get(request_id), _typed(text)
    if decision == "reject":
        replies.audit(request.id, "reject")
        return page.go("/replies", "replies.done_rejected")
    if any(one.number == candidate and _typed(one.text) == typed for one in request.candidates):
        replies.audit(request.id, "approve", candidate=candidate)
    else:
        replies.audit(request.id, "modify", modified_text=typed or "")
    return page.go(f"/replies/{request.id}")


@routes.post("/replies/{request_id}/send")
def send(
    page: CurrentPage,
    request_id: str,
    how: Annotated[Literal["send", "retry", "mark_sent"], Form()],
    steps: Annotated[int | None, Form()] = None,
) -> Response:
    """`steps` is the length of the trail that the page showed: another tab may have moved on."""
    if steps not in (None, len(page.kith.replies.get(request_id).trail)):
        raise InvalidArgumentError(page.say("replies.changed_since"))
    sent = page.kith.replies.send(request_id, retry=how == "retry", mark_sent=how == "mark_sent")
    return page.go(f"/replies/{sent.request_id}")


def _typed(text: str) -> str | None:
    """A browser sends each line break as two characters."""
    return text.replace("\r\n", "\n").strip() or None
