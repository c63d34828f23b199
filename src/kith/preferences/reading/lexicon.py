"""The cue lists in `words/`: regular expressions for folded text, in which `{name}` is a list.

No cue begins or ends inside a Latin word. A list is compiled when it is first needed, and without
its Chinese cues for a text that has no Chinese, since a prompt hook pays for that on every turn.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_NAMED = re.compile(r"\{([a-z_]+)\}")
_EDGE = "(?:(?<![a-z])|(?![a-z]))"
has_han = re.compile("[\u3400-\u9fff]").search


@cache
def lists() -> dict[str, list[str]]:
    files = sorted(Path(__file__).with_name("words").glob("*.toml"))
    return {
        name: cues
        for file in files
        for name, cues in tomllib.loads(file.read_text(encoding="utf-8")).items()
    }


def find(name: str, text: str) -> re.Match[str] | None:
    return _pattern(name, bool(has_han(text))).search(text)


def every(name: str, text: str) -> Iterator[re.Match[str]]:
    return _pattern(name, bool(has_han(text))).finditer(text)


def is_all(name: str, text: str) -> bool:
    return _pattern(name, bool(has_han(text))).fullmatch(text) is not None


def without(name: str, text: str) -> str:
    """Spaces in the place of each cue, so that places in the text stay the same."""
    return _pattern(name, bool(has_han(text))).sub(lambda cue: " " * len(cue[0]), text)


def captured(name: str, text: str) -> Iterator[tuple[int, int]]:
    """The span of each cue's one capturing group."""
    return (cue.span(cue.lastindex) for cue in every(name, text) if cue.lastindex)


@cache
def _pattern(name: str, with_chinese: bool) -> re.Pattern[str]:
    return re.compile(f"{_EDGE}{_written_out(name, with_chinese)}{_EDGE}")


def _written_out(name: str, with_chinese: bool) -> str:
    cues = "|".join(cue for cue in lists()[name] if with_chinese or not has_han(cue))
    return f"(?:{_NAMED.sub(lambda named: _written_out(named[1], with_chinese), cues) or '(?!)'})"
