"""The tools for groups."""

from kith.api.kith import Kith
from kith.mcp.registering import Registrar


def add(tool: Registrar, kith: Kith) -> None:
    pass
