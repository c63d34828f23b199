"""The fields that say whose chat a screen shows."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Literal, TypedDict

from fastapi import Depends, Form

from kith.errors import InvalidArgumentError
from kith.web.pages.page import Page

_MOST_SUGGESTED = 1000


class Named(TypedDict):
    contact: str | None
    group: str | None
    new: bool


@dataclass
class Whose:
    kind: Annotated[Literal["contact", "group"], Form()] = "contact"
    name: Annotated[str, Form()] = ""
    new: Annotated[bool, Form()] = False

    def options(self, page: Page) -> Named:
        if not (name := self.name.strip()):
            raise InvalidArgumentError(page.say("captures.say_whose"))
        contact, group = (None, name) if self.kind == "group" else (name, None)
        return {"contact": contact, "group": group, "new": self.new}


Answer = Annotated[Whose, Depends(Whose)]


def suggestions(page: Page) -> list[tuple[str, str]]:
    """What to type, and a label. Namesakes are told apart by their ids."""
    known = [one for one in page.kith.people.list() if not one.is_me]
    groups = [one for one in page.kith.conversations.list() if one.is_group]
    rows = [(one.last_message_at or "", one.name, one.id) for one in known]
    rows += [(one.last_message_at or "", one.title, one.id) for one in groups]
    bearers = Counter(name for _, name, _ in rows)
    return [
        (name, "") if bearers[name] == 1 else (key, f"{name} · {last[:10]}")
        for last, name, key in sorted(rows, reverse=True)[:_MOST_SUGGESTED]
    ]
