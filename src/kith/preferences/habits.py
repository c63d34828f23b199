"""What the ledger itself shows of the user: their accounts, and the channel that they use."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from kith.claims.claim import Proposal
from kith.ledger.directory import NOTES, Directory, Sender
from kith.preferences import checks
from kith.preferences.observation import Observation, Sign, observed, proposal
from kith.store import messages, preferences
from kith.store.accounts import ME
from kith.store.conversations import ANY_PLATFORM
from kith.store.database import Transaction
from kith.store.rows import Row
from kith.text.stamps import DAY

# Four half-lives. Without a limit, one message in an app of years ago would outweigh today's.
_CHANNEL_DAYS = 28
_FEWEST_IN_A_DAY = 3
_QUOTE_CHARS = 80


def observations(db: Transaction, directory: Directory, until: int | None) -> list[Observation]:
    me = directory.people.get(ME)
    senders = [
        one
        for one in (me.senders if me else ())
        if one.row.texts
        and not one.conversation.with_assistant
        and one.conversation.platform not in (*ANY_PLATFORM, NOTES)
    ]
    found = [*_accounts(db, senders, until), *_channels(db, senders, until)]
    gate = checks.gate((row for row, _ in found), {s.row.id for s in senders}, with_assistant=False)
    return list(map(observed, gate.admit((one for _, one in found), "rule")))


def _accounts(
    db: Transaction, senders: list[Sender], until: int | None
) -> Iterator[tuple[Row, Proposal]]:
    """An account is one piece of evidence, as fresh as the last message from it."""
    latest = {s.account: s for s in sorted(senders, key=lambda one: one.row.last_at or 0)}
    for account, sender in latest.items():
        row = preferences.last_text(db, sender.row, until) if account else None
        if account is None or row is None:
            continue
        platform = sender.conversation.platform
        fields = {"address" if platform == "email" else "id": account.external_id}
        fields |= {"name": sender.row.name} if sender.row.name != account.external_id else {}
        for name, value in fields.items():
            if value:
                sign = Sign(value, "structural", 0.9, "account")
                yield row, proposal("identity", f"{platform}:{name}", sign, row, _opening(row))


def _channels(
    db: Transaction, senders: list[Sender], until: int | None
) -> Iterator[tuple[Row, Proposal]]:
    """A day is one piece of evidence, for the platform on which the user wrote most."""
    newest = max((one.row.last_at or 0 for one in senders), default=0)
    newest = newest if until is None else min(newest, until)
    since = (newest // DAY - _CHANNEL_DAYS + 1) * DAY
    active = {one.row.id: one for one in senders if (one.row.last_at or 0) >= since}
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    cited: dict[tuple[int, str], int] = {}
    for sender_id, day, count, message_id in preferences.texts_by_day(
        db, [one.row for one in active.values()], since, newest
    ):
        platform = active[sender_id].conversation.platform
        counts[day][platform] += count
        cited[day, platform] = message_id
    busiest = {day: max(sorted(some), key=some.__getitem__) for day, some in counts.items()}
    chosen = {
        cited[day, platform]: platform
        for day, platform in busiest.items()
        if counts[day][platform] >= _FEWEST_IN_A_DAY
    }
    for row in messages.by_id(db, chosen):
        sign = Sign(chosen[row.id], "recurrence", 0.6, "channel")
        yield row, proposal("channel", "primary", sign, row, _opening(row))


def _opening(row: Row) -> str:
    return row.text.strip()[:_QUOTE_CHARS]
