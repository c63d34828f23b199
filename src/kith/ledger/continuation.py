"""Finds the stored conversations that a piece continues."""

from collections import defaultdict, deque
from collections.abc import Iterator

from kith.ledger import overlap, pairing
from kith.ledger.overlap import Overlap
from kith.ledger.spool import Piece, Placed
from kith.ledger.voices import Voice
from kith.store import accounts, conversations, messages, search_index
from kith.store.conversations import ANY_PLATFORM, ChatRow
from kith.store.database import Transaction
from kith.text import tokens
from kith.text.names import name_key
from kith.text.stamps import DAY, MINUTE

_PROBES = 3
_PROBE_TOKENS = 12
_MOST_PROBE_HITS = 2000


class Continuations:
    """What is known of the stored conversations, kept current through one import."""

    def __init__(self, db: Transaction) -> None:
        self._db = db
        self._reload()

    def _reload(self) -> None:
        self._chats: defaultdict[int, list[ChatRow]] = defaultdict(list)
        self._by_key: dict[tuple[str, str, str], int] = {}
        self._on_platform: defaultdict[str, set[int]] = defaultdict(set)
        self._with_id_from: defaultdict[str, set[int]] = defaultdict(set)
        self._openings: defaultdict[str, set[tuple[int, int]]] = defaultdict(set)
        self._opened: set[int] = set()
        self.loosely_timed = messages.loosely_timed_conversations(self._db)
        for chat in conversations.chats(self._db):
            self._note(chat)

    def add(self, chat: ChatRow, *, loosely_timed: bool) -> None:
        conversations.add_chat(self._db, chat)
        self._note(chat)
        self._opened.discard(chat.conversation_id)
        if loosely_timed:
            self.loosely_timed.add(chat.conversation_id)

    def _note(self, chat: ChatRow) -> None:
        self._chats[chat.conversation_id].append(chat)
        self._on_platform[chat.platform].add(chat.conversation_id)
        if chat.external_id:
            self._by_key["id", chat.platform, chat.external_id] = chat.conversation_id
            self._with_id_from[chat.format].add(chat.conversation_id)
        if chat.known_by_title:
            self._by_key["title", chat.platform, name_key(chat.title)] = chat.conversation_id

    def find(self, piece: Piece, voices: list[Voice]) -> list[Overlap]:
        """Several, when the piece bridges the gap between two conversations. The oldest first."""
        chat = piece.chat
        named = self._by_key.get(("id", chat.platform, chat.id or ""))
        if named is None and chat.known_by_title:
            named = self._by_key.get(("title", chat.platform, name_key(chat.title)))
        aligned = []
        for candidate in sorted(self._candidates(piece) - {named}):
            measured = self._measure(piece, voices, candidate)
            label = self._same_label(piece, candidate)
            if overlap.is_same_chat(self._db, measured, voices, same_label=label):
                aligned.append(measured)
        aligned.sort(key=lambda one: -one.matched)
        if named is not None:
            aligned.insert(0, self._overlap_with_named(piece, voices, named))
        return sorted(self._parts_of_one(aligned), key=lambda one: one.conversation_id)

    def merge(self, absorbed: int, into: int) -> None:
        spans = [messages.span(self._db, key) or (0, 0) for key in (absorbed, into)]
        conversations.merge(self._db, absorbed, into, absorbed_is_earlier=spans[0] < spans[1])
        self._reload()

    def _measure(self, piece: Piece, voices: list[Voice], conversation_id: int) -> Overlap:
        loose = piece.is_loosely_timed or conversation_id in self.loosely_timed
        return overlap.measure(self._db, piece, voices, conversation_id, loose=loose)

    def _overlap_with_named(self, piece: Piece, voices: list[Voice], key: int) -> Overlap:
        """Measuring is of use only where a sender may be renamed, or the clock another."""
        names = {sender.name for sender in accounts.senders(self._db, key)}
        same_format = all(chat.format == piece.format for chat in self._chats[key])
        if same_format and piece.bases == {"instant"} and all(v.name in names for v in voices):
            return Overlap(key)
        return self._measure(piece, voices, key)

    def _parts_of_one(self, best_first: list[Overlap]) -> list[Overlap]:
        """Conversations that run side by side, or have different ids, are not one chat's parts."""
        kept: list[tuple[Overlap, int, int]] = []
        has_id = False
        for one in best_first:
            first, last = messages.span(self._db, one.conversation_id) or (0, 0)
            own_id = any(chat.external_id for chat in self._chats[one.conversation_id])
            apart = all(min(last, end) - max(first, start) < MINUTE for _, start, end in kept)
            if apart and not (has_id and own_id):
                kept.append((one, first, last))
                has_id |= own_id
        return [one for one, _, _ in kept]

    def _same_label(self, piece: Piece, conversation_id: int) -> bool | None:
        chats = self._chats[conversation_id]
        kinds = {chat.is_group for chat in chats if chat.is_group is not None}
        if piece.chat.is_group is not None and kinds and piece.chat.is_group not in kinds:
            return False
        titles = {name_key(chat.title) for chat in chats if chat.title}
        return name_key(piece.chat.title) in titles if piece.chat.title and titles else None

    def _candidates(self, piece: Piece) -> set[int]:
        """Two cuts of one chat share an end of one of them, so only the ends are looked for."""
        chat = piece.chat
        platforms = self._on_platform if chat.platform in ANY_PLATFORM else (chat.platform,)
        eligible = set[int]().union(
            *(self._on_platform.get(name, ()) for name in {*platforms, *ANY_PLATFORM})
        )
        if chat.id:
            eligible -= self._with_id_from[piece.format]
        if not eligible:
            return eligible
        for conversation_id in eligible - self._opened:
            for row in messages.opening(self._db, conversation_id, _PROBES):
                self._openings[row.text].add((conversation_id, row.at))
        self._opened |= eligible

        loose = eligible if piece.is_loosely_timed else self.loosely_timed
        ends, telling = _Ends(), _Ends()
        sightings: set[tuple[int, int]] = set()
        has_speech = any(tally.spoken for tally in piece.senders.values())
        for at, reading in piece:
            if reading.kind != "notice" or not has_speech:
                ends.add((at, reading))
            if reading.kind == "text" and pairing.is_distinctive(reading.text):
                telling.add((at, reading))
            for conversation_id, stored_at in self._openings.get(reading.text, ()):
                sightings.add((conversation_id, 0 if abs(stored_at - at) < DAY else DAY))
        for at, reading in telling:
            phrase = tuple(tokens.tokens(reading.text[:200])[:_PROBE_TOKENS])
            ids = search_index.with_phrase(self._db, phrase, _MOST_PROBE_HITS) if phrase else []
            for row in messages.by_id(self._db, ids):
                if row.text == reading.text:
                    sightings.add((row.conversation_id, abs(row.at - at)))
        found = {key for key, distance in sightings if distance < DAY or key in loose}
        for at, reading in ends:
            found |= messages.conversations_saying(
                self._db, eligible - found, reading.text, at - DAY, at + DAY
            )
        return found & eligible


class _Ends:
    """The first and last few of a stream."""

    def __init__(self) -> None:
        self._first: list[Placed] = []
        self._last: deque[Placed] = deque(maxlen=_PROBES)

    def add(self, placed: Placed) -> None:
        (self._first if len(self._first) < _PROBES else self._last).append(placed)

    def __iter__(self) -> Iterator[Placed]:
        return iter((*self._first, *self._last))
