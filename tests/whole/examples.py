"""Finds the `kith …` commands in the fenced blocks of a page."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])

_BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
_SHELLS = ("sh", "bash", "shell", "powershell")
_PROGRAMS = ("kith", "persona")
# A program's name stands after these, as in `uv run kith` and `claude mcp add kith -- kith`.
_BEFORE_A_PROGRAM = re.compile(r"[(|;&]+|run|--|[A-Z_]+=.*")
_SUBSTITUTION = re.compile(r"\$\((kith [^()]*)\)")
_OPERATOR = re.compile(r"[()|;&<>]+")


class Example(NamedTuple):
    program: str
    arguments: list[str]


def blocks(page):
    """In a block that is not a shell's, only a line after `$ ` is a command."""
    for language, body in _BLOCK.findall(page):
        lines = [one.strip() for one in body.replace("\\\n", " ").split("\n")]
        typed = (one.removeprefix("$ ") for one in lines if language in _SHELLS or one[:2] == "$ ")
        if found := [example for one in typed for example in _in_line(one)]:
            yield found


def _in_line(line):
    for inner in _SUBSTITUTION.findall(line):
        yield from _in_line(inner)
    if not any(f"{name} " in line for name in _PROGRAMS):
        return
    reader = shlex.shlex(_SUBSTITUTION.sub("", line), posix=True, punctuation_chars=True)
    reader.whitespace_split = True
    words = list(reader)
    for place, word in enumerate(words):
        if word in _PROGRAMS and (not place or _BEFORE_A_PROGRAM.fullmatch(words[place - 1])):
            rest = words[place + 1 :]
            end = next((n for n, one in enumerate(rest) if _OPERATOR.fullmatch(one)), None)
            yield Example(word, rest[:end])
