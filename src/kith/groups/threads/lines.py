"""What is untangled, and what comes of it."""

from dataclasses import dataclass

from kith.types import Kind


@dataclass(frozen=True, slots=True)
class Line:
    speaker: int
    text: str
    #: In milliseconds.
    at: int | None = None
    kind: Kind = "text"
    #: The index of an earlier line. Any other number is no link.
    reply_to: int | None = None
    #: The speakers that the source marks as mentioned.
    mentions: tuple[int, ...] = ()
    #: The text in its quote box.
    quoted: str = ""


@dataclass(frozen=True, slots=True)
class Threads:
    """Each list has one entry for each line."""

    #: Numbered from 0, in order of first line.
    thread_of: list[int]
    #: The earlier line that it answers or carries on. Only a thread's first line has none.
    parent: list[int | None]
    #: Whether the parent is known by a reply link or a quote, not inferred.
    is_certain: list[bool]
    #: The other speakers whom it mentions or calls by name.
    addressed: list[tuple[int, ...]]

    def groups(self) -> list[list[int]]:
        """The lines of each thread, in order of first line."""
        groups: dict[int, list[int]] = {}
        for index, thread in enumerate(self.thread_of):
            groups.setdefault(thread, []).append(index)
        return list(groups.values())
