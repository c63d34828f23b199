"""Finds the stored conversations that a piece continues."""

from collections import defaultdict

from kith.ledger import overlap
from kith.ledger.candidates import Candidates
from kith.ledger.overlap import Overlap
from kith.ledger.sameness import is_same_chat
from kith.ledger.spool import Piece
from kith.ledger.voices import Voice
from kith.store import accounts, conversations, messages
from kith.store.conversations import ANY_PLATFORM, ChatRow
from kith.store.database import Transaction
from kith.text.names import name_key
from kith.text.stamps import MINUTE


class Continuations:
    """What is known of the stored conversations, kept current through one import."""

    def __init__(self, db: Transaction, import_id: int) -> None:
        self._db = db
        self._import_id = import_id
        self._reload()

    def _reload(self) -> None:
        self._chats: defaultdict[int, list[ChatRow]] = defaultdict(list)
        self._by_key: dict[tuple[str, str, str], int] = {}
        self._on_platform: defaultdict[str, set[int]] = defaultdict(set)
        self._with_id_from: defaultdict[str, set[int]] = defaultdict(set)
        self._candidates = Candidates(self._db)
        self.loosely_timed = messages.loosely_timed_conversations(self._db)
        for chat in conversations.chats(self._db):
            self._note(chat)

    def add(self, chat: ChatRow, *, loosely_timed: bool) -> None:
        conversations.add_chat(self._db, chat)
        self._note(chat)
        self._candidates.changed(chat.conversation_id)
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
        if piece.placement:
            return [Overlap(key) for key in [piece.placement.conversation_id] if key]
        named = self._by_key.get(("id", chat.platform, chat.id or ""))
        if named is None and chat.known_by_title:
            named = self._by_key.get(("title", chat.platform, name_key(chat.title)))
        aligned = []
        for candidate in sorted(self._candidates_for(piece, voices) - {named}):
            measured = self._measure(piece, voices, candidate)
            label = self._same_label(piece, candidate)
            is_new = all(one.import_id == self._import_id for one in self._chats[candidate])
            if is_same_chat(self._db, measured, voices, same_label=label, same_import=is_new):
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

    def _candidates_for(self, piece: Piece, voices: list[Voice]) -> set[int]:
        chat = piece.chat
        platforms = self._on_platform if chat.platform in ANY_PLATFORM else (chat.platform,)
        eligible = set[int]().union(
            *(self._on_platform.get(name, ()) for name in {*platforms, *ANY_PLATFORM})
        )
        if chat.id:
            eligible -= self._with_id_from[piece.format]
        loose = eligible if piece.is_loosely_timed else self.loosely_timed
        return self._candidates.among(eligible, loose, piece, voices) if eligible else eligible
