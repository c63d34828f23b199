"""Gives each voice of a piece its account and its sender row."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from kith.ledger.overlap import Overlap
from kith.ledger.partition import Partition
from kith.ledger.spool import Piece, Signature
from kith.ledger.voices import Voice, WhoIsMe
from kith.store import accounts
from kith.store.accounts import ME, AccountRow, Appearance, SenderRow
from kith.store.database import Transaction

_NOBODY = 0


@dataclass(frozen=True, slots=True)
class Cast:
    senders: dict[Signature, int]
    #: For every sender row of the conversation, a number that is equal for one person.
    speakers: dict[int, int]
    accounts: dict[Voice, int]
    #: Old and new names that only the messages showed to be one sender's.
    renamed: list[tuple[str, str]]
    #: The number in `speakers` that is the user's, if they are in it.
    me: int | None


class Casting:
    """For one piece in one conversation."""

    def __init__(self, db: Transaction, import_id: int, conversation_id: int, piece: Piece) -> None:
        self._db = db
        self._import_id = import_id
        self._conversation_id = conversation_id
        self._piece = piece
        self._renamed: list[tuple[str, str]] = []
        self._members = {a.id: a for a in accounts.in_conversation(db, conversation_id)}
        self._rows = {row.id: row for row in accounts.senders(db, conversation_id)}
        self._row_by_key = {(row.account_id, row.name): row for row in self._rows.values()}
        self._named: defaultdict[str, set[int]] = defaultdict(set)
        for row in self._rows.values():
            if row.account_id:
                self._named[row.name].add(row.account_id)

    def cast(self, voices: list[Voice], overlaps: list[Overlap], who: WhoIsMe) -> Cast:
        known = set(self._members)
        cast = {voice: account for voice in voices if (account := self._account(voice))}
        self._link_renamed(cast, known, overlaps)
        rows = {voice: self._sender_row(cast.get(voice), voice.name) for voice in voices}

        same = Partition()
        for pair in accounts.links(self._db, self._members):
            same.join(pair)
        by_person: defaultdict[int | None, list[int]] = defaultdict(list)
        for member in self._members.values():
            by_person[member.person_id].append(member.id)
        for person_id, theirs in by_person.items():
            same.join(theirs if person_id else ())
        mine = {same.root(account_id) for account_id in by_person[ME]}
        already_me = [voice for voice, account_id in cast.items() if same.root(account_id) in mine]
        verdicts = who.judge(list(cast), self._piece.chat.platform, already_me)
        my_accounts = [*mine, *(cast[v] for v, basis in verdicts.items() if basis != "other")]
        same.join(my_accounts)

        captured_at = self._piece.last_at
        accounts.add_appearances(
            self._db,
            (
                Appearance(
                    self._import_id,
                    row.id,
                    verdicts.get(voice),
                    captured_at,
                    voice.last_at,
                    voice.other_names,
                    voice.other_ids,
                )
                for voice, row in rows.items()
            ),
        )
        # The next piece of this import must see who is me, though people are settled at its end.
        now_me = [cast[voice] for voice, basis in verdicts.items() if basis in ("told", "marked")]
        now_me += (cast[v] for v in verdicts if verdicts[v] == "default" and cast[v] not in known)
        accounts.assign(self._db, dict.fromkeys(now_me, ME), {})
        return Cast(
            {spelt: row.id for voice, row in rows.items() for spelt in voice.signatures},
            {row.id: same.root(row.account_id or _NOBODY) for row in self._rows.values()},
            cast,
            self._renamed,
            same.root(my_accounts[0]) if my_accounts else None,
        )

    def _account(self, voice: Voice) -> int | None:
        chat = self._piece.chat
        placement = self._piece.placement
        if placement and voice.name in placement.accounts:
            account = accounts.with_id(self._db, placement.accounts[voice.name])
        elif voice.id:
            account = accounts.with_external_id(self._db, chat.platform, voice.id)
        else:
            bearers = sorted(self._named[voice.name])
            without_id = [key for key in bearers if not self._members[key].external_id]
            if without_id or len(bearers) == 1:
                return (without_id or bearers)[0]
            account = None
        if account is None and voice.is_somebody:
            account = accounts.create(
                self._db,
                AccountRow(
                    id=0,
                    platform=chat.platform,
                    external_id=voice.id,
                    conversation_id=None if voice.id else self._conversation_id,
                    name=voice.name,
                    from_address_book=chat.address_book_names and not voice.id,
                    person_id=None,
                ),
            )
        if account is None:
            return None
        self._members[account.id] = account
        return account.id

    def _link_renamed(
        self, cast: dict[Voice, int], known: set[int], overlaps: list[Overlap]
    ) -> None:
        """Links accounts that said the same things at the same times, or bear one name here."""
        present = set(cast.values())
        ids_named = Counter(voice.name for voice in cast if voice.id)
        for voice, account_id in cast.items():
            others = {self._elected(voice, one, account_id in known) for one in overlaps} - present
            if not voice.id or ids_named[voice.name] == 1:
                bearers = self._named[voice.name]
                others |= {key for key in bearers if not self._members[key].external_id}
            for other in others - {account_id}:
                if other is not None:
                    accounts.link(self._db, self._import_id, account_id, other)
                    if account_id not in known and other not in self._named[voice.name]:
                        self._renamed.append((self._members[other].name, voice.name))

    def _elected(self, voice: Voice, overlap: Overlap, is_known: bool) -> int | None:
        votes: Counter[int | None] = Counter()
        for sender_id, count in overlap.votes.get(voice, Counter()).items():
            votes[self._rows[sender_id].account_id] += count
        if not votes:
            return None
        ((winner, count),) = votes.most_common(1)
        # A lone "ok" may be someone else's, said in the same minute on the other side of a cut.
        telling = any(self._rows[key].account_id == winner for key in overlap.distinctive)
        enough = count >= 2 or (not is_known and (telling or overlap.matched >= 3))
        return winner if enough and count >= 0.8 * votes.total() else None

    def _sender_row(self, account_id: int | None, name: str) -> SenderRow:
        if (account_id, name) not in self._row_by_key:
            row = accounts.create_sender(self._db, self._conversation_id, account_id, name)
            self._rows[row.id] = self._row_by_key[account_id, name] = row
        return self._row_by_key[account_id, name]
