"""The workbench's pages. Each module has the routes of one part, and renders the API's results."""

import mimetypes
from pathlib import Path

from fastapi import Depends, FastAPI
from starlette.staticfiles import StaticFiles

from kith.web.pages import (
    brain,
    captures,
    card,
    erasing,
    finding,
    groups,
    importing,
    insights,
    looks,
    people,
    replies,
    settings,
    tasks,
    team,
    today,
)
from kith.web.pages.page import check_form
from kith.web.pages.refusing import refusal
from kith.web.pages.waiting import warm

__all__ = ["install", "refusal", "warm"]

_PARTS = (
    today, importing, captures, finding, people, card, erasing, brain, groups, insights, replies,
    team, settings, looks, tasks,
)  # fmt: skip


def install(app: FastAPI) -> None:
    for part in _PARTS:
        app.include_router(part.routes, include_in_schema=False, dependencies=[Depends(check_form)])
    # The registry of Windows may give other types, which a browser would refuse.
    for suffix, kind in {".js": "text/javascript", ".css": "text/css"}.items():
        mimetypes.add_type(kind, suffix)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
