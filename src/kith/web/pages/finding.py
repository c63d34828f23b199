"""Search, recall, and the conversations that they lead to."""

from typing import Annotated, Literal

from fastapi import Form, Query
from starlette.responses import Response

from kith.types import Excerpt
from kith.web.pages.page import CurrentPage, Page
from kith.web.pages.refusing import SLIPS, router
from kith.web.pages.waiting import patiently

routes = router()

_RESULTS = 20
_CONVERSATIONS = 50
_NEIGHBOURS = 30


@routes.get("/search")
def search(
    page: CurrentPage,
    q: str = "",
    mode: Literal["recall", "words"] = "recall",
    author: Literal["anyone", "me", "them"] = "anyone",
    person: str = "",
    conversation: str = "",
    since: str = "",
    until: str = "",
    start: Annotated[int, Query(ge=0, le=900)] = 0,
) -> Response:
    kith = page.kith
    filters = {"person": person, "conversation": conversation, "since": since, "until": until}

    def find() -> object:
        who, where, first, last = (one.strip() or None for one in filters.values())
        if mode == "recall":
            return kith.recall(q, person=who, conversation=where, since=first, until=last)
        return kith.search(
            q,
            author=author,
            person=who,
            conversation=where,
            since=first,
            until=last,
            limit=start + _RESULTS,
        )

    within = kith.conversations.get(conversation).title if conversation else None
    try:
        found, problem = patiently(kith, page.here(), find) if q.strip() else None, None
    except SLIPS as error:
        found, problem = None, page.worded(error)
    return page.render(
        "search",
        status=422 if problem else 200,
        found=found,
        problem=problem,
        q=q,
        mode=mode,
        author=author,
        filters=filters,
        within=within,
        start=start,
        size=_RESULTS,
    )


@routes.get("/conversations")
def conversations(
    page: CurrentPage, name: str = "", start: Annotated[int, Query(ge=0)] = 0
) -> Response:
    found = page.kith.conversations.list(name=name.strip() or None)
    found.sort(key=lambda one: one.last_message_at or "", reverse=True)
    return page.render("conversations", found=found, name=name, start=start, size=_CONVERSATIONS)


@routes.get("/conversations/{conversation}")
def latest(page: CurrentPage, conversation: str) -> Response:
    last = page.kith.messages.last(conversation).id
    return page.go(f"/messages/{last}?cited=no#{last}")


@routes.post("/conversations/{conversation}/private")
def set_private(page: CurrentPage, conversation: str, private: Annotated[bool, Form()]) -> Response:
    changed = page.kith.conversations.set_private(conversation, private)
    last = page.kith.messages.last(changed.id).id
    return page.go(f"/messages/{last}?cited=no", "people.done_saved")


@routes.get("/messages/{message}")
def around(page: CurrentPage, message: str, cited: bool = True) -> Response:
    centre = page.kith.messages.get(message)
    passage = page.kith.messages.around(message, before=_NEIGHBOURS, after=_NEIGHBOURS)
    return page.render(
        "conversation",
        passage=passage,
        texts=[_whole_text(page, one) for one in passage.messages],
        chat=page.kith.conversations.get(centre.conversation_id),
        cited=centre if cited else None,
    )


def _whole_text(page: Page, excerpt: Excerpt) -> str:
    if excerpt.historical_quote and not excerpt.truncated:
        return excerpt.historical_quote
    message = page.kith.messages.get(excerpt.id)
    return message.text or ", ".join(message.attachments)
