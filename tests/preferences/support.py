import json
from datetime import UTC, datetime, timedelta

from kith import Kith

START = datetime(2025, 3, 14, 9, tzinfo=UTC)
TERSE = ("From now on keep your answers short.", "I prefer concise replies.")


class Clock:
    def __init__(self):
        self.now = START + timedelta(hours=1)

    def __call__(self):
        return self.now

    def pass_days(self, days):
        self.now += timedelta(days=days)


class User:
    """A home with a clock of its own, seen by the user and by an agent."""

    def __init__(self, home):
        self.clock = Clock()
        self.kith = Kith(home, clock=self.clock)
        self.agent = Kith(home, clock=self.clock, for_agent=True)
        self.prefs = self.kith.preferences
        self.profile = home / "PROFILE.md"
        self._said = 0

    def says(self, *texts, chat="c", assistant=True):
        """A minute apart, and later than all that was said before."""
        first, self._said = self._said, self._said + len(texts)
        turns = [("Me", text, 60 * n) for n, text in enumerate(texts, first)]
        return self.talks(turns, chat=chat, assistant=assistant)

    def talks(self, turns, *, chat="c", assistant=True):
        """Each turn is a sender, a text and its seconds from the start."""
        rows = [
            {"sender": who, "text": text, "conversation_id": chat}
            | {"timestamp": (START + timedelta(seconds=seconds)).isoformat()}
            for who, text, seconds in turns
        ]
        return self.kith.imports.add(json.dumps(rows).encode(), me="Me", assistant=assistant)

    def active(self):
        return {one.key: one.value for one in self.prefs.list().facets if one.state == "active"}

    def observed(self):
        return [(f"{one.facet_class}/{one.key}", one.value) for one in self.prefs.evidence()]

    def edits(self, old, new, path=None):
        path = path or self.profile
        assert old.encode() in path.read_bytes()
        path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.kith.close()
        self.agent.close()
