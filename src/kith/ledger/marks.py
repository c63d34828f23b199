"""The marks that an erasure leaves. Erasing makes them and importing looks for them, so each
kind is spelled out once, here. A mark is a salted 64-bit digest, and holds no readable text.
"""

import re
from collections.abc import Container, Iterable, Iterator
from hashlib import blake2b
from typing import Literal, NamedTuple, TypeVar

from kith.ledger.pairing import is_distinctive
from kith.sources.reading import Parts
from kith.text.names import name_key
from kith.text.stamps import MINUTE
from kith.text.tokens import width
from kith.types import Kind

T = TypeVar("T")

#: A message is marked as an erased person's, as part of an erased conversation (the user's own,
#: or someone else's), or as erased by itself.
Role = Literal["person", "chat, mine", "chat, theirs", "single"]

# Quotes are cut short and wrapped anew, so only how a line begins is compared.
_OPENING_CHARS = 24
# A whole line this long is somebody's own words, and no stock phrase.
_OWN_LINE_WIDTH = 40
# A line of several messages that were forwarded as one.
_SIGNED_LINE = re.compile(r"(?:- )?([^:：]{1,64})[:：] ?(.+)")


class Said(NamedTuple):
    """A message, with the words before and after it: these tell its chat under any names."""

    text: str
    written: int | None
    at: int
    before: str
    after: str


def with_neighbours(items: Iterable[tuple[T, Kind, str]]) -> Iterator[tuple[T, str, str]]:
    """Takes messages with their kind and text. Notices are nobody's neighbours, and come early."""
    before, held = "", None
    for item, kind, text in items:
        if kind == "notice":
            yield item, "", ""
            continue
        # The label of a picture differs from one export to the next.
        words = "\x00" if kind == "media" else text
        if held:
            yield held[0], before, words
            before = held[1]
        held = item, words
    if held:
        yield held[0], before, ""


class Marks:
    def __init__(self, salt: bytes) -> None:
        self._salt = salt

    def _digest(self, *parts: object) -> int:
        content = "\x1f".join(map(str, parts)).encode(errors="replace")
        return int.from_bytes(blake2b(content, key=self._salt, digest_size=8).digest(), signed=True)

    def label(self, name: str) -> int:
        """What the user may call the erasure in order to lift it."""
        return self._digest("label", name_key(name))

    def person_named(self, name: str) -> int:
        return self._digest("person", name_key(name))

    def account(self, platform: str, external_id: str) -> int:
        return self._digest("account", platform, external_id)

    def address_book_name(self, platform: str, name: str) -> int:
        return self._digest("address book", platform, name_key(name))

    def conversation(self, platform: str, external_id: str) -> int:
        return self._digest("conversation", platform, external_id)

    def title(self, platform: str, title: str) -> int:
        return self._digest("title", platform, name_key(title))

    def text(self, text: str) -> int:
        """Spares looking for the other marks of a message whose text was never erased."""
        return self._digest("text", text)

    def after(self, role: Role, said: Said) -> set[int]:
        return self._timed(role, said, "after", said.before, said.before + said.text)

    def before(self, role: Role, said: Said) -> set[int]:
        return self._timed(role, said, "before", said.after, said.after + said.text)

    def by(self, role: Role, said: Said, name: str) -> set[int]:
        """`name` is the sender's or, for a message erased by itself, anyone's in its chat."""
        if said.written is None and not is_distinctive(said.text):
            return set()  # A name and "好的" could be anyone's.
        return self._timed(role, said, "by", name_key(name), said.text)

    def with_id(self, external_id: str, sender: str, at: int) -> int:
        """Finds a message again after an edit."""
        return self._digest("id", external_id, name_key(sender), at // MINUTE)

    def _timed(self, role: Role, said: Said, link: str, witness: str, words: str) -> set[int]:
        """By the time as written and by the instant, since either may differ in another export.

        Words too long for chance need only the minute within the quarter of an hour, which no
        zone and no order of day and month changes.
        """
        times: set[object] = {None}
        if said.written is not None:
            times = {said.written // MINUTE, said.at // MINUTE}
            times |= {f"{said.written // MINUTE % 15}/15"} if is_distinctive(words) else set()
        return {self._digest(role, time, link, witness, said.text) for time in times}

    def words(self, sender: str, text: str) -> Iterator[int]:
        """For finding these words again in a quote or a forward."""
        lines = _lines(text)
        for line in lines:
            if is_distinctive(line):
                yield self._digest("opening", _opening(line))
        yield from self._whole(lines)
        for name in (name_key(sender), "") if lines else ():
            yield self._digest("opening by", name, _opening(lines[0]))
        yield self._digest("words by", name_key(sender), lines)

    def _whole(self, lines: list[str]) -> Iterator[int]:
        yield from (self._digest("line", line) for line in lines if width(line) >= _OWN_LINE_WIDTH)
        if is_distinctive("".join(lines)):
            yield self._digest("words", lines)

    def forwards(self, erased: Container[int], author: str, text: str) -> bool:
        """A forward is deleted whole, so it takes whole lines to tell."""
        lines = _lines(text)
        marks = [*self._whole(lines), self._digest("words by", name_key(author), lines)]
        for name, words in (one.groups() for one in map(_SIGNED_LINE.match, lines) if one):
            marks += (self.person_named(name), *self._whole([words]))
        return any(mark in erased for mark in (*marks, self.person_named(author)))

    def quote(self, text: str) -> int:
        return self._digest("quote", text)

    def quotes(self, erased: Container[int], parts: Parts) -> bool:
        if parts.quote is None:
            return False
        sender, openings = parts.quote.sender, list(map(_opening, _lines(parts.quote.text)))
        marks = [self.quote(parts.quote.text), self.person_named(sender)]
        marks += (self._digest("opening", opening) for opening in openings)
        if len(openings) == 1:
            marks.append(self._digest("opening by", name_key(sender), openings[0]))
        return any(mark in erased for mark in marks)


def _lines(text: str) -> list[str]:
    return list(filter(None, (" ".join(line.lstrip("> \t").split()) for line in text.split("\n"))))


def _opening(line: str) -> str:
    # All links to one site begin alike.
    return line if line.startswith("http") else line[:_OPENING_CHARS].rstrip(".… ") or line
