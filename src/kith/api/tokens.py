"""`team.tokens`: who may come in. Each check reads the file, so a revocation holds at once."""

import hashlib
import secrets
from collections.abc import Callable, Mapping
from pathlib import Path

from kith.api import _seat_rows
from kith.api._arguments import checked_text
from kith.errors import InvalidArgumentError, NotFoundError
from kith.ledger import ids
from kith.store import team
from kith.store.database import Transaction
from kith.text import stamps, zones
from kith.types import IssuedToken, SeatToken, TokenHolder, TokenKind

SIGN_IN_DAYS = 30
_LABEL_CHARS = 80


def new_secret() -> str:
    """The prefix lets scanners for leaked secrets know it."""
    return f"kith_{secrets.token_urlsafe(32)}"


def digest(secret: str) -> bytes:
    """With 256 random bits there is nothing to guess, so it needs no salt and no slowness."""
    return hashlib.sha256(secret.encode(errors="replace")).digest()


class Tokens:
    def __init__(self, home: Path, now: Callable[[], int]) -> None:
        self._home = home
        self._now = now

    def issue(self, seat: str, kind: TokenKind = "person", *, label: str = "") -> IssuedToken:
        """A further token for the seat. Its earlier ones stay good."""
        if kind not in ("person", "program"):
            raise InvalidArgumentError(f"the kind '{kind}' is neither person nor program")
        label = label and checked_text(label, "label", _LABEL_CHARS)
        secret = new_secret()
        with team.opened(self._home, write=True) as db:
            seats = team.seats(db)
            found = _seat_rows.find(seats, seat)
            if found.id == team.OWNER and kind == "person":
                raise InvalidArgumentError(
                    "the owner signs in by the link that `kith web` prints; "
                    "for a program's token, add --program"
                )
            row = team.add_token(db, found.id, kind, label, self._now(), digest(secret))
        return IssuedToken(**vars(_public(seats, row)), token=secret)

    def revoke(self, name: str) -> list[SeatToken]:
        """One token, by its id, or all of a seat's. Browsers that used them are signed out."""
        with team.opened(self._home, write=True) as db:
            seats, rows = team.seats(db), team.tokens(db)
            if (key := ids.key_of("token", name)) is None:
                seat = _seat_rows.find(seats, name)
                rows = [row for row in rows if row.seat_id == seat.id]
            elif not (rows := [row for row in rows if row.id == key]):
                raise NotFoundError(f"there is no token '{name}'. See `kith seat list`")
            for row in rows:
                team.remove_token(db, row.id)
        return [_public(seats, row) for row in rows]

    def list(self) -> list[SeatToken]:
        with team.opened(self._home) as db:
            seats = team.seats(db)
            return [_public(seats, row) for row in team.tokens(db)]

    def holder(self, token: str) -> TokenHolder | None:
        with team.opened(self._home) as db:
            return self._holder(db, team.token_with(db, digest(token)))

    def sign_in(self, token: str) -> str | None:
        """For a person's token, a secret that stands for it in one browser."""
        holder = self.holder(token)
        if holder is None or holder.kind != "person":
            return None
        secret, now = new_secret(), self._now()
        with team.opened(self._home, write=True) as db:
            if not (row := team.token_with(db, digest(token))):
                return None
            team.add_sign_in(db, digest(secret), row.id, now, now + SIGN_IN_DAYS * stamps.DAY)
        return secret

    def signed_in(self, secret: str) -> TokenHolder | None:
        with team.opened(self._home) as db:
            return self._holder(db, team.token_of_sign_in(db, digest(secret), self._now()))

    def sign_out(self, secret: str) -> None:
        if self.signed_in(secret):
            with team.opened(self._home, write=True) as db:
                team.remove_sign_in(db, digest(secret))

    def _holder(self, db: Transaction, row: team.TokenRow | None) -> TokenHolder | None:
        if row is None:
            return None
        seat = _seat_rows.public(self._home, team.seats(db)[row.seat_id])
        return TokenHolder(seat=seat, kind=row.kind)


def _public(seats: Mapping[int, team.SeatRow], row: team.TokenRow) -> SeatToken:
    return SeatToken(
        id=ids.public("token", row.id),
        seat=seats[row.seat_id].name,
        kind=row.kind,
        label=row.label,
        created_at=zones.iso(row.created_at),
    )
