"""The capture log, and settling what a capture held for review."""

import os
from typing import Literal

from kith.api import _capture_log, _filing, _outside, _whose_chat
from kith.api._arguments import checked_limit, checked_text
from kith.api._home import Home
from kith.api._snapshot import Snapshot
from kith.errors import InvalidArgumentError, NotFoundError
from kith.ledger import ids, live, lookup
from kith.ledger.directory import ConversationEntry, PersonEntry
from kith.store import captures
from kith.store.captures import CaptureRow, HeldRow
from kith.text.names import name_key
from kith.types import CaptureReport, Settled


class Review:
    def __init__(self, home: Home) -> None:
        self._home = home

    def log(
        self, *, conversation: str | None = None, only_held: bool = False, limit: int | None = None
    ) -> list[CaptureReport]:
        """The latest first."""
        with self._home.reading() as now:
            rows = self._shown(now)
            if conversation is not None:
                wanted = lookup.conversation(now.directory, conversation).id
                rows = [one for one in rows if one.conversation_id == wanted]
            found = [one for one in _capture_log.reports(now, rows) if one.held or not only_held]
            return found[: None if limit is None else checked_limit(limit)]

    def get(self, capture_id: str) -> CaptureReport:
        """By its id, or that of something which it held."""
        with self._home.reading() as now:
            return _capture_log.reports(now, [self._capture(now, capture_id)])[0]

    def picture(self, name: str) -> bytes:
        """As PNG: a held message, or the title of a capture that was refused for it."""
        with self._home.reading() as now:
            png = (
                self._held(now, name).png
                if ids.key_of("held", name)
                else self._capture(now, name).title_png
            )
        if png is None:
            raise NotFoundError(f"no picture was kept for {name}")
        return png

    def write_picture(
        self, name: str, destination: str | os.PathLike[str], *, overwrite: bool = False
    ) -> str | None:
        png = self.picture(name)
        _outside.kind_of(destination, None, ["png"])
        return _outside.write(self._home, destination, lambda out: out.write(png), overwrite)

    def settle_message(self, held_id: str, speaker: Literal["me", "them"] | str) -> Settled:
        """Says who said a held message. In a group, `speaker` is `me` or a member's name."""
        with self._home.writing() as now:
            held = self._held(now, held_id, "message")
            chat = now.directory.conversations[self._capture(now, held_id).conversation_id or 0]
            is_me = name_key(speaker) in ("me", "我")
            venue = live.within(now.directory, now.settings, chat, _other(chat, speaker, is_me))
            added = _filing.settle_message(now, held, venue, is_me=is_me, at=self._home.now())
        return Settled(held_id=held_id, added=added, conversation_id=ids.public("conv", chat.id))

    def settle_chat(
        self,
        held_id: str,
        *,
        contact: str | None = None,
        group: str | None = None,
        new: bool = False,
    ) -> Settled:
        """Files a held chat. With no name it goes under its title, with `new` as another chat."""
        with self._home.writing() as now:
            held, row = self._held(now, held_id, "chat"), self._capture(now, held_id)
            filing = _filing.of_held_chat(row, held)
            if contact is None and group is None:
                if not row.title:
                    raise InvalidArgumentError("it has no title; give --contact or --group")
                contact, group = (None, row.title) if filing.tally.is_group else (row.title, None)
            chosen = _whose_chat.named(now, contact, group, new=new)
            captures.release(now.db, [held.id])
            days = now.settings.retention_days
            row = _filing.store(now, filing, chosen, self._home.cutoff(days) if days else None)
            (report,) = _capture_log.reports(now, [row])
        return Settled(held_id=held_id, added=report.added, conversation_id=report.conversation_id)

    def accept_new_titles(self) -> list[Settled]:
        """Files every chat that is held only for its title being new, and met once."""
        waiting = [held for one in reversed(self.log(only_held=True)) for held in one.held]
        titles = [name_key(held.name) for held in waiting if held.kind == "chat"]
        new = (held for held in waiting if held.reason == _whose_chat.NEW_TITLE)
        return [self.settle_chat(held.id) for held in new if titles.count(name_key(held.name)) == 1]

    def discard(self, held_id: str) -> Settled:
        with self._home.writing(changes_my_words=False) as now:
            held = self._held(now, held_id)
            captures.release(now.db, [held.id])
            captures.delete(now.db, [held.capture_id] if held.kind == "chat" else [])
        return Settled(held_id=held_id, added=0, conversation_id=None)

    def _shown(self, now: Snapshot) -> list[CaptureRow]:
        # It holds words that are neither masked nor known to be anyone's.
        return [] if self._home.is_for_agent else captures.newest_first(now.db)

    def _capture(self, now: Snapshot, name: str) -> CaptureRow:
        key = (
            self._held(now, name).capture_id
            if ids.key_of("held", name)
            else ids.key_of("capture", name)
        )
        for row in self._shown(now):
            if row.id == key:
                return row
        raise NotFoundError(f"there is no capture '{name}'. See `kith capture log`")

    def _held(self, now: Snapshot, name: str, kind: str | None = None) -> HeldRow:
        waiting = [] if self._home.is_for_agent else captures.waiting(now.db)
        held = next((one for one in waiting if one.id == ids.key_of("held", name)), None)
        if held is None:
            raise NotFoundError(f"nothing is held as '{name}'. See `kith capture log --held`")
        if kind not in (None, held.kind):
            remedy = "--from me, them or NAME" if kind == "chat" else "--contact, --group or --new"
            raise InvalidArgumentError(f"{name} is a {held.kind}; settle it with {remedy}")
        return held


def _other(chat: ConversationEntry, speaker: str, is_me: bool) -> PersonEntry | str | None:
    if is_me:
        return None
    wanted = name_key(checked_text(speaker, "name", 200))
    bearers = [one for one in chat.others if wanted in map(name_key, one.names)]
    if not chat.is_group and chat.others and (bearers or wanted in ("them", "对方")):
        return chat.others[0]
    if not chat.is_group or wanted in ("them", "对方"):
        raise InvalidArgumentError(
            "name the member who said it" if chat.is_group else "say me or them"
        )
    return bearers[0] if len(bearers) == 1 else speaker
