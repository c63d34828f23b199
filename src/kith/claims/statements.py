"""Holds each statement of a model's answer against the messages that it cites."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from msgspec import Struct, structs

from kith.claims import figures
from kith.claims.claim import Proposal
from kith.claims.gate import Gate, Refusal
from kith.store.rows import WORDED, Row
from kith.text import wordlists
from kith.text.folding import fold
from kith.text.names import name_key
from kith.types import Basis, Origin

_WORDS = wordlists.beside(__file__)
_QUOTED = re.compile(
    r"""「([^」]+)」|『([^』]+)』|“([^”]+)”|"([^"]+)"|(?<![a-z0-9])['‘](.+?)['’](?![a-z0-9])"""
)
_SAYS = re.compile("|".join(_WORDS["says"]))
_ACCORDING_TO = re.compile(f"(?:{'|'.join(_WORDS['according_to'])})$")
_TOLD = re.compile(f"(?:{'|'.join(_WORDS['told'])}) ?$")
_NEW_CLAUSE = re.compile("|".join(_WORDS["new_clause"]))
_EDGE_MARKS = " .,!?…。，！？"
_MOST_CHARS = 1_000


class Cited(Struct):
    message: int
    speaker: str
    quote: str


class Said(Struct):
    text: str
    citations: list[Cited]


class Shown(NamedTuple):
    """A message as the model may see it."""

    row: Row
    #: What the model was given as its sender.
    speaker: str
    is_me: bool
    moment: datetime | None
    #: The speakers of its conversation, if that is one to one.
    parties: frozenset[str]


class _Citations:
    """The gate's destination. A proposal's value is the speaker that the model names."""

    def __init__(self, shown: Mapping[int, Shown]) -> None:
        self._shown = shown

    def typed(self, proposal: Proposal) -> Any:
        return proposal.value

    def may_speak(self, row: Row) -> bool:
        return True

    def basis(self, proposal: Proposal, origin: Origin, row: Row, question: Row | None) -> Basis:
        if name_key(proposal.value) != name_key(self._shown[proposal.message_id].speaker):
            raise Refusal("wrong_speaker")
        return "stated"

    def is_forbidden(self, proposal: Proposal, origin: Origin) -> bool:
        return False

    def is_too_private(self, proposal: Proposal) -> bool:
        return False


class Checker:
    """`shown` is by the numbers that the model was given."""

    def __init__(self, shown: Mapping[int, Shown]) -> None:
        self._shown = shown
        # A forward may be cited, under a speaker that says what it is.
        rows = {
            number: structs.replace(one.row, kind="text") if one.row.kind in WORDED else one.row
            for number, one in shown.items()
        }
        self._gate = Gate(_Citations(shown), rows)
        self.refusals = self._gate.refusals
        self._bearers = _bearers(shown.values())
        spellings = "|".join(map(re.escape, sorted(self._bearers, key=len, reverse=True)))
        self._name = re.compile(rf"(?<![a-z])(?:{spellings or '(?!)'})(?![a-z])")

    def evidence(self, said: Said) -> list[tuple[Row, str]]:
        """The messages and quotes that a statement rests on. None at all if any part fails."""
        quotes = []
        for cited in said.citations:
            one = self._shown.get(cited.message)
            quote = _as_written(cited.quote, one.row.text if one else "")
            proposal = Proposal(
                field="", value=cited.speaker, message_id=cited.message, quote=quote
            )
            if not self._gate.admit([proposal], "model") or one is None:
                return []
            quotes.append((one, quote))
        try:
            self._hold_against(said.text, [one for one, _ in quotes])
        except Refusal as refusal:
            self.refusals[refusal.reason] += 1
            return []
        return [(one.row, quote) for one, quote in quotes]

    def _hold_against(self, text: str, cited: list[Shown]) -> None:
        if not text.strip() or len(text) > _MOST_CHARS:
            raise Refusal("malformed")
        if not cited:
            raise Refusal("no_such_message")
        own_words = _QUOTED.sub(lambda quote: ";".ljust(len(quote[0])), text)
        names = self._names_in(own_words)
        speakers = self._said_to_speak(fold(own_words), names)
        if any(not _by(cited, bearers) for bearers in speakers.values()):
            raise Refusal("wrong_speaker")
        for match in _QUOTED.finditer(text):
            words = _plain(match[match.lastindex or 0]).strip(_EDGE_MARKS)
            holders = [one for one in cited if words in _plain(one.row.text)]
            if not holders:
                raise Refusal("not_verbatim")
            earlier = [place for place in speakers if place < match.start()]
            if speakers and not _by(holders, speakers[max(earlier, default=min(speakers))]):
                raise Refusal("wrong_speaker")
        if not all(self._concerns(cited, name[0]) for name in names):
            raise Refusal("wrong_speaker")
        sources = [(one.row.text, one.moment) for one in cited]
        if not figures.are_borne_out(self._name.sub(self._blank, fold(text)), sources):
            raise Refusal("not_in_quote")

    def _names_in(self, text: str) -> list[re.Match[str]]:
        """In the folded text. "will" is not Will."""
        return [
            name
            for name in self._name.finditer(fold(text))
            if not text[name.start()].islower()
            or name[0] in _WORDS["the_user"]
            or any(speaker[:1].islower() for speaker in self._bearers[name[0]])
        ]

    def _said_to_speak(
        self, own_words: str, names: list[re.Match[str]]
    ) -> dict[int, frozenset[str]]:
        """Those whom the sentence gives words to, by their place in it."""
        found: dict[int, frozenset[str]] = {}
        for name in names:
            before = own_words[: name.start()]
            says = _SAYS.match(own_words, name.end())
            is_subject = says and not self._name.search(says[0]) and not _TOLD.search(before)
            # In "Maya said Alex told her", it is Maya's word that Alex did.
            is_reported = bool(found) and not _NEW_CLAUSE.search(before, max(found))
            if (is_subject or _ACCORDING_TO.search(before)) and not is_reported:
                found[name.start()] = self._bearers[name[0]]
        return found

    def _concerns(self, cited: list[Shown], name: str) -> bool:
        bearers = self._bearers[name]
        return name in _WORDS["the_user"] or any(
            bearers & {one.speaker, *one.parties}
            or name in fold(f"{one.speaker}\n{one.row.text}")
            or any(
                bearers & self._bearers[other] for other in self._name.findall(fold(one.row.text))
            )
            for one in cited
        )

    @staticmethod
    def _blank(name: re.Match[str]) -> str:
        """A name may hold a numeral, as 张三 and Bo2 do. May is needed as a month."""
        return name[0] if name[0].isdigit() or (name[0].isascii() and name[0].isalpha()) else " "


def _bearers(shown: Iterable[Shown]) -> dict[str, frozenset[str]]:
    """The speakers that each name may stand for."""
    found: dict[str, frozenset[str]] = {}
    for one in shown:
        if one.row.kind == "text":
            whole = fold(one.speaker)
            names = [name for name in (whole, *whole.split()[:1]) if len(name) > 1]
            for name in names + (_WORDS["the_user"] if one.is_me else []):
                found[name] = found.get(name, frozenset()) | {one.speaker}
    return found


def _by(cited: list[Shown], speakers: frozenset[str]) -> bool:
    return any(one.speaker in speakers for one in cited)


def _plain(text: str) -> str:
    return " ".join(fold(text).split())


def _as_written(quote: str, text: str) -> str:
    """The model was shown the text on one line."""
    found = re.search(r"\s+".join(map(re.escape, quote.split())), text)
    return found[0] if found else quote
