"""All contacts at once: the table, the funnel, and those who may be one person."""

import re
from functools import partial
from io import BytesIO
from typing import Annotated, Literal

from fastapi import Query
from starlette.responses import Response

from kith.types import Card, SchemaInfo
from kith.web.pages import wording
from kith.web.pages.downloads import download
from kith.web.pages.page import CurrentPage, Page
from kith.web.pages.refusing import SLIPS, router
from kith.web.pages.waiting import in_turn, patiently

routes = router()

_ROWS = 50
_LATEST_FIRST = "-last_message"
Conditions = Annotated[list[str], Query(default_factory=list, max_length=20)]


@routes.get("/people")
def table(
    page: CurrentPage,
    where: Conditions,
    name: str = "",
    field: str = "",
    sign: str = "=",
    value: str = "",
    members: bool = False,
    sort: str = _LATEST_FIRST,
    start: Annotated[int, Query(ge=0)] = 0,
    file: Literal["csv", "xlsx"] | None = None,
) -> Response:
    added, problem = _condition(field, sign, value.strip()), None
    if value.strip() and not field:
        problem = page.say("people.choose_fact")
    wanted = [*where, added] if added else where
    try:
        cards, where = _cards(page, wanted, name.strip(), members, sort), wanted
    except SLIPS as error:
        if file or not added:
            raise
        problem = page.worded(error)
        cards = _cards(page, where, name.strip(), members, sort)
    if file:
        content = BytesIO()
        page.kith.contacts.write_table(cards, content, format=file)
        return download(content.getvalue(), f"contacts.{file}")
    schema = page.kith.contacts.describe()
    return page.render(
        "people",
        status=422 if problem else 200,
        problem=problem,
        typed={"field": field, "sign": sign, "value": value} if problem else {},
        cards=cards,
        schema=schema,
        where={condition: _worded(page, schema, condition) for condition in where},
        name=name,
        members=members,
        sort=sort,
        start=start,
        size=_ROWS,
    )


@routes.get("/funnel")
def funnel(page: CurrentPage) -> Response:
    kith = page.kith
    counted = patiently(kith, "funnel", lambda: in_turn(kith, "cards", kith.contacts.funnel))
    return page.render("funnel", funnel=counted, schema=page.kith.contacts.describe())


@routes.get("/duplicates")
def duplicates(page: CurrentPage, start: Annotated[int, Query(ge=0)] = 0) -> Response:
    pairs = patiently(page.kith, "duplicates", page.kith.people.suggest)
    return page.render("duplicates", pairs=pairs, start=start, size=_ROWS)


def _condition(field: str, sign: str, value: str) -> str | None:
    """With no value, `=` asks whether the field is known and `!=` whether it is not."""
    if not field:
        return None
    return f"{field}{sign}{value}" if value else f"{'!' * (sign == '!=')}{field}"


def _worded(page: Page, schema: SchemaInfo, condition: str) -> str:
    """A condition with the field's label in place of its name."""
    name, _, value = condition.partition("=")
    if name in ("state", "verdict") and f"people.{value}" in wording.entries():
        return page.say(f"people.{value}")
    labels = {field.name: field.label for field in schema.fields}
    worded = re.sub(r"\w+", lambda word: labels.get(word[0], word[0]), condition, count=1)
    return f"{worded[1:]}: {page.say('people.unknown')}" if worded.startswith("!") else worded


def _cards(page: Page, where: list[str], name: str, members: bool, sort: str) -> list[Card]:
    kith, key = page.kith, ("cards", *where, name, members, sort)
    read = partial(
        kith.contacts.cards, where=where, name=name or None, with_groups=members, sort=sort
    )
    return patiently(kith, key, lambda: in_turn(kith, "cards", read))
