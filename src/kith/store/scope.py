"""Which messages a query may see."""

from dataclasses import dataclass

from kith.store.values import EACH, as_json


@dataclass(frozen=True, slots=True)
class Scope:
    """A sender row is one account in one conversation: every filter but time is a set of them."""

    #: None means all of them.
    senders: frozenset[int] | None = None
    since: int | None = None
    #: Exclusive.
    until: int | None = None

    def allows(self, sender_id: int, at: int) -> bool:
        return (
            (self.senders is None or sender_id in self.senders)
            and (self.since is None or at >= self.since)
            and (self.until is None or at < self.until)
        )

    def condition(self) -> tuple[str, list[str | int]]:
        """SQL on `messages AS m`, and its parameters."""
        tests: list[tuple[str, str | int | None]] = [
            (f"m.sender_id IN {EACH}", None if self.senders is None else as_json(self.senders)),
            ("m.at >= ?", self.since),
            ("m.at < ?", self.until),
        ]
        used = [(test, value) for test, value in tests if value is not None]
        return " AND ".join(test for test, _ in used) or "1", [value for _, value in used]
