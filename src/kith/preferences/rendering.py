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
_KEYED = re.compile(
    r"(?:\*\*|__)([^*]{1,200}?)[:：]?(?:\*\*|__)\s*+[:：]?\s*+(.*)|([a-z][\w\-]*+)[:：](?:\s++|$)(.*)"
)
_COMMENT = re.compile(r"(?<!\\)<!--.*?(?:-->|\Z)", re.DOTALL)
_HEADING_OR_RULE = re.compile(r"#|[-=*_ ]{3,}$|```|~~~")
# Formatters such as Prettier wrap long items, and write emphasis with underscores.
_WRAP = re.compile(rf"(?<=\S) *\n[ \t]++(?!{_BULLET.pattern}|\*\*)(?=\S)")
_WRAP_IN_CHINESE = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef])\0(?=[\u3000-\u9fff])")
_PINNED, _OTHER_MARKS = (
    re.compile("|".join(rf"(?<!\\)[*_]{re.escape(mark.strip('*'))}[*_]" for mark in marks))
    for marks in (_WORDS["pinned"], _WORDS["by_agent"] + _WORDS["placeholder"])
)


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


def is_frame(block: str, line: str) -> bool:
    """Whether it is that block's heading or placeholder."""
    line = line.strip()
    return line in (f"## {word}" for word in _WORDS[block]) or bool(_OTHER_MARKS.fullmatch(line))


def entries(lines: Iterable[str], facet_class: FacetClass) -> list[Entry]:
    """Reads the lines of a block back, with or without their bullets and bold."""
    found = []
    for item in _items(lines):
        line, pins = _PINNED.subn("", _OTHER_MARKS.sub("", item))
        bullet = _BULLET.match(line)
        key, value = None, line[bullet.end() if bullet else 0 :]
        if facet_class != "goal" and (keyed := _KEYED.fullmatch(value)):
            key = "_".join(_ESCAPED.sub(r"\1", keyed[1] or keyed[3]).lower().split())
            key, value = key.removeprefix(f"{facet_class}/"), keyed[2] or keyed[4] or ""
        if value := " ".join(_ESCAPED.sub(r"\1", value).split()):
            found.append(Entry(key, value, pins > 0))
    return found


def _items(lines: Iterable[str]) -> list[str]:
    text = _WRAP.sub("\0", _COMMENT.sub("", "\n".join(lines)))
    items = map(str.strip, _WRAP_IN_CHINESE.sub("", text).replace("\0", " ").split("\n"))
    return [one for one in items if not _HEADING_OR_RULE.match(one)]
