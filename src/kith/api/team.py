"""`Team`: the seats of one server. Each has a home of its own, so no query can cross seats."""

import os
import re
import secrets
import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from kith import config
from kith.api import _handing_over, _seat_rows
from kith.api._arguments import checked_limit
from kith.api.kith import Kith
from kith.api.tokens import Tokens
from kith.errors import ForbiddenError, InvalidArgumentError, KithError
from kith.ledger import ids
from kith.store import team
from kith.text import zones
from kith.text.names import clean_name, name_key
from kith.types import Seat, SeatFunnel, SeatHandover

OWNER = ids.public("seat", team.OWNER)
_NAME = re.compile(r"(?!seat_|token_)\w[\w .@-]{0,39}", re.IGNORECASE)


class Team:
    """The team of the server's home `home`. A seat is named by its name or id.

    The owner's seat, `owner`, is that home itself. One instance may serve many threads.
    """

    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        *,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        self.home = config.find_home(home)
        self.tokens = Tokens(self.home, self._now)
        self._clock = clock
        self._open: dict[tuple[str, bool], Kith] = {}
        self._opening = threading.Lock()

    def seats(self) -> list[Seat]:
        """The owner's comes first."""
        rows = self._rows().values()
        return [_seat_rows.public(self.home, row) for row in rows if not row.is_removed]

    def seat(self, name: str) -> Seat:
        return _seat_rows.public(self.home, _seat_rows.find(self._rows(), name))

    def add(self, name: str, *, manager: bool = False) -> Seat:
        """Its home begins with the owner's time zone and contact schema, and nothing else."""
        name = clean_name(name)
        if not _NAME.fullmatch(name):
            raise InvalidArgumentError(
                "a seat's name has 1 to 40 letters, digits, spaces and . @ - _, "
                "and does not begin with seat_ or token_"
            )
        # Random, so that no seat can come into a folder that another has left.
        folder = secrets.token_hex(8)
        with team.opened(self.home, write=True) as db:
            for other in team.seats(db).values():
                if name_key(other.name) != name_key(name):
                    continue
                if not other.is_removed:
                    raise InvalidArgumentError(f"there is a seat '{other.name}' already")
                if team.is_in_log(db, other.id):
                    raise InvalidArgumentError(
                        f"the log of hand-overs names an earlier '{name}'; choose another name"
                    )
            key = team.add_seat(db, name, folder, manager)
            _furnish(self.home, self.home / config.SEATS / folder)
        return self.seat(ids.public("seat", key))

    def set_manager(self, seat: str, is_manager: bool) -> Seat:
        with team.opened(self.home, write=True) as db:
            team.set_manager(db, _colleague(team.seats(db), seat).id, is_manager)
        return self.seat(seat)

    def remove(self, seat: str) -> Seat:
        """Revokes its tokens and frees its name. Its home stays, for the owner to delete."""
        with team.opened(self.home, write=True) as db:
            row = _colleague(team.seats(db), seat)
            team.remove_seat(db, row.id)
        return _seat_rows.public(self.home, row)

    def open(self, seat: Seat, *, for_agent: bool = False) -> Kith:
        """The seat's home. It stays open until `close`."""
        with self._opening:
            if (seat.id, for_agent) not in self._open:
                self._open[seat.id, for_agent] = Kith(
                    seat.home, for_agent=for_agent, clock=self._clock
                )
            return self._open[seat.id, for_agent]

    def funnels(self) -> list[SeatFunnel]:
        """Counts only, each by the seat's own schema, and without its private contacts."""
        return [self._funnel(seat) for seat in self.seats()]

    def hand_over(self, person: str, *, giver: str, receiver: str, by: str = OWNER) -> SeatHandover:
        """Gives the receiver the giver's hand-over pack on a contact, and logs that.

        The giver keeps the messages, with the verdict `no`, which takes the contact off their list
        of who is due.
        """
        rows = self._rows()
        orderer, source, target = (_seat_rows.find(rows, one) for one in (by, giver, receiver))
        if not orderer.is_manager:
            raise ForbiddenError("only a manager can hand a customer over")
        if source.id == team.OWNER != orderer.id:
            raise ForbiddenError("only the owner can hand over a contact of the owner's")
        if source == target:
            raise InvalidArgumentError("the giver and the receiver are the same seat")
        theirs, ours = (self.open(_seat_rows.public(self.home, one)) for one in (source, target))
        key = _handing_over.customer(theirs, source.name, person)
        # Logged first, so that no crash leaves a hand-over without its entry.
        with team.opened(self.home, write=True) as db:
            at, log = self._now(), team.handovers(db)
            entry = team.begin_handover(db, at, orderer.id, source.id, target.id, key)
        try:
            new_key = _handing_over.deliver(theirs, ours, key, made_by=source.name, to=target.name)
        except InvalidArgumentError:
            with team.opened(self.home, write=True) as db:
                team.cancel_handover(db, entry)
            raise
        earlier = _handing_over.earlier_ids(log, source.id, key, target.id)
        new_key = _handing_over.reunite(ours, new_key, earlier)
        _handing_over.take_up(ours, new_key, giver=source.name)
        _handing_over.let_go(theirs, key, to=target.name)
        with team.opened(self.home, write=True) as db:
            team.finish_handover(db, entry, new_key)
        done = team.HandoverRow(entry, at, orderer.id, source.id, target.id, key, new_key)
        return self._logged(rows, done)

    def log(self, *, limit: int = 100) -> list[SeatHandover]:
        """The hand-overs, the latest first."""
        with team.opened(self.home) as db:
            rows, entries = team.seats(db), team.handovers(db, checked_limit(limit))
        return [self._logged(rows, one) for one in entries]

    def close(self, seat_id: str | None = None) -> None:
        """Closes the homes that were opened, or just one seat's."""
        with self._opening:
            for key in [key for key in self._open if seat_id in (None, key[0])]:
                self._open.pop(key).close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _now(self) -> int:
        return int(self._clock().timestamp() * 1000)

    def _rows(self) -> dict[int, team.SeatRow]:
        with team.opened(self.home) as db:
            return team.seats(db)

    def _funnel(self, seat: Seat) -> SeatFunnel:
        try:
            funnel = self.open(seat, for_agent=True).contacts.funnel()
        except KithError:
            funnel = None
        return SeatFunnel(seat=seat.name, funnel=funnel)

    def _logged(self, rows: Mapping[int, team.SeatRow], entry: team.HandoverRow) -> SeatHandover:
        giver, receiver = rows[entry.giver_id], rows[entry.receiver_id]
        names = [
            _handing_over.name_of(self.open(_seat_rows.public(self.home, row)), key)
            for row, key in ((giver, entry.giver_person), (receiver, entry.receiver_person))
            if key and not row.is_removed
        ]
        return SeatHandover(
            id=ids.public("handover", entry.id),
            at=zones.iso(entry.at),
            by=rows[entry.by_id].name,
            giver=giver.name,
            receiver=receiver.name,
            person=names[-1] if names and all(names) else None,
            giver_person_id=entry.giver_person,
            receiver_person_id=entry.receiver_person,
        )


def _colleague(rows: Mapping[int, team.SeatRow], name: str) -> team.SeatRow:
    found = _seat_rows.find(rows, name)
    if found.id == team.OWNER:
        raise InvalidArgumentError("the owner's seat is the home itself, and cannot be changed")
    return found


def _furnish(server_home: Path, home: Path) -> None:
    """A schema of the owner's own is copied, since a seat reads no file outside its home."""
    from kith.contacts import schema_files

    owners = config.load(server_home)
    name = owners.contact_schema
    path = (
        Path(name)
        if name.lower().endswith(".toml")
        else schema_files.available(server_home).get(name)
    )
    schema_files.find(server_home, name)
    config.make_home(home.parent)
    config.make_home(home)
    if path and path not in schema_files.available(home).values():
        config.write_whole(home / config.SCHEMAS / f"{path.stem}.toml", path.read_bytes())
    chosen = path.stem if path else name
    config.save(home, replace(config.Settings(), timezone=owners.timezone, contact_schema=chosen))
