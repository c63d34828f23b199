"""Takes what an erasure reaches out of the requests, their trail and the knowledge base."""

from collections.abc import Container, Iterable, Iterator

from kith.ledger.directory import NOTES, Directory
from kith.ledger.erasure_targets import Target
from kith.ledger.marks import Marks
from kith.ledger.pairing import is_distinctive
from kith.replies import erased_words
from kith.replies.addressees import Addressees
from kith.replies.book import Book
from kith.replies.erased_words import Lines, texts_in
from kith.store import knowledge, messages, replies, tombstones
from kith.store.database import Transaction
from kith.store.knowledge import SampleRow
from kith.store.replies import Addressee, CandidateRow, RequestRow
from kith.store.rows import WORDED, Row
from kith.store.scope import Scope
from kith.text import slips
from kith.text.names import name_key


def before(db: Transaction, cutoff: int) -> None:
    """As with a forward, a recent decision on old words is not old itself."""
    knowledge.delete_before(db, cutoff)
    replies.erase_before(db, cutoff)


def by_tombstones(db: Transaction, spared: Container[str]) -> None:
    """For a restored store: takes out what an import would keep out, but the `spared` requests."""
    erased, requests = erased_words.Tombstones(db), replies.oldest_first(db)
    knowledge.delete(db, [one.id or 0 for one in knowledge.samples(db) if erased.of_sample(one)])
    replies.erase(
        db,
        [one.id for one in requests if one.id not in spared and erased.of_request(one)],
        [
            (one.id, number)
            for one in requests
            for number, candidate in one.candidates.items()
            if erased.of_candidate(one, candidate.text)
        ],
    )


class Sweep:
    """Made before the ledger erases `target`, while its words can be read, and finished after.

    With `everything`, only stock that the user added for everyone can stay.
    """

    def __init__(
        self, db: Transaction, directory: Directory, target: Target, *, everything: bool
    ) -> None:
        self._db, self._everything = db, everything
        self._requests = replies.oldest_first(db)
        self._book = Book(knowledge.head(db), knowledge.samples(db))
        self._addressees = Addressees(db, directory)
        self._still_said = erased_words.still_said(db)
        chats = [one for one in target.conversations if one.platform != NOTES]
        self._people = {p for one in chats if not one.is_group for p in one.others}
        self._people.update(filter(None, [target.person]))
        names = [one.title for one in chats] + (target.person.names if target.person else [])
        self._names = set(map(name_key, names))
        #: Of one message that is erased by itself: its words, and whom its chat is with.
        self._single = [slips.key(r.text) for r in messages.by_id(db, target.message_ids)]
        self._its_chat = {
            person
            for row in messages.by_id(db, target.message_ids)
            for person in directory.conversations[row.conversation_id].others
        }
        self._theirs, self._mine = Lines(), Lines()
        self._ids: set[int] = set()
        for row in _rows(db, target) if self._requests or self._book != Book() else ():
            self._ids.add(row.id)
            is_mine = directory.senders[row.sender_id].is_me and not self._single
            if row.kind in WORDED:
                (self._mine if is_mine else self._theirs).add(row.text, row.at)

    def finish(self, erasure_id: int | None) -> None:
        db = self._db
        left = {one.id for one in knowledge.with_ids(db, (s.id or 0 for s in self._book.samples))}
        samples = [s for s in self._book.samples if s.id not in left or self._takes_sample(s)]
        gone = {one.id or 0 for one in samples}
        knowledge.delete(db, gone)
        self._sweep_head()
        requests: list[RequestRow] = []
        candidates: list[tuple[RequestRow, int]] = []
        for one in self._requests:
            taken = [n for n, c in one.candidates.items() if self._takes_candidate(one, c, gone)]
            decided = {step.text for step in one.trail}
            # What went to one person from a sample of another's is no longer the other's.
            own = (one.candidates[n] for n in taken if one.candidates[n].sample_id not in gone)
            if self._takes_request(one) or any(c.text in decided for c in own):
                requests.append(one)
            else:
                candidates += ((one, number) for number in taken)
        replies.erase(db, (one.id for one in requests), [(one.id, n) for one, n in candidates])
        if erasure_id:
            marks = Marks(tombstones.salt(db))
            found = {erased_words.sample_mark(marks, one) for one in samples}
            found.update(erased_words.request_mark(marks, one) for one in requests)
            found.update(
                erased_words.candidate_mark(marks, one, one.candidates[number].text)
                for one, number in candidates
            )
            tombstones.add(db, erasure_id, found)

    def _takes_request(self, one: RequestRow) -> bool:
        written = [one.input, *texts_in([(s.text, s.detail) for s in one.trail])]
        return (
            self._everything
            or self._is_erased(one.to)
            or not self._ids.isdisjoint(one.message_ids)
            or self._repeats([*written, *texts_in(one.imported)], one.to)
        )

    def _takes_candidate(self, request: RequestRow, one: CandidateRow, samples: set[int]) -> bool:
        return (
            one.sample_id in samples
            or not self._ids.isdisjoint(one.message_ids)
            or self._repeats(texts_in(one.document), request.to)
        )

    def _takes_sample(self, one: SampleRow) -> bool:
        if self._everything and (one.origin != "added" or one.to):
            return True
        texts = list(texts_in(one.document))
        if self._is_erased(one.to) or self._repeats(texts, one.to):
            return True
        # Stock that was there before the user said it did not come from that chat.
        mine = (said for text in texts for said in self._mine.within(text))
        is_of_no_chat = one.to is None and not self._everything
        return is_of_no_chat and any(at < one.at and not self._still_said(ln) for ln, at in mine)

    def _sweep_head(self) -> None:
        book, is_changed = self._book, False
        for entries in (
            *(intent.get("responses") or [] for intent in book.intents.values()),
            *book.templates.values(),
        ):
            kept = [one for one in entries if not self._repeats(texts_in(one), None)]
            is_changed |= len(kept) < len(entries)
            entries[:] = kept
        if is_changed:
            knowledge.put_head(self._db, book.head)

    def _is_erased(self, to: Addressee | None) -> bool:
        if to is None:
            return False
        if to.account_id is not None and (person := self._addressees.person(to)):
            return person in self._people
        bearers = self._addressees.may_be(to)
        return not self._people.isdisjoint(bearers) if bearers else name_key(to.name) in self._names

    def _repeats(self, texts: Iterable[str], to: Addressee | None) -> bool:
        """Whether any has the erased words of others, or of the one message."""
        is_its_chat = bool(to and self._its_chat.intersection(self._addressees.may_be(to)))
        for text in texts:
            if any(self._single or not self._still_said(ln) for ln, _ in self._theirs.within(text)):
                return True
            for line in text.split("\n") if self._single else ():
                key = slips.key(line)
                if is_distinctive(key) and any(key in whole for whole in self._single):
                    return True
                if is_its_chat and key and key in self._single:
                    return True
        return False


def _rows(db: Transaction, target: Target) -> Iterator[Row]:
    yield from messages.by_id(db, target.message_ids)
    for conversation in target.conversations:
        yield from messages.in_order(db, [conversation.id], Scope())
    for sender in target.senders:
        only = Scope(frozenset([sender.row.id]))
        yield from messages.in_order(db, [sender.conversation.id], only)
