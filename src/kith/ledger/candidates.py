"""Narrows the stored conversations down to those that a piece may overlap.

Two cuts of one chat share an end of one of them, so only the ends are looked for. Measuring an
overlap is dear, and a greeting that I sent to everyone is in every chat, so a chat with none of
the piece's people in it needs more than my own words to be a candidate.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator

from kith.ledger import pairing
from kith.ledger.spool import Piece, Placed
from kith.ledger.voices import Voice
from kith.store import accounts, messages, search_index
from kith.store.database import Transaction
from kith.text import tokens
from kith.text.names import name_key
from kith.text.stamps import DAY

_PROBES = 3
_PROBE_TOKENS = 12
_MOST_PROBE_HITS = 2000
_NOBODY = ""


class Candidates:
    def __init__(self, db: Transaction) -> None:
        self._db = db
        self._looked_at: set[int] = set()
        self._openings: defaultdict[str, set[tuple[int, int, int]]] = defaultdict(set)
        #: Conversations by the name or id of anyone in them but me.
        self._with: defaultdict[str, set[int]] = defaultdict(set)
        self._my_names: set[str] = set()

    def changed(self, conversation_id: int) -> None:
        self._looked_at.discard(conversation_id)

    def among(
        self, eligible: set[int], loose: Collection[int], piece: Piece, voices: list[Voice]
    ) -> set[int]:
        """`loose` are those for which times say nothing."""
        for conversation_id in eligible - self._looked_at:
            self._look_at(conversation_id)
        others = [v for v in voices if v.is_somebody and name_key(v.name) not in self._my_names]
        handles = [_NOBODY, *(name_key(v.name) for v in others), *(v.id for v in others if v.id)]
        acquainted = set[int]().union(*(self._with.get(handle, ()) for handle in handles))
        acquainted = acquainted & eligible if others else eligible

        ends, telling = _Ends(), _Ends()
        openings_seen: set[tuple[int, int]] = set()
        has_speech = any(voice.spoken for voice in voices)
        for at, reading in piece:
            if reading.kind != "notice" or not has_speech:
                ends.add((at, reading))
            if reading.kind == "text" and pairing.is_distinctive(reading.text):
                telling.add((at, reading))
            openings_seen.update(
                (key, rank)
                for key, rank, stored_at in self._openings.get(reading.text, ())
                if abs(stored_at - at) < DAY or key in loose
            )
        sightings = Counter(key for key, _ in openings_seen)
        found = {key for key, n in sightings.items() if n >= _PROBES or key in acquainted}
        for at, reading in telling:
            is_mine = name_key(reading.sender) in self._my_names
            if loose or not is_mine:
                saying = self._saying(reading.text, at, loose)
                found |= saying & acquainted if is_mine else saying
        for at, reading in ends if acquainted else ():
            found |= messages.conversations_saying(
                self._db, acquainted - found, reading.text, at - DAY, at + DAY
            )
        return found & eligible

    def _look_at(self, conversation_id: int) -> None:
        self._looked_at.add(conversation_id)
        for rank, row in enumerate(messages.opening(self._db, conversation_id, _PROBES)):
            self._openings[row.text].add((conversation_id, rank, row.at))
        members = {one.id: one for one in accounts.in_conversation(self._db, conversation_id)}
        handles: list[str] = []
        for sender in accounts.senders(self._db, conversation_id):
            account = members.get(sender.account_id or 0)
            if account and account.person_id == accounts.ME:
                self._my_names.add(name_key(sender.name))
            elif account:
                handles += filter(None, (name_key(sender.name), account.external_id))
        for handle in handles or [_NOBODY]:
            self._with[handle].add(conversation_id)

    def _saying(self, text: str, at: int, loose: Collection[int]) -> set[int]:
        phrase = tuple(tokens.tokens(text[:200])[:_PROBE_TOKENS])
        ids = search_index.with_phrase(self._db, phrase, _MOST_PROBE_HITS) if phrase else []
        return {
            row.conversation_id
            for row in messages.by_id(self._db, ids)
            if row.text == text and (abs(row.at - at) < DAY or row.conversation_id in loose)
        }


class _Ends:
    """The first and last few of a stream."""

    def __init__(self) -> None:
        self._first: list[Placed] = []
        self._last: deque[Placed] = deque(maxlen=_PROBES)

    def add(self, placed: Placed) -> None:
        (self._first if len(self._first) < _PROBES else self._last).append(placed)

    def __iter__(self) -> Iterator[Placed]:
        return iter((*self._first, *self._last))
