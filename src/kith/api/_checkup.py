"""Holds what is derived against the ledger, and works it out again."""

from collections.abc import Iterator

import msgspec

from kith.contacts import desk as contact_desk
from kith.ledger import ids, people
from kith.preferences import desk as preference_desk
from kith.store import (
    answers,
    changes,
    derived_check,
    index_check,
    messages,
    scrubbing,
    search_index,
    segments,
    structure,
)
from kith.store.database import Transaction
from kith.store.segments import Segment
from kith.text.quotes import first_few
from kith.types import HealthCheck, Problem

_SHOWN = 3


def of_structure(db: Transaction) -> list[Problem]:
    """With any of these, nothing else that the store says can be relied on."""
    if gone := structure.missing(db):
        message = f"the store lacks {first_few(list(gone), _SHOWN)}"
        return [Problem(check="store", message=message, fixable=all(gone.values()))]
    if faults := structure.faults(db):
        return [
            Problem(check="store", message=f"the store is damaged: {first_few(faults, _SHOWN)}")
        ]
    return []


def of_content(db: Transaction) -> Iterator[Problem]:
    for table, count in structure.orphans(db).items():
        message = f"{count:,} row(s) of {table} refer to rows that are gone"
        yield Problem(check="references", message=message, fixable=table in structure.DERIVED)
    wordings = "lacks {}", "holds {} that the ledger lacks", "has other words for {}"
    for wording, keys in zip(wordings, index_check.differences(db), strict=True):
        if keys:
            named = first_few([ids.public("msg", key) for key in keys[: _SHOWN + 1]], _SHOWN)
            message = wording.format(f"{len(keys):,} message(s) ({named})")
            yield Problem(check="index", message=f"the search index {message}")
    damaged, baseless = _segment_faults(db)
    baseless += sum(derived_check.baseless_claims(db).values())
    counts: tuple[tuple[HealthCheck, int, str], ...] = (
        ("tallies", derived_check.miscounted_senders(db), "sender(s) are miscounted"),
        ("tallies", derived_check.accounts_of_nobody(db), "account(s) belong to no person"),
        ("references", derived_check.dangling_replies(db), "reply link(s) lead nowhere"),
        ("vectors", derived_check.misfit_vectors(db), "vector(s) do not fit model or message"),
        ("vectors", derived_check.miscounted_vectors(db), "count(s) of vectors are wrong"),
        ("vectors", derived_check.wrong_shelves(db), "pack(s) of vectors are wrong or missing"),
        ("segments", damaged, "derived segment(s) are damaged"),
        ("evidence", baseless, "claim(s) quote words that are not in their message"),
    )
    for check, count, what in counts:
        if count:
            yield Problem(check=check, message=f"{count:,} {what}")


def mend(db: Transaction, checks: set[HealthCheck]) -> None:
    """Changes no message's content, and no decision."""
    if "store" in checks:
        structure.make_missing(db)
        structure.remake_indexes(db)
    if checks & {"store", "index"}:
        search_index.rebuild(db)
    structure.delete_derived_orphans(db)
    answers.delete(db, derived_check.baseless_claims(db))
    derived_check.count_anew(db)
    derived_check.shelve_anew(db)
    segments.delete_all(db)
    people.regroup(db)
    # What was left over may be words that the ledger no longer has.
    scrubbing.begin(db)


def _segment_faults(db: Transaction) -> tuple[int, int]:
    """How many are damaged, and how many of the rules' claims in the others lack their words."""
    damaged = baseless = 0
    watermark = changes.watermark(db)
    for segment in segments.every(db):
        if segment is None or segment.watermark > watermark:
            damaged += 1
        elif not changes.since(db, segment.conversation_id, segment.watermark):
            quotes = _quotes_in(segment)
            texts = {row.id: row.text for row in messages.by_id(db, (key for key, _ in quotes))}
            baseless += sum(key not in texts or quote not in texts[key] for key, quote in quotes)
    return damaged, baseless


def _quotes_in(segment: Segment) -> list[tuple[int, str]]:
    desk = {"facts": contact_desk, preference_desk.TASK: preference_desk}.get(
        segment.kind.replace(",", " ").partition(" ")[0]
    )
    try:
        return list(desk.quotes_in(segment.content)) if desk else []
    except msgspec.DecodeError:  # Another version wrote it, so no read will use it.
        return []
