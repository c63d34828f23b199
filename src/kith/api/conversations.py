"""`kith.conversations`."""

from dataclasses import replace

from kith.api import _stats
from kith.api._home import Home
from kith.errors import InvalidArgumentError
from kith.ledger import deciding, lookup
from kith.text.names import has_part, name_key
from kith.types import Conversation, PlatformUse

_LONGEST_CONTEXT = 80


class Conversations:
    def __init__(self, home: Home) -> None:
        self._home = home

    def get(self, conversation: str) -> Conversation:
        """By id, id in the source, or title."""
        with self._home.reading() as now:
            return now.views.conversation(lookup.conversation(now.directory, conversation))

    def set_private(self, conversation: str, private: bool = True) -> Conversation:
        """Hides it from agents and models."""
        with self._home.writing() as now:
            entry = lookup.conversation(now.directory, conversation)
            deciding.about_conversation(now.db, self._home.now(), "private", private, entry)
        return replace(now.views.conversation(entry), private=private)

    def set_context(self, conversation: str, context: str) -> Conversation:
        """Labels the kind of talk, such as "business", so that its style is measured apart."""
        context = context.strip()
        if not 0 < len(context) <= _LONGEST_CONTEXT:
            raise InvalidArgumentError(f"a context has 1 to {_LONGEST_CONTEXT} characters")
        with self._home.writing() as now:
            entry = lookup.conversation(now.directory, conversation)
            deciding.about_conversation(now.db, self._home.now(), "context", context, entry)
        return replace(now.views.conversation(entry), context=context)

    def platforms(self) -> list[PlatformUse]:
        """Where the messages come from and how fresh they are, the most used first."""
        with self._home.reading() as now:
            return _stats.by_platform(now)

    def list(self, *, name: str | None = None) -> list[Conversation]:
        """By title. `name` is a part of the title."""
        with self._home.reading() as now:
            entries = now.directory.conversations.values()
            found = (now.views.conversation(one) for one in entries if has_part([one.title], name))
            return sorted(found, key=lambda one: (name_key(one.title), one.first_message_at or ""))
