"""What a writer proposes for a digest, before the gate and after it.

In its sentences a member is a token, not a name. No name can then be mistaken for a word, or be
judged as prose, and a stored draft follows a renaming.
"""

import re
from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from kith.text.names import DIRECTION_MARKS
from kith.text.words import HAS_HAN

Status = Literal["solved", "partly", "open"]

TOKEN = re.compile("\ue010(-?[0-9]+)\ue011")
#: Someone's words, or the title of what they shared.
CITED = re.compile("「([^「」]*)」|《([^《》]*)》")
_HIDDEN = re.compile(
    f"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ue010\ue011\ufffe\uffff{DIRECTION_MARKS}]"
)


class Sentence(Struct, frozen=True):
    text: str
    #: The messages that it rests on.
    sources: tuple[int, ...] = ()


class Topic(Struct):
    emoji: str
    title: Sentence
    body: list[Sentence]
    #: The heaviest come first.
    weight: float = 0
    #: One sentence that stands for it where there is no room for more.
    in_short: Sentence | None = None


class Problem(Struct):
    asker: int
    question: Sentence
    background: Sentence | None
    status: Status
    remedy: Sentence | None


class BotRequest(Struct):
    request: Sentence
    answer: Sentence | None


class Portrait(Struct):
    member: int
    role: Sentence | None
    lines: list[Sentence]
    #: For the roast's leaderboard.
    jab: Sentence | None = None
    #: For their profile, by section.
    notes: dict[str, list[Sentence]] = {}


class Draft(Struct):
    opening: list[Sentence] = []
    topics: list[Topic] = []
    links: list[Sentence] = []
    problems: list[Problem] = []
    requests: list[BotRequest] = []
    portraits: list[Portrait] = []


def token(key: int) -> str:
    return f"\ue010{key}\ue011"


def one_line(text: str) -> str:
    """With nothing that begins another line, turns text around or passes for a token."""
    return " ".join(_HIDDEN.sub("", text).split())


def with_names(text: str, name_of: Callable[[int], str]) -> str:
    """A Latin name stands a space apart from Chinese."""

    def named(found: re.Match[str]) -> str:
        name = name_of(int(found[1]))
        before = name[:1].isascii() and HAS_HAN.match(text[found.start() - 1 : found.start()])
        after = name[-1:].isascii() and HAS_HAN.match(text, found.end())
        return f"{' ' * bool(before)}{name}{' ' * bool(after)}"

    return TOKEN.sub(named, text)
