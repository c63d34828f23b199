"""Finds a seat among the stored ones, and gives it its public form."""

from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path

from kith import config
from kith.errors import NotFoundError
from kith.ledger import ids
from kith.store import team
from kith.store.team import SeatRow
from kith.text.names import name_key
from kith.types import Seat


def find(seats: Mapping[int, SeatRow], name: str) -> SeatRow:
    """By id or name, among those that are not removed."""
    present = [one for one in seats.values() if not one.is_removed]
    for one in present:
        if one.id == ids.key_of("seat", name) or name_key(one.name) == name_key(name):
            return one
    near = get_close_matches(name[:100], [one.name for one in present], 3)
    hint = f"Did you mean: {', '.join(near)}?" if near else "See `kith seat list`"
    raise NotFoundError(f"there is no seat '{name[:100]}'. {hint}")


def public(server_home: Path, row: SeatRow) -> Seat:
    return Seat(
        id=ids.public("seat", row.id),
        name=row.name,
        is_owner=row.id == team.OWNER,
        is_manager=bool(row.is_manager),
        home=str(server_home / config.SEATS / row.folder if row.folder else server_home),
    )
