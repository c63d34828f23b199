"""Turns a token or a cookie into a visitor, and keeps up the homes that have been visited."""

import hmac
import threading
from contextlib import ExitStack
from pathlib import Path

from kith.api.team import OWNER, Team
from kith.api.tokens import digest, new_secret
from kith.errors import ForbiddenError
from kith.mcp import upkeep
from kith.types import Seat
from kith.web import pages
from kith.web.pages import uploads
from kith.web.visitor import Visitor


class Access:
    def __init__(self, team: Team) -> None:
        self.team = team
        #: Good for this run only, as are the owner's sign-ins. Neither is written anywhere.
        self.owner_token = new_secret()
        self._owner = team.seat(OWNER)
        self._owners_sign_ins: set[bytes] = set()
        self._upkeeps: dict[str, ExitStack] = {}
        self._warmed: set[str] = set()
        self._lock = threading.Lock()

    def sign_in(self, token: str) -> str | None:
        """The value for a cookie. It is not the token, since other ports are sent it too."""
        if not self._is_owners(token):
            return self.team.tokens.sign_in(token)
        secret = new_secret()
        self._owners_sign_ins.add(digest(secret))
        return secret

    def sign_out(self, cookie: str) -> None:
        self._owners_sign_ins.discard(digest(cookie))
        self.team.tokens.sign_out(cookie)

    def person(self, cookie: str) -> Visitor | None:
        seat = self._owner
        if digest(cookie) not in self._owners_sign_ins:
            if not (holder := self.team.tokens.signed_in(cookie)):
                return None
            seat = holder.seat
        return self._visitor(seat, csrf=digest(f"csrf {cookie}").hex())

    def program(self, token: str) -> Visitor | None:
        if self._is_owners(token):
            return self._visitor(self._owner, csrf="")
        holder = self.team.tokens.holder(token)
        if holder and holder.kind != "program":
            # A program that was given it could sign in, and approve its own replies.
            raise ForbiddenError(
                "that is a person's token; make a program's with `kith seat token NAME --program`"
            )
        return self._visitor(holder.seat, csrf="") if holder else None

    def start(self) -> None:
        self._discard_uploads()
        self._enter(self._owner, is_person=True)

    def leave_removed(self) -> None:
        """Lets go of the files of seats that are gone, so that deleting them frees them."""
        with self._lock:
            for gone in self._upkeeps.keys() - {seat.id for seat in self.team.seats()}:
                self._upkeeps.pop(gone).close()
                self.team.close(gone)

    def close(self) -> None:
        with self._lock:
            while self._upkeeps:
                self._upkeeps.popitem()[1].close()
        self._discard_uploads()
        self.team.close()

    def _discard_uploads(self) -> None:
        for seat in self.team.seats():
            uploads.discard_all(Path(seat.home))

    def _is_owners(self, token: str) -> bool:
        return hmac.compare_digest(digest(token), digest(self.owner_token))

    def _visitor(self, seat: Seat, *, csrf: str) -> Visitor:
        self._enter(seat, is_person=bool(csrf))
        return Visitor(
            seat=seat.name,
            is_owner=seat.is_owner,
            is_manager=seat.is_manager,
            kith=self.team.open(seat, for_agent=not csrf),
            csrf=csrf,
        )

    def _enter(self, seat: Seat, *, is_person: bool) -> None:
        with self._lock:
            if seat.id not in self._upkeeps:
                kith = self.team.open(seat, for_agent=True)
                self._upkeeps[seat.id] = stack = ExitStack()
                stack.enter_context(upkeep.running(kith))
            if is_person and seat.id not in self._warmed:
                self._warmed.add(seat.id)
                pages.warm(self.team.open(seat))
