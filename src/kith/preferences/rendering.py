"""Active facets as Markdown: the lines of the managed blocks, and the section of a prompt."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from kith.preferences.scoring import Belief
from kith.text import markdown, wordlists
from kith.types import FacetClass

#: By name, in the order in which they are added to a file.
BLOCKS: dict[str, FacetClass] = {
    "style": "style",
    "identity": "identity",
    "tooling": "tooling",
    "vetoes": "veto",
    "goals": "goal",
}

_WORDS = wordlists.beside(__file__)
_PROMPT_LINES = 25
# In CLAUDE.md, @path includes that file.
_INCLUDE = re.compile(r"(?<!\w)@")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
_BULLET = re.compile(r"(?:[-*+]|\d+[.)])(?:\s+|$)")
_KEYED = re.compile(r"\*\*([^*]+?)[:：]?\*\*\s*[:：]?\s*(.*)|([a-z][\w\-]*)[:：](?:\s+|$)(.*)")


class Entry(NamedTuple):
    """What a line of a block says, however it is spaced."""

    key: str | None
    value: str
    is_pinned: bool


@dataclass(frozen=True, slots=True)
class Renderer:
    in_chinese: bool
    veil: Callable[[str], str]

    def prompt(self, beliefs: Iterable[Belief], *, is_complete: bool) -> str:
        active = [one for one in beliefs if one.state == "active"]
        # Where there are too many, the least stable go, whatever their class.
        fitting = {one.facet for one in sorted(active, key=lambda b: -b.stability)[:_PROMPT_LINES]}
        lines = [self._line(one, one.facet) for one in active if one.facet in fitting]
        parts = [f"## {self._word('standing')}", "\n".join(lines)] if lines else []
        parts += [] if is_complete else [self._word("incomplete")]
        return "\n\n".join([*parts, f"## {self._word('memory')}", self._word("recall")]) + "\n"

    def entry(self, belief: Belief) -> str:
        return self._line(belief, belief.facet.partition("/")[2])

    def block(self, name: str, entries: list[str]) -> list[str]:
        return [f"## {self._word(name)}", "", *(entries or [self._word("placeholder")]), ""]

    def _line(self, belief: Belief, label: str) -> str:
        value = _INCLUDE.sub(r"\\@", markdown.inline(self.veil(belief.score.value)))
        words = ["-", value] if belief.facet_class == "goal" else ["-", f"**{label}**:", value]
        words += [self._word("pinned")] * (belief.user_state == "pinned")
        return " ".join(words + [self._word("by_agent")] * belief.rests_on_agent)

    def _word(self, name: str) -> str:
        return _WORDS[name][self.in_chinese]


def entries(lines: Iterable[str], facet_class: FacetClass) -> list[Entry]:
    """Reads the lines of a block back, with or without their bullets and bold."""
    found = []
    for line in map(str.strip, lines):
        if line.startswith(("#", "<!--")):
            continue
        is_pinned = any(mark in line for mark in _WORDS["pinned"])
        for mark in (*_WORDS["pinned"], *_WORDS["by_agent"], *_WORDS["placeholder"]):
            line = line.replace(mark, "")  # noqa: PLW2901
        bullet = _BULLET.match(line)
        key, value = None, line[bullet.end() if bullet else 0 :]
        if facet_class != "goal" and (keyed := _KEYED.fullmatch(value)):
            key = "_".join(_ESCAPED.sub(r"\1", keyed[1] or keyed[3]).lower().split())
            key, value = key.removeprefix(f"{facet_class}/"), keyed[2] or keyed[4] or ""
        if value := " ".join(_ESCAPED.sub(r"\1", value).split()):
            found.append(Entry(key, value, is_pinned))
    return found
