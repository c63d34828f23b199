"""Groups accounts into people: a pure function of what imports showed and the user decided."""

from collections import defaultdict
from collections.abc import Iterable

from kith.ledger.partition import Partition
from kith.store import accounts, changes, decisions
from kith.store.accounts import ME, AccountRow
from kith.store.database import Transaction
from kith.store.decisions import Decision
from kith.text.names import name_key


def regroup(db: Transaction) -> dict[int, int]:
    """Brings every account's person up to date, keeping ids where it can. Returns them."""
    everyone = accounts.everyone(db)
    decided = decisions.in_order(db)
    same = _joined_by_evidence(accounts.links(db), decided)
    mine = _mine(db, same, decided)
    split_off = {same.root(key) for one in decided if one.kind == "split" for key in one.accounts}

    kept_apart = mine | split_off
    namesakes: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for account in everyone:
        if account.from_address_book and same.root(account.id) not in kept_apart:
            namesakes[account.platform, name_key(account.name)].append(account.id)
    for bearers in namesakes.values():
        same.join(bearers)

    groups: defaultdict[int, list[AccountRow]] = defaultdict(list)
    for account in everyone:
        groups[same.root(account.id)].append(account)
    people = {account.id: ME for root in mine for account in groups.pop(root, ())}
    heirs: dict[int, int] = {}
    taken = {ME}
    # What is split off gets the new id.
    for root in sorted(groups, key=lambda root: (root in split_off, root)):
        earlier = {account.person_id for account in groups[root] if account.person_id} - taken
        person_id = min(earlier) if earlier else accounts.create_person(db)
        taken.add(person_id)
        heirs |= dict.fromkeys(earlier, person_id)
        people |= {account.id: person_id for account in groups[root]}
    accounts.assign(
        db,
        {a.id: people[a.id] for a in everyone if a.person_id != people[a.id]},
        {old: heir for old, heir in heirs.items() if old not in taken},
    )
    changes.record(db, "people")
    return people


def _joined_by_evidence(links: Iterable[tuple[int, int]], decided: list[Decision]) -> Partition:
    """By links and merges, less what a later split parted."""
    bonds = [set(pair) for pair in links]
    for decision in decided:
        chosen = set(decision.accounts)
        if decision.kind == "merge":
            bonds.append(chosen)
        elif decision.kind == "split":
            # Its value is the last account that there was: a later rename is not undone by it.
            bonds = [
                part
                for bond in bonds
                for part in (
                    (bond & chosen, bond - chosen) if max(bond) <= decision.value else (bond,)
                )
                if part
            ]
    same = Partition()
    for bond in bonds:
        same.join(bond)
    return same


def _mine(db: Transaction, same: Partition, decided: list[Decision]) -> set[int]:
    """The groups that are me. The user's latest word decides, then a format's, then a default."""
    account_of = {sender.id: sender.account_id for sender in accounts.senders(db)}
    events: list[tuple[tuple[int, int], int, str]] = []
    order_in_import = {"default": 0, "other": 1, "marked": 2, "told": 3}
    for seen in accounts.appearances(db):
        if seen.me and (account_id := account_of[seen.sender_id]):
            events.append(((seen.import_id, order_in_import[seen.me]), account_id, seen.me))
    for decision in decided:
        when = decision.after_import, len(order_in_import) + decision.id
        for account_id in decision.accounts if decision.kind == "me" else ():
            events.append((when, account_id, "ruled" if decision.value else "ruled out"))

    verdicts: dict[int, str] = {}
    for _, account_id, basis in sorted(events):
        root = same.root(account_id)
        earlier = verdicts.get(root)
        by_user = basis in ("told", "ruled", "ruled out")
        if by_user or earlier is None or (basis != "default" and not earlier.startswith("ruled")):
            verdicts[root] = basis
    return {root for root, basis in verdicts.items() if basis not in ("other", "ruled out")}
