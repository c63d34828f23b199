"""Whom a request is from. The guard sets `request.state.visitor` before any route runs."""

from dataclasses import dataclass

from kith.api.kith import Kith


@dataclass(frozen=True, kw_only=True)
class Visitor:
    #: The seat's name.
    seat: str
    #: The server's own home is theirs, and so are its commands, environment and screen.
    is_owner: bool
    is_manager: bool
    #: The seat's home. For a program's token, as agents may see it.
    kith: Kith
    #: What each of their forms must carry. Empty for a program.
    csrf: str
