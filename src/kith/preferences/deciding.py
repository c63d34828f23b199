"""Turns what the user asks for, by a command or by hand in a file, into decisions."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Literal

from kith.preferences import wordings
from kith.preferences.checks import OPTIONS
from kith.preferences.decisions import Decision, Decisions, as_a_part
from kith.preferences.files import Edit
from kith.preferences.observation import digest
from kith.preferences.reading.tooling import KEYS
from kith.preferences.scoring import Belief

Who = Literal["user", "agent"]

# Their values are Kith's words or the names of tools, so a pin on one needs no message.
_IMPERSONAL = {*OPTIONS, *(f"tooling/{key}" for key in KEYS)}


def marks(facet: str, belief: Belief | None) -> tuple[str, ...]:
    names = belief.names if belief else [facet]
    return tuple(map(digest, [*names, *map(as_a_part, wordings.shortenings(names[0]))]))


def pin(belief: Belief, who: Who) -> Decision:
    value, held = belief.score.value, belief.decision
    if belief.facet in _IMPERSONAL or (held and held.value):
        return update(belief.facet, belief, value, who)
    return Decision(
        action="pin", origin=who, marks=marks(belief.facet, belief), value_mark=digest(value)
    )


def update(facet: str, belief: Belief | None, value: str, who: Who) -> Decision:
    name = facet
    if belief and any(one.sign.is_free for one in belief.score.evidence):
        # Its key is made of a message's words, which may yet be erased.
        name = f"{belief.facet_class}/{digest(facet)[:8]}"
    every = tuple(dict.fromkeys((*marks(facet, belief), digest(name))))
    return Decision(action="pin", origin=who, marks=every, value=value, name=name)


def by_hand(
    edits: Sequence[Edit], beliefs: Sequence[Belief], decided: Decisions
) -> Iterator[Decision]:
    known = {digest(name): one for one in beliefs for name in one.names}
    for edit in edits:
        if edit.action == "set":
            if not (edit.is_adopted and decided.on([edit.facet])):
                yield update(edit.facet, known.get(digest(edit.facet)), edit.value, "user")
        elif edit.action == "pin":
            yield from [pin(known[mark], "user") for mark in edit.marks if mark in known][:1]
        else:
            action: Literal["forget", "unpin"] = "forget" if edit.action == "forget" else "unpin"
            more = [marks(known[m].facet, known[m]) for m in edit.marks[:1] if m in known]
            every = tuple(dict.fromkeys(chain(edit.marks, *more)))
            yield Decision(action=action, origin="user", marks=every)
