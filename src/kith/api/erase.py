"""`kith.erase`: making Kith forget."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from kith import config
from kith.api import _elsewhere, _preference_files, _reply_forgetting
from kith.api._home import Home
from kith.api._snapshot import Snapshot
from kith.api.messages import find_message
from kith.errors import DeclinedError, InvalidArgumentError, NotFoundError
from kith.ledger import erasing, erasure_targets, ids, lookup, mentions
from kith.ledger.directory import PersonEntry
from kith.ledger.erasure_targets import Target
from kith.ledger.marks import Marks
from kith.store import accounts, decisions, files, imports, knowledge, replies, tombstones
from kith.text import zones
from kith.text.names import name_key
from kith.types import Erased, ErasePlan, Erasure

#: Asked before anything goes. It is not called while the store is locked.
Confirm: TypeAlias = Callable[[ErasePlan], bool] | None

_STILL_NAMED_SHOWN = 50
_QUOTE_CHARS = 200


class Erase:
    """An erasure leaves a tombstone, so that no import brings it back. A deletion leaves none."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def person(self, person: str, *, confirm: Confirm = None) -> Erased:
        """Erases the user's one-to-one chats with them, and their own messages in groups."""

        def choose(now: Snapshot) -> Target:
            found = _person(now, person)
            if found.is_me:
                raise InvalidArgumentError(f"{found.name} is you; to erase all, use `kith reset`")
            return erasure_targets.of_person(found)

        return self._carry_out(choose, confirm)

    def conversation(
        self, conversation: str, *, tombstone: bool = True, confirm: Confirm = None
    ) -> Erased:
        def choose(now: Snapshot) -> Target:
            found = lookup.conversation(now.directory, conversation)
            return Target([found], tombstone="conversation" if tombstone else None)

        return self._carry_out(choose, confirm)

    def message(self, message_id: str, *, confirm: Confirm = None) -> Erased:
        def choose(now: Snapshot) -> Target:
            return Target(message_ids=[find_message(now, message_id).id], tombstone="message")

        return self._carry_out(choose, confirm)

    def delete_conversations_with(self, name: str, *, confirm: Confirm = None) -> Erased:
        """Deletes every conversation, groups too, in which anyone of that name takes part."""

        def choose(now: Snapshot) -> Target:
            everyone = now.directory.people.values()
            bearers = [one for one in everyone if name_key(name) in map(name_key, one.names)]
            bearers = bearers or [_person(now, name)]
            if not bearers[0].senders:
                return Target(person=bearers[0])
            return Target(list(dict.fromkeys(c for one in bearers for c in one.conversations)))

        return self._carry_out(choose, confirm)

    def reset(self, *, confirm: Confirm = None) -> Erased:
        """Deletes all chats, replies and the user's names. Earlier erasures still hold."""

        def choose(now: Snapshot) -> Target:
            return Target(list(now.directory.conversations.values()))

        def clear(now: Snapshot) -> None:
            for one in imports.newest_first(now.db):
                imports.delete(now.db, one.id)
            decided = decisions.in_order(now.db)
            decisions.delete(now.db, (one.id for one in decided if one.kind != "erase"))
            accounts.delete_unheld(now.db)
            nameless = replace(now.settings, name="", aliases=(), platform_aliases={})
            config.save(self._home.path, nameless)
            _preference_files.empty_free_text(self._home)

        return self._carry_out(choose, confirm, clear, everything=True)

    def older_than(self, days: int, *, confirm: Confirm = None) -> Erased:
        """Deletes older messages once. The setting `retention_days` does so continually."""
        cutoff = self._home.cutoff(days)
        return self._carry_out(
            lambda now: erasure_targets.older_than(now.db, now.directory, cutoff), confirm
        )

    def lift(self, name: str) -> list[Erasure]:
        """Lets imports bring back what was erased, by the erasure's id or the name it was given."""
        standing = {erasure.id: erasure for erasure in self.list()}
        lifted: list[int] = []
        if standing:
            with self._home.database.writing() as db:
                mark = Marks(tombstones.salt(db)).label(name)
                key = ids.key_of("erasure", name) if name.strip() in standing else None
                lifted = [key] if key else tombstones.erasures_with(db, mark)
                decisions.delete(db, lifted)
        if not lifted:
            raise NotFoundError(f"nothing called '{name}' is erased. See `kith erase --list`")
        return [standing[ids.public("erasure", key)] for key in lifted]

    def list(self) -> list[Erasure]:
        """The erasures that hold, oldest first."""
        with self._home.database.reading() as db:
            return [
                Erasure(id=ids.public("erasure", one.id), erased_at=zones.iso(one.at), of=one.value)
                for one in decisions.in_order(db)
                if one.kind == "erase"
            ]

    def _carry_out(
        self,
        choose: Callable[[Snapshot], Target],
        confirm: Confirm,
        finish: Callable[[Snapshot], None] = lambda now: None,
        *,
        everything: bool = False,
    ) -> Erased:
        with self._home.reading() as now:
            target = choose(now)
        titles = tuple(conversation.title for conversation in target.conversations)
        if confirm and not confirm(ErasePlan(messages=target.message_count, conversations=titles)):
            raise DeclinedError("not confirmed, so nothing was erased; --yes does not ask")
        with self._home.erasing() as now:
            target = choose(now)
            requests, samples = replies.count(now.db), knowledge.count(now.db)
            sweep_replies = _reply_forgetting.sweep(now, target, everything=everything)
            outcome = erasing.erase(now.db, now.directory, target, self._home.now())
            sweep_replies(outcome.erasure_id)
            finish(now)
            requests, samples = requests - replies.count(now.db), samples - knowledge.count(now.db)
            files.forget(now.db, [path for path in files.paths(now.db) if not Path(path).exists()])
            before = {key for key, one in now.directory.people.items() if not one.is_me}
        done = self._home.database.scrub()
        with self._home.reading() as now:
            unreached = files.paths(now.db) + _elsewhere.existing(self._home.path)
            unreached += map(str, filter(None, [config.personamcp_store(self._home.path)]))
            naming = mentions.of(now.db, now.directory, target.person) if target.person else []
            focus = target.person.names if target.person else ()
            return Erased(
                erasure_id=ids.public("erasure", outcome.erasure_id)
                if outcome.erasure_id
                else None,
                messages=outcome.messages,
                conversations=len(target.conversations),
                people=len(before - now.directory.people.keys()),
                quotes=outcome.quotes,
                requests=requests,
                samples=samples,
                still_named=tuple(
                    now.views.evidence(row, _QUOTE_CHARS, focus)
                    for row in naming[:_STILL_NAMED_SHOWN]
                ),
                still_named_total=len(naming),
                unreached_files=tuple(dict.fromkeys(unreached)),
                pending=not done,
            )


def _person(now: Snapshot, name: str) -> PersonEntry:
    try:
        return lookup.person(now.directory, name)
    except NotFoundError:
        if stranger := _reply_forgetting.stranger(now, name):
            return stranger
        raise
