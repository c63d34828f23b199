"""The tools that find what was said. Each returns the same JSON as its command."""

from typing import Annotated

from pydantic import Field

from kith.api.kith import Kith
from kith.mcp.registering import Registrar, Text
from kith.types import (
    Author,
    Brief,
    ConversationList,
    Passage,
    PersonList,
    Recalled,
    SearchResult,
    Stats,
)

PersonFilter = Annotated[
    str | None,
    Field(description="A name or id: the user's chats with them, and their messages in groups."),
]
ConversationFilter = Annotated[str | None, Field(description="A title or id.")]
Day = Annotated[str | None, Field(description="A date such as 2025-03-14, which is included.")]
Limit = Annotated[int, Field(ge=1, le=100)]
Neighbours = Annotated[int, Field(ge=0, le=50)]
NamePart = Annotated[str | None, Field(description="Only those with this in their name.")]


def add(tool: Registrar, kith: Kith) -> None:
    @tool("Recall what was said")
    def recall(
        question: Text,
        conversation: ConversationFilter = None,
        person: PersonFilter = None,
        limit: Limit = 10,
        since: Day = None,
        until: Day = None,
    ) -> Recalled:
        """Find the messages that best answer a question, each with its neighbours.

        Matching is by words, so ask in the language of the chat and try other wordings.
        Names and dates in the question help. With `relevance` weak, the answer may not be there.
        """
        return kith.recall(
            question,
            conversation=conversation,
            person=person,
            limit=limit,
            since=since,
            until=until,
        )

    @tool("Brief me on a person")
    def get_brief(
        person: Annotated[str, Field(description="A name or id.")],
        about: Annotated[str | None, Field(description="Adds what they said on this.")] = None,
        budget: Annotated[int, Field(ge=1, description="In characters.")] = 6000,
    ) -> Brief:
        """What is known of one person: names, history, facts, last words, what awaits an answer."""
        return kith.brief(person, about=about, budget=budget)

    @tool("Search for exact words")
    def search(
        query: Text,
        author: Author = "anyone",
        person: PersonFilter = None,
        conversation: ConversationFilter = None,
        platform: str | None = None,
        since: Day = None,
        until: Day = None,
        limit: Limit = 20,
    ) -> SearchResult:
        """Find and count the messages that have every word and "quoted phrase" of the query."""
        return kith.search(
            query,
            author=author,
            person=person,
            conversation=conversation,
            platform=platform,
            since=since,
            until=until,
            limit=limit,
        )

    @tool("Read around a message")
    def read_around(message_id: str, before: Neighbours = 5, after: Neighbours = 5) -> Passage:
        """Read a message that another tool cited, among the ones before and after it."""
        return kith.messages.around(message_id, before=before, after=after)

    @tool("List people")
    def list_people(name: NamePart = None, limit: Limit = 30) -> PersonList:
        """The people in the user's chats, those who wrote most first."""
        found = kith.people.list(name=name)
        return PersonList(total=len(found), people=tuple(found[:limit]))

    @tool("List conversations")
    def list_conversations(name: NamePart = None, limit: Limit = 30) -> ConversationList:
        """The user's conversations, the most recent first."""
        found = kith.conversations.list(name=name)
        found.sort(key=lambda one: one.last_message_at or "", reverse=True)
        return ConversationList(total=len(found), conversations=tuple(found[:limit]))

    @tool("Count what is stored")
    def get_stats() -> Stats:
        """How many messages, conversations and people there are, and from when to when."""
        return kith.stats()
