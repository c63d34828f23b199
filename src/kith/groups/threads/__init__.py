"""Untangles the interleaved talk of a group into threads."""

from kith.groups.threads.lines import Line, Threads
from kith.groups.threads.untangling import untangle

__all__ = ["Line", "Threads", "untangle"]
