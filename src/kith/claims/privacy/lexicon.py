"""Marks each phrase of the lists in words/ with the name of its list.

The lists use the finite part of the notation of `kith.text.phrases`: `(a|b)`, `(a)?`, `{list}`,
and `#` for a run of digits. One regular expression would try thousands of them at every place, so
they are written out into a tree of words. Spaces and hyphens do not count, and an English phrase
may end in a plural s. Phrases are written folded: lower case, half width, simplified. A list whose
name begins with _ only serves other lists.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from pathlib import Path

from kith.claims.privacy.conditions import Mark
from kith.text import wordlists
from kith.text.words import HAN, word_edges

_WORD = re.compile(r"[a-z]+|[0-9]+|[^ \t\-]")
_NOTATION = re.compile(r"\{\w+\}|\)\??|[(|]|[^(){|]+")
_TITLE = re.compile(r"《[^《》\n]{1,20}》")
_INSIDE_HAN = re.compile(f"(?<=[{HAN}])[{HAN}]{{3}}")
#: Lists of phrases, such as 父类, in which the words of the other lists mean something else.
_HARMLESS = "harmless"


@dataclass(slots=True)
class _Node:
    tags: tuple[str, ...] = ()
    following: dict[str, "_Node"] = field(default_factory=dict)


def marks(folded: str) -> list[Mark]:
    first_words = _by_first_word()
    matches = list(_WORD.finditer(folded))
    words = ["#" if (word := match[0]).isdigit() else word for match in matches]
    words.append("")
    found: list[Mark] = []
    # For each place, the length of the longest harmless phrase over it.
    harmless = {
        place: len(title[0]) for title in _TITLE.finditer(folded) for place in range(*title.span())
    }
    for first, word in enumerate(words):
        node, last = _tree(word) if word in first_words else None, first
        while node:
            for tag in node.tags:
                start, end = matches[first].start(), matches[last].end()
                if tag == _HARMLESS:
                    for place in range(start, end):
                        harmless[place] = max(harmless.get(place, 0), end - start)
                else:
                    found.append((tag, start, end))
            last += 1
            node = node.following.get(words[last])
    found = _whole_words(folded, found)
    if not harmless:
        return found
    # Of two phrases that overlap, the longer says what is meant.
    return [
        (tag, start, end)
        for tag, start, end in found
        if max(harmless.get(start, 0), harmless.get(end - 1, 0)) < end - start
    ]


def _whole_words(folded: str, found: list[Mark]) -> list[Mark]:
    """Two characters that end one word and begin the next, as 头发 in 开头发言, are no word."""
    if not any(end - start == 2 and _INSIDE_HAN.match(folded, start) for _, start, end in found):
        return found
    edges = word_edges(folded)
    return [
        (tag, start, end)
        for tag, start, end in found
        if not (end - start == 2 and _INSIDE_HAN.match(folded, start))
        or not (start + 1 in edges and edges.isdisjoint((start, end)))
    ]


@cache
def lists() -> dict[str, list[str]]:
    """Lists of one name in several files are one list."""
    merged: dict[str, list[str]] = {}
    for path in sorted(Path(__file__).with_name("words").glob("*.toml")):
        for name, phrases in wordlists.beside(str(path)).items():
            merged.setdefault(name, []).extend(phrases)
    return merged


@cache
def _by_first_word() -> dict[str, list[tuple[str, str]]]:
    """Each tag and phrase, under the word that the phrase begins with."""
    index: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for tag in (name for name in lists() if not name.startswith("_")):
        for phrase in _written_out(f"{{{tag}}}", lists()):
            if first := _WORD.search(phrase):
                index[first[0]].append((tag, phrase))
                if first.end() == len(phrase) and _has_plural(first[0]):
                    index[f"{first[0]}s"].append((tag, phrase))
    return dict(index)


@cache
def _tree(first_word: str) -> _Node:
    """Grown when the word is met: growing them all takes longer than reading a day's talk."""
    root = _Node()
    for tag, phrase in _by_first_word()[first_word]:
        *leading, last = _WORD.findall(phrase)
        node = root
        for word in leading:
            node = node.following.get(word) or node.following.setdefault(word, _Node())
        for word in (last, f"{last}s") if _has_plural(last) else (last,):
            leaf = node.following.setdefault(word, _Node())
            if tag not in leaf.tags:
                leaf.tags += (tag,)
    return root.following[first_word]


def _has_plural(word: str) -> bool:
    return len(word) > 2


def _written_out(phrase: str, named: Mapping[str, list[str]]) -> list[str]:
    return _alternatives(iter(_NOTATION.findall(phrase)), named)


def _alternatives(tokens: Iterator[str], named: Mapping[str, list[str]]) -> list[str]:
    """Reads up to a closing bracket."""
    options: list[list[list[str]]] = [[]]
    for token in tokens:
        if token[0] == ")":
            options += [[]] * (token == ")?")
            break
        if token == "|":
            options.append([])
        elif token == "(":
            options[-1].append(_alternatives(tokens, named))
        elif token[0] == "{":
            options[-1].append(_written_out("|".join(named[token[1:-1]]), named))
        else:
            options[-1].append([token])
    return ["".join(parts) for option in options for parts in product(*option)]
