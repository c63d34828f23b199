"""Who talks with whom: the user with each contact, and members of groups with each other."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from kith.api._snapshot import Snapshot
from kith.ledger import ids, views
from kith.ledger.directory import ConversationEntry
from kith.ledger.rows import parts_of
from kith.store import messages
from kith.store.accounts import ME
from kith.store.scope import Scope
from kith.text.stamps import MINUTE
from kith.types import Talker, TalkGraph, Tie

Pair = tuple[int, int]

_MOST_GROUPS = 20
#: Shared among the groups that are read.
_MESSAGES_READ = 6_000
_TIES_PER_PERSON = 3
_TURN = 5 * MINUTE


def of(now: Snapshot, group: ConversationEntry | None, limit: int) -> TalkGraph:
    people = now.directory.people
    groups = [group] if group else [c for c in now.directory.conversations.values() if c.is_group]
    groups.sort(key=lambda one: -max((s.row.last_at or 0 for s in one.senders), default=0))
    read = groups[:_MOST_GROUPS]
    each = _MESSAGES_READ // max(len(read), 2)
    exchanges = Counter(pair for one in read for pair in _exchanges(now, one, each))
    direct: Counter[Pair] = Counter()
    for person in people.values() if ME in people and not group else ():
        chats = (chat for chat in person.chats if not chat.with_assistant)
        if count := sum(views.message_count(chat.senders) for chat in chats):
            direct[_pair(ME, person.id)] = count
    # The two counts are not comparable, so contacts and members of groups take places in turn.
    ranked = zip_longest(direct.most_common(), exchanges.most_common())
    pairs = list(dict.fromkeys(one[0] for one in chain.from_iterable(ranked) if one))
    shown: dict[int, None] = {}
    for pair in pairs:
        if len({*shown, *pair} - {ME}) <= limit:
            shown |= dict.fromkeys(pair)
    among = [pair for pair in pairs if pair[0] in shown and pair[1] in shown]
    ties = _keeping_everyone(among, _TIES_PER_PERSON * limit)
    return TalkGraph(
        people=tuple(
            Talker(
                person_id=ids.public("person", key),
                name=now.views.veil(people[key].name),
                is_me=key == ME,
            )
            for key in _clustered(list(shown), ties)
        ),
        ties=tuple(
            Tie(
                person_ids=(ids.public("person", pair[0]), ids.public("person", pair[1])),
                direct_messages=direct[pair],
                group_exchanges=exchanges[pair],
            )
            for pair in sorted(ties, key=lambda one: (-direct[one], -exchanges[one]))
        ),
        messages_per_group=each,
        omitted={
            "people": len(set(chain.from_iterable(pairs))) - len(shown),
            "ties": len(among) - len(ties),
            "groups": len(groups) - len(read),
        },
    )


def _pair(one: int, other: int) -> Pair:
    return min(one, other), max(one, other)


def _exchanges(now: Snapshot, group: ConversationEntry, most: int) -> Iterator[Pair]:
    """A message is to those whom it quotes or mentions, and else to whoever spoke just before."""
    latest = list(islice(messages.newest_first(now.db, group.id, Scope()), most))
    rows = [row for row in reversed(latest) if row.kind != "notice"]
    speakers = {one.row.id: one.person.id for one in group.senders if one.person}
    quoted = messages.by_id(now.db, {row.reply_to for row in rows if row.reply_to})
    authors = {row.id: speakers.get(row.sender_id) for row in quoted}
    called = _names_in(group)
    longest_first = "|".join(map(re.escape, sorted(called, key=len, reverse=True)))
    mention = re.compile(rf"(?<![A-Za-z0-9])@({longest_first})(?![A-Za-z0-9])")
    for before, row in zip([None, *rows], rows, strict=False):
        names = [*(parts_of(row.parts).mentions if row.parts else ())]
        names += mention.findall(row.text) if "@" in row.text and row.kind == "text" else ()
        heard = {authors.get(row.reply_to or 0), *map(called.get, names)} - {None}
        if not heard and before and row.at - before.at <= _TURN:
            heard = {speakers.get(before.sender_id)}
        if speaker := speakers.get(row.sender_id):
            yield from (_pair(speaker, one) for one in heard if one and one != speaker)


def _names_in(group: ConversationEntry) -> dict[str, int | None]:
    """A name that two members bear calls neither."""
    called: dict[str, int | None] = {}
    for sender in group.senders:
        if sender.person and sender.account:
            for name in filter(None, (sender.row.name, sender.account.external_id)):
                key = sender.person.id
                called[name] = key if called.get(name, key) == key else None
    return called


def _keeping_everyone(pairs: list[Pair], most: int) -> list[Pair]:
    """The first few, with each person's first among them."""
    firsts = {key: pair for pair in reversed(pairs) for key in pair}
    return list(dict.fromkeys([*firsts.values(), *pairs]))[:most]


def _clustered(people: list[int], ties: list[Pair]) -> list[int]:
    """Each is followed by those whom they talk with. Everyone talks with the user."""
    ordered: list[int] = []

    def place(key: int) -> None:
        if key not in ordered:
            ordered.append(key)
            for pair in (one for one in ties if key in one and ME not in one):
                place(sum(pair) - key)

    for key in people:
        place(key)
    return ordered
