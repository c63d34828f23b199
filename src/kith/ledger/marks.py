"""The marks that an erasure leaves. Erasing makes them and importing looks for them, so each
kind is spelled out once, here. A mark is a salted 64-bit digest, and holds no readable text.
"""

from collections.abc import Container, Iterator
from hashlib import blake2b
from typing import Literal

from kith.ledger.pairing import is_distinctive
from kith.sources.reading import Parts
from kith.text.names import name_key
from kith.text.stamps import MINUTE

#: A message is marked as an erased person's, as part of an erased conversation (the user's own,
#: or someone else's), or as erased by itself.
Role = Literal["person", "chat, mine", "chat, theirs", "single"]

# Quotes are cut short and wrapped anew, so only how a line begins is compared.
_OPENING_CHARS = 24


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

    def message(
        self, role: Role, written: int | None, at: int, text: str, witness: str = ""
    ) -> set[int]:
        """By the time as written and by the instant, since either may differ in another export.

        `witness` is what else must agree, such as the sender's name.
        """
        minutes = {None} if written is None else {written // MINUTE, at // MINUTE}
        return {self._digest(role, minute, witness, text) for minute in minutes}

    def words(self, sender: str, text: str) -> Iterator[int]:
        """For finding these words again in a quote or a forward."""
        openings = _openings(text)
        for opening in openings:
            if is_distinctive(opening):
                yield self._digest("words", opening)
        for name in (name_key(sender), "") if openings else ():
            yield self._digest("words of", name, openings[0])

    def repeats(self, erased: Container[int], sender: str, text: str) -> bool:
        """Whether a quote or a forward, attributed to `sender`, is of something erased."""
        openings = _openings(text)
        marks = [self._digest("words", opening) for opening in openings]
        if len(openings) == 1:
            marks.append(self._digest("words of", name_key(sender), openings[0]))
        if sender:
            marks.append(self.person_named(sender))
        return any(mark in erased for mark in marks)

    def quote(self, text: str) -> int:
        return self._digest("quote", text)

    def quotes(self, erased: Container[int], parts: Parts) -> bool:
        quote = parts.quote
        return quote is not None and (
            self.quote(quote.text) in erased or self.repeats(erased, quote.sender, quote.text)
        )


def _openings(text: str) -> list[str]:
    lines = (" ".join(line[:200].lstrip("> \t").split()) for line in text.split("\n"))
    return [line[:_OPENING_CHARS].rstrip(".… ") or line for line in lines if line]
