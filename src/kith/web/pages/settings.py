"""The first run, and the settings that each seat has for itself."""

import zoneinfo
from contextlib import suppress
from functools import cache
from typing import Annotated, Literal

from fastapi import Form, Query
from starlette.responses import Response

from kith.errors import DeclinedError, InvalidArgumentError, KithError
from kith.types import ErasePlan
from kith.web.pages import owner_settings, tasks, uploads, waiting
from kith.web.pages.changing import SAVED, change
from kith.web.pages.page import CurrentPage, Page, link
from kith.web.pages.refusing import router

routes = router()
routes.include_router(owner_settings.routes)

_SCHEMA_FOR = {"friends": "personal", "customers": "renovation", "group": "personal"}
_MOST_DAYS = 99_999
Text = Annotated[str, Form()]
Switch = Annotated[bool, Form()]


@routes.get("/welcome")
def welcome(page: CurrentPage) -> Response:
    return page.render("welcome", settings=page.kith.config.get(), zones=_zones(page))


@routes.post("/welcome")
def set_up(
    page: CurrentPage,
    purpose: Annotated[Literal["friends", "customers", "group"], Form()],
    timezone: Text,
) -> Response:
    _check_zone(page, timezone)
    change(page, {"timezone": timezone, "contact_schema": _SCHEMA_FOR[purpose]})
    return page.go("/import")


@routes.get("/settings")
def general(page: CurrentPage) -> Response:
    return page.render(
        "settings", settings=page.kith.config.get(), zones=_zones(page), schemas=_schemas(page)
    )


@routes.post("/settings")
def save_general(page: CurrentPage, timezone: Text, contact_schema: Text = "") -> Response:
    _check_zone(page, timezone)
    # The setting also takes a path, which a browser must not name.
    if contact_schema and contact_schema not in _schemas(page):
        raise InvalidArgumentError(page.say("settings.no_such_schema"))
    chosen = contact_schema or page.kith.config.get().contact_schema
    change(page, {"timezone": timezone, "contact_schema": chosen})
    waiting.warm(page.kith)
    return page.go("/settings", SAVED)


@routes.post("/settings/name")
def save_name(page: CurrentPage, name: Text) -> Response:
    page.kith.config.set_name(name)
    return page.go("/settings", SAVED)


@routes.post("/settings/aliases")
def add_alias(page: CurrentPage, alias: Text) -> Response:
    page.kith.config.add_alias(alias)
    return page.go("/settings", SAVED)


@routes.get("/settings/privacy")
def privacy(page: CurrentPage) -> Response:
    return page.render("settings_privacy", settings=page.kith.config.get(), most_days=_MOST_DAYS)


@routes.post("/settings/privacy")
def save_privacy(page: CurrentPage, mask: Switch = False, preferences: Switch = False) -> Response:
    change(page, {"mask": str(mask), "preferences_enabled": str(preferences)})
    return page.go("/settings/privacy", SAVED)


@routes.get("/settings/retention")
def confirm_retention(
    page: CurrentPage, days: Annotated[int, Query(ge=1, le=_MOST_DAYS)]
) -> Response:
    plans: list[ErasePlan] = []

    def decline(plan: ErasePlan) -> bool:
        plans.append(plan)
        return False

    with suppress(DeclinedError):
        page.kith.erase.older_than(days, confirm=decline)
    return page.render("settings_retention", days=days, plan=plans[0])


@routes.post("/settings/retention")
def save_retention(
    page: CurrentPage,
    days: Annotated[int | None, Form(ge=1, le=_MOST_DAYS)] = None,
    agreed: Annotated[int, Form()] = 0,
) -> Response:
    """`agreed` is how many messages the user was told would go. If more would, it asks again."""

    def work(task: tasks.Task) -> str:
        try:
            page.kith.config.set(
                "retention_days", str(days or "off"), confirm=lambda plan: plan.messages <= agreed
            )
        except DeclinedError:
            return link("/settings/retention", days=days)
        if agreed:
            uploads.discard_all(page.kith.home)
        return link("/settings/privacy", done=SAVED)

    return tasks.start(page, page.say("settings.retention"), "/settings/privacy", work)


def _schemas(page: Page) -> list[str]:
    try:
        return [one.name for one in page.kith.contacts.schemas()]
    except KithError:
        # A faulty file of the user's must not close the page on which another is chosen.
        return sorted(set(_SCHEMA_FOR.values()))


def _zones(page: Page) -> list[str]:
    return sorted({*_known_zones(), page.zone.key})


def _check_zone(page: Page, name: str) -> None:
    if name not in _zones(page):
        raise InvalidArgumentError(page.say("settings.no_such_zone"))


@cache
def _known_zones() -> set[str]:
    places = (name for name in zoneinfo.available_timezones() if "/" in name)
    return {"UTC", *places}
