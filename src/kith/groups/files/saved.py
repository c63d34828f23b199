"""Reads the text of a saved digest: Kith's or the original's, in the present order or the older."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Literal, NamedTuple

from kith.groups.wording import in_any_language
from kith.text.words import EMOJI
from kith.types import DigestVersion

Role = Literal[
    "blank", "title", "heading", "text", "bullet", "field", "statistics", "rank", "member", "footer"
]
Section = Literal["topics", "problems", "bot", "statistics", "portraits"]

_FILE = re.compile(r"(\d{4}-\d\d-\d\d)(?:_(\d{4}-\d\d-\d\d))?(-roast)?\.md")
_STATISTICS = re.compile(
    r"(?:📊\s*)?(?:消息统计|Statistics)\s*[:：]\D{0,4}([\d,]{1,15}) ?(?:条消息|messages?)?"
)
RANK = re.compile(
    r"(?:(?P<rank>\d+)[.、] ?(?P<name>.{1,99}?) ?(?:[:：]|—{1,9})|(?P<bare>.{1,99}?) —) ?"
    r"(?P<count>\d{1,12}) ?(?:条|messages?)(?: ?[(（](?P<jab>.*)[)）])?"
)
_MEMBER = re.compile(r"(.{1,99}?) ?[（(]((?:[^（()）]|[（(][^（()）]*[)）])*)[)）]")
_FIELD = re.compile(
    r"(?:问题|提出者|背景|状态|方案|Question|Asked by|Background|Status|Suggestion)[:：] ?"
)
BULLET = re.compile(r"\A\s*+(?:[•·●]|[-*] )\s*")
_DECORATION = re.compile(r"^#+ |\*\*")
_HEADINGS: dict[str, Section] = {
    **dict.fromkeys(in_any_language("problems") + in_any_language("problems_span"), "problems"),
    **dict.fromkeys(in_any_language("bot_normal") + in_any_language("bot_roast"), "bot"),
    **dict.fromkeys(in_any_language("portraits"), "portraits"),
}
_FOOTERS = ("本简报由", "This digest was generated")
_LONGEST_TITLE = 80


class Name(NamedTuple):
    """What a digest's file name tells."""

    first: date
    last: date
    version: DigestVersion

    @property
    def file(self) -> str:
        days = str(self.first) if self.first == self.last else f"{self.first}_{self.last}"
        return f"{days}{'-roast' * (self.version == 'roast')}.md"

    @property
    def dates(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first} ~ {self.last}"


class Line(NamedTuple):
    role: Role
    section: Section
    text: str
    #: In a rank, or anywhere in a portrait: whose it is.
    name: str = ""
    #: The role tag of a portrait.
    tag: str = ""
    #: Of a rank, or of the statistics.
    number: int = 0


def name_of(file: str) -> Name | None:
    found = _FILE.fullmatch(file)
    if found is None:
        return None
    try:
        first, last = date.fromisoformat(found[1]), date.fromisoformat(found[2] or found[1])
    except ValueError:
        return None
    return Name(first, last, "roast" if found[3] else "normal")


def is_structure(text: str) -> bool:
    """Whether a line that began so could pass for something other than prose."""
    return bool(
        text.startswith((*_HEADINGS, *_FOOTERS, "📊", "⏱", "🤖", "#"))
        or any(pattern.match(text) for pattern in (RANK, _FIELD, BULLET, _STATISTICS))
    )


def read(text: str) -> Iterator[Line]:
    """One for each line of the text."""
    section: Section = "topics"
    member, is_first = "", True
    for raw in text.split("\n"):
        line = _DECORATION.sub("", raw.strip())
        unadorned = EMOJI.sub("", line, count=1).strip(" :：")
        if not line:
            yield Line("blank", section, raw)
        elif is_first:
            is_first = False
            yield Line("title", section, raw)
        elif line.startswith(_FOOTERS):
            yield Line("footer", section, raw)
        elif heading := _HEADINGS.get(line) or _HEADINGS.get(unadorned):
            section, member = heading, ""
            yield Line("heading", section, raw)
        elif total := _STATISTICS.fullmatch(line):
            section = "statistics"
            yield Line("statistics", section, raw, number=int(total[1].replace(",", "") or 0))
        elif section == "statistics" and (rank := RANK.fullmatch(line)):
            name = rank["name"] or rank["bare"]
            yield Line("rank", section, raw, name, number=int(rank["count"]))
        elif BULLET.match(line):
            yield Line("bullet", section, raw, member if section == "portraits" else "")
        elif section == "portraits" and (named := _MEMBER.fullmatch(line)):
            member = named[1]
            yield Line("member", section, raw, member, named[2])
        elif section == "problems" and _FIELD.match(line):
            yield Line("field", section, raw)
        elif _is_topic_title(line):
            section = "topics"
            yield Line("heading", section, raw)
        else:
            section = "topics" if section == "statistics" and line[0] != "⏱" else section
            yield Line("text", section, raw)


def _is_topic_title(line: str) -> bool:
    emoji = EMOJI.match(line)
    is_led = emoji is not None and emoji[0] not in "🤖⏱" and line[emoji.end() :][:1] == " "
    return is_led and len(line) <= _LONGEST_TITLE and not line.endswith(("。", ".", "」"))
