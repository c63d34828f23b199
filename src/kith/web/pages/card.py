"""One person: what is known, the words that it rests on, and what the user rules."""

from typing import Annotated, Literal

import msgspec
from fastapi import Form
from starlette.responses import Response

from kith.errors import NotFoundError
from kith.types import Handover
from kith.web.pages.downloads import download
from kith.web.pages.page import CurrentPage, Page
from kith.web.pages.refusing import router
from kith.web.pages.waiting import patiently

routes = router()

_BRIEF_CHARS = 20_000
_CANDIDATES = 30
Text = Annotated[str, Form()]


@routes.get("/people/{person}")
def card(page: CurrentPage, person: str) -> Response:
    kith = page.kith
    found = kith.people.get(person)
    if found.is_me:
        return page.go("/brain")
    facts, brief = patiently(
        kith,
        ("card", found.id),
        lambda: (kith.contacts.card(found.id), kith.brief(found.id, budget=_BRIEF_CHARS)),
    )
    received = _received(page, found.id)
    handed = received.card.facts.values() if received else ()
    return page.render(
        "card",
        person=found,
        card=facts,
        brief=brief,
        received=received,
        # A citation does not say whether its time is an instant or a clock's, but its pack does.
        time_bases={one.timestamp: one.time_basis for fact in handed for one in fact.evidence},
        schema=kith.contacts.describe(),
        verdicts=kith.contacts.verdicts(found.id).verdicts,
    )


@routes.post("/people/{person}/facts")
def correct(
    page: CurrentPage,
    person: str,
    field: Text,
    decision: Annotated[Literal["set", "unset", "lift"], Form()] = "set",
    value: Text = "",
) -> Response:
    contacts = page.kith.contacts
    if decision == "set":
        changed = contacts.set(person, field, value)
    else:
        changed = (contacts.unset if decision == "unset" else contacts.lift)(person, field)
    return _back(page, changed.person_id)


@routes.post("/people/{person}/verdict")
def judge(
    page: CurrentPage,
    person: str,
    verdict: Text,
    reason: Text = "",
    today: Annotated[str, Form(pattern=r"^(/(\?\S*)?)?$")] = "",
) -> Response:
    """`today` is the address of the list of who is due, where the verdict was given there."""
    reasons = [reason] if reason.strip() else []
    judged = page.kith.contacts.judge(person, verdict, reasons=reasons)
    return page.go(today, "people.done_saved") if today else _back(page, judged.person_id)


@routes.post("/people/{person}/notes")
def note(page: CurrentPage, person: str, text: Text) -> Response:
    page.kith.messages.add_note(person, text)
    return _back(page, page.kith.people.get(person).id)


@routes.post("/people/{person}/name")
def rename(page: CurrentPage, person: str, name: Text) -> Response:
    return _back(page, page.kith.people.rename(person, name).id)


@routes.post("/people/{person}/private")
def set_private(page: CurrentPage, person: str, private: Annotated[bool, Form()]) -> Response:
    return _back(page, page.kith.people.set_private(person, private).id)


@routes.get("/people/{person}/merge")
def candidates(page: CurrentPage, person: str, name: str = "") -> Response:
    found = page.kith.people.get(person)
    named = page.kith.people.list(name=name.strip() or None)
    others = [one for one in named if one.id != found.id and not one.is_me]
    return page.render(
        "merge", person=found, name=name, others=others[:_CANDIDATES], total=len(others)
    )


@routes.post("/people/{person}/merge")
def merge(page: CurrentPage, person: str, other: Text) -> Response:
    return page.go(f"/people/{page.kith.people.merge(person, other).id}", "people.done_merged")


@routes.post("/people/{person}/split")
def split(page: CurrentPage, person: str, account: Text) -> Response:
    page.kith.people.split(person, accounts=[account])
    return _back(page, page.kith.people.get(person).id)


@routes.get("/people/{person}/handover")
def handover(page: CurrentPage, person: str, file: Literal["md", "json"] | None = None) -> Response:
    kith = page.kith
    found = kith.people.get(person)
    pack = patiently(kith, ("handover", found.id), lambda: kith.contacts.handover(found.id))
    if file:
        as_json = msgspec.json.format(msgspec.json.encode(pack))
        content = pack.markdown.encode() if file == "md" else as_json
        return download(content, f"handover-{found.id}.{file}")
    seats = page.request.app.state.team.seats() if page.visitor.is_manager else []
    receivers = [one.name for one in seats if one.name != page.visitor.seat]
    return page.render("handover", person=found, pack=pack, receivers=receivers)


def _received(page: Page, person_id: str) -> Handover | None:
    try:
        return page.kith.contacts.received(person_id)
    except NotFoundError:
        return None


def _back(page: Page, person_id: str) -> Response:
    return page.go(f"/people/{person_id}", "people.done_saved")
