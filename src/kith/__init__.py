"""Kith: memory of people, from chat history.

Public: `Kith`, `Team`, `KithError`, and the modules `kith.types`, `kith.errors` and
`kith.sources`.
"""

from typing import TYPE_CHECKING

from kith.errors import KithError

if TYPE_CHECKING:
    from kith.api.kith import Kith
    from kith.api.team import Team

__all__ = ["Kith", "KithError", "Team"]


def __getattr__(name: str) -> object:
    # Late, so that `kith --help` loads no store.
    if name == "Kith":
        from kith.api.kith import Kith

        return Kith
    if name == "Team":
        from kith.api.team import Team

        return Team
    raise AttributeError(f"module 'kith' has no attribute '{name}'")
