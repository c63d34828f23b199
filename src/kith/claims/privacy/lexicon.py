"""Marks each phrase of the lists in words/ with the name of its list.

The lists use the finite part of the notation of `kith.text.phrases`: `(a|b)`, `(a)?`, `{list}`,
and `#` for a run of digits. One regular expression would try thousands of them at every place, so
they are written out into a tree of words. Spaces and hyphens do not count, and an English phrase
may end in a plural s. A list whose name begins with _ only serves other lists.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from pathlib import Path

from kith.claims.privacy.conditions import Mark
from kith.text import wordlists
from kith.text.folding import fold
from kith.text.words import HAN, HAS_HAN, word_edges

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
    trees = (_tree(is_chinese) for is_chinese in {False, HAS_HAN.search(folded) is not None})
    matches = list(_WORD.finditer(folded))
    words = ["#" if (word := match[0]).isdigit() else word for match in matches]
    words.append("")
    found: list[Mark] = []
    # For each place, the length of the longest harmless phrase over it.
    harmless = {
        place: len(title[0]) for title in _TITLE.finditer(folded) for place in range(*title.span())
    }
    for tree, (first, word) in product(trees, enumerate(words)):
        node, last = tree.following.get(word), first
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
def _phrases() -> dict[str, list[str]]:
    return {tag: _written_out(f"{{{tag}}}", lists()) for tag in lists() if not tag.startswith("_")}


@cache
def _tree(is_chinese: bool) -> _Node:
    """Growing a tree takes longer than reading a day's talk, and English needs only its own."""
    root = _Node()
    for tag, phrases in _phrases().items():
        for phrase in (one for one in phrases if bool(HAS_HAN.search(one)) == is_chinese):
            *leading, last = _WORD.findall(fold(phrase))
            node = root
            for word in leading:
                node = node.following.get(word) or node.following.setdefault(word, _Node())
            for word in (last, f"{last}s") if last.isascii() and len(last) > 2 else (last,):
                leaf = node.following.setdefault(word, _Node())
                if tag not in leaf.tags:
                    leaf.tags += (tag,)
    return root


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
