"""Recognises erased people, chats and messages in a piece, under whatever names they bear now."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, field

from kith.ledger.marks import Marks, Role, Said, with_neighbours
from kith.ledger.pairing import is_distinctive
from kith.ledger.spool import Piece, Signature, signature
from kith.ledger.voices import Voice
from kith.sources.reading import Reading

# An id that was not erased speaks against a likeness in the words, so that must be larger.
_HITS_DESPITE_AN_ID = 4


@dataclass(slots=True)
class _Hits:
    """How many of a run of messages are marked as erased."""

    seen: int = 0
    count: int = 0
    #: Under the same name.
    named: int = 0
    first: int = 0
    last: int = 0

    def add(self, *, hit: bool, named: bool = False) -> None:
        self.seen += 1
        if hit:
            self.first, self.last = self.first or self.seen, self.seen
            self.count += 1
            self.named += named

    def reach(self, count: int) -> bool:
        """Chance hits, such as two people laughing in one minute, lie far apart."""
        return self.count >= count and self.count >= 0.8 * (self.last - self.first + 1)


@dataclass(slots=True)
class Recognised:
    whole_chat: bool = False
    people: list[Voice] = field(default_factory=list)
    #: Single messages, by their place in the piece.
    places: set[int] = field(default_factory=set)


class Recogniser:
    """For one piece. `others` are its voices but the user's."""

    def __init__(
        self, marks: Marks, erased: Container[int], piece: Piece, others: list[Voice]
    ) -> None:
        self._marks = marks
        self._erased = erased
        self._piece = piece
        self._others = others
        self._by_sender: defaultdict[Signature, _Hits] = defaultdict(_Hits)
        self._in_chat = _Hits()
        self._their_hits = 0
        self._found = Recognised()

    def recognise(self, people_in_it: int) -> Recognised:
        numbered = (((n, at, r), r.kind, r.text) for n, (at, r) in enumerate(self._piece))
        for (place, at, reading), before, after in with_neighbours(numbered):
            said = Said(reading.text, reading.time.ms if reading.time else None, at, before, after)
            if self._weigh(reading, said):
                self._found.places.add(place)
        self._found.people = list(filter(self._is_erased_person, self._others))
        is_group = self._piece.chat.is_group
        is_direct = is_group is False or (is_group is None and people_in_it <= 2)
        self._found.whole_chat = (is_direct and bool(self._found.people)) or self._is_erased_chat()
        return self._found

    def _has(self, marks: set[int]) -> bool:
        return any(mark in self._erased for mark in marks)

    def _signs(self, role: Role, said: Said, name: str) -> tuple[bool, bool, bool]:
        marks = self._marks
        found = marks.after(role, said), marks.before(role, said), marks.by(role, said, name)
        return self._has(found[0]), self._has(found[1]), self._has(found[2])

    def _weigh(self, reading: Reading, said: Said) -> bool:
        """Counts the message's hits. Returns whether it is erased, whatever the rest are."""
        marks, hits = self._marks, self._by_sender[signature(reading)]
        same_id = marks.with_id(reading.id, reading.sender, said.at) if reading.id else None
        is_known = marks.text(reading.text) in self._erased
        is_single = same_id in self._erased or (is_known and self._is_single(said))
        if reading.kind == "notice":
            return is_single or marks.person_named(reading.sender) in self._erased
        if not is_known:
            hits.add(hit=False)
            self._in_chat.add(hit=False)
            return is_single
        after, before, named = self._signs("person", said, reading.sender)
        hits.add(hit=after or before or named, named=named)
        theirs = self._signs("chat, theirs", said, reading.sender)
        self._their_hits += any(theirs)
        self._in_chat.add(
            hit=any(theirs) or any(self._signs("chat, mine", said, reading.sender)), named=theirs[2]
        )
        # Too few lines to know a person by, but these words stood in just this place.
        in_its_place = after + before + named >= 2 and is_distinctive(reading.text)
        return is_single or in_its_place

    def _is_single(self, said: Said) -> bool:
        marks, chat = self._marks, self._piece.chat
        witnesses = [chat.id or "", *(voice.name for voice in self._others)]
        # My greeting may open and close a hundred chats, so an end is no neighbour here.
        beside = marks.after("single", said) if said.before else set()
        beside |= marks.before("single", said) if said.after or not self._others else set()
        return self._has(beside) or any(
            self._has(marks.by("single", said, witness)) for witness in filter(None, witnesses)
        )

    def _is_erased_person(self, voice: Voice) -> bool:
        marks, chat = self._marks, self._piece.chat
        hits = [self._by_sender[spelt] for spelt in voice.signatures]
        if voice.id:
            by_id = marks.account(chat.platform, voice.id) in self._erased
            return by_id or any(
                one.reach(2 if one.named >= 2 else _HITS_DESPITE_AN_ID) for one in hits
            )
        by_name = marks.address_book_name(chat.platform, voice.name) in self._erased
        return (chat.address_book_names and by_name) or any(
            one.named or one.reach(2) for one in hits
        )

    def _is_erased_chat(self) -> bool:
        marks, chat, hits = self._marks, self._piece.chat, self._in_chat
        # My own words alone may be a greeting that I sent to everyone.
        is_shared = self._their_hits > 0 or not self._others
        if chat.id:
            by_id = marks.conversation(chat.platform, chat.id) in self._erased
            return by_id or (is_shared and hits.reach(2 * _HITS_DESPITE_AN_ID))
        if chat.title and marks.title(chat.platform, chat.title) in self._erased:
            return True
        begins_alike = hits.first == 1 and hits.reach(2 if hits.named else 3)
        is_within = hits.count == hits.seen > 0 and (hits.named > 0 or not self._others)
        return is_shared and (hits.reach(4) or begins_alike or is_within)
