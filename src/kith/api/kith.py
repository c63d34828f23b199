"""`Kith`: one home's memory."""

import os
from collections.abc import Callable
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from kith import config
from kith.api import _finding, _recalling, _stats
from kith.api._home import Home
from kith.api.conversations import Conversations
from kith.api.erase import Erase
from kith.api.exports import Exports
from kith.api.imports import Imports
from kith.api.messages import Messages
from kith.api.people import People
from kith.api.settings import Config
from kith.ledger import lookup
from kith.store import changes
from kith.types import Answered, Author, Brief, Recalled, SearchResult, Stats

if TYPE_CHECKING:
    from kith.api.captures import Captures
    from kith.api.contacts import Contacts
    from kith.api.digests import Digests
    from kith.api.groups import Groups
    from kith.api.insights import Insights
    from kith.api.jobs import Jobs
    from kith.api.knowledge import Knowledge
    from kith.api.preferences import Preferences
    from kith.api.replies import Replies
    from kith.api.semantic import Semantic
    from kith.api.style import Style
    from kith.api.upkeep import Upkeep


class Kith:
    """Opens the home `home`, else `$KITH_HOME`, else the user's data folder.

    Nothing is created until something is written. One instance may serve many threads.
    A home of PersonaMCP's is brought over into its subfolder `kith` when it is first opened.
    With `for_agent`, it shows only what the user lets agents and models see.
    """

    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        *,
        for_agent: bool = False,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        self._home = Home(config.find_home(home), clock, for_agent=for_agent)
        self.config = Config(self._home)
        self.imports = Imports(self._home)
        self.messages = Messages(self._home)
        self.conversations = Conversations(self._home)
        self.people = People(self._home)
        self.erase = Erase(self._home)
        self.exports = Exports(self._home)
        old_store = config.personamcp_store(self.home)
        if old_store and not config.exists(self.home):
            from kith.api import _moving_in

            _moving_in.from_personamcp(self._home, old_store)

    @cached_property
    def style(self) -> "Style":
        from kith.api.style import Style

        return Style(self._home)

    @cached_property
    def insights(self) -> "Insights":
        from kith.api.insights import Insights

        return Insights(self._home)

    @cached_property
    def kb(self) -> "Knowledge":
        from kith.api.knowledge import Knowledge

        return Knowledge(self._home)

    @cached_property
    def replies(self) -> "Replies":
        from kith.api.replies import Replies

        return Replies(self._home)

    @cached_property
    def captures(self) -> "Captures":
        from kith.api.captures import Captures

        return Captures(self._home)

    @cached_property
    def contacts(self) -> "Contacts":
        from kith.api.contacts import Contacts

        return Contacts(self._home)

    @cached_property
    def groups(self) -> "Groups":
        from kith.api.groups import Groups

        return Groups(self._home)

    @cached_property
    def digests(self) -> "Digests":
        from kith.api.digests import Digests

        return Digests(self._home)

    @cached_property
    def preferences(self) -> "Preferences":
        from kith.api.preferences import Preferences

        return Preferences(self._home)

    @cached_property
    def semantic(self) -> "Semantic":
        from kith.api.semantic import Semantic

        return Semantic(self._home)

    @cached_property
    def jobs(self) -> "Jobs":
        from kith.api.jobs import Jobs

        return Jobs(self._home)

    @cached_property
    def upkeep(self) -> "Upkeep":
        from kith.api.upkeep import Upkeep

        return Upkeep(self._home)

    @property
    def home(self) -> Path:
        return self._home.path

    def init(self) -> None:
        """Creates the home, its settings and its store, and keeps whatever is there."""
        with self._home.database.writing():
            config.save(self.home, self._home.settings())

    def search(
        self,
        query: str,
        *,
        author: Author = "anyone",
        person: str | None = None,
        conversation: str | None = None,
        platform: str | None = None,
        since: date | str | None = None,
        until: date | str | None = None,
        limit: int = 20,
    ) -> SearchResult:
        """Messages that have every word and "quoted phrase". Both dates are included."""
        with self._home.reading() as now:
            scope = now.scope(
                author=author,
                person=person,
                conversation=conversation,
                platform=platform,
                since=since,
                until=until,
            )
            return _finding.search(now, query, scope, limit)

    def recall(
        self,
        question: str,
        *,
        person: str | None = None,
        conversation: str | None = None,
        platform: str | None = None,
        since: date | str | None = None,
        until: date | str | None = None,
        limit: int = 10,
        explain: bool = False,
    ) -> Recalled:
        """The messages most likely to answer a question, each with its neighbours."""
        request = _recalling.Request(
            question=question,
            person=person,
            conversation=conversation,
            platform=platform,
            since=since,
            until=until,
            limit=limit,
            explain=explain,
        )
        return _recalling.recall(self._home, request)

    def ask(
        self,
        question: str,
        *,
        person: str | None = None,
        conversation: str | None = None,
        platform: str | None = None,
        since: date | str | None = None,
        until: date | str | None = None,
        limit: int = 10,
    ) -> Answered:
        """The model's answer from what `recall` finds, less whatever the messages do not bear out.

        With no model, or when it fails, there are only the `results`.
        """
        from kith.api import _ask

        request = _recalling.Request(
            question=question,
            person=person,
            conversation=conversation,
            platform=platform,
            since=since,
            until=until,
            limit=limit,
        )
        return _ask.ask(self._home, request)

    def brief(
        self,
        person: str,
        *,
        about: str | None = None,
        budget: int = 6000,
        schema: str | None = None,
    ) -> Brief:
        """What is known of a person, in at most `budget` characters of one-line JSON.

        The heading and one quote are given even where they exceed it.
        """
        from kith.api import _brief

        with self._home.reading() as now:
            desk = now.desk(self._home.schema(schema), self._home.now())
            return _brief.assemble(now, desk, lookup.person(now.directory, person), about, budget)

    def stats(self) -> Stats:
        with self._home.reading() as now:
            return _stats.of(now, self.home)

    def revision(self) -> int:
        """A number that rises whenever messages, people or decisions change."""
        with self._home.database.reading() as db:
            return changes.watermark(db)

    def catch_up(self) -> None:
        """For a long-lived process: finishes a pending erasure, and the files that a push left."""
        self._home.database.scrub(wait=False)
        if self._home.files_are_behind:
            self._home.refresh_files()

    def close(self) -> None:
        self._home.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
