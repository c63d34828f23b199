"""The tools for writing as the user. Each returns the same JSON as its command."""

from typing import Annotated, Any

from pydantic import Field

from kith.api.kith import Kith
from kith.mcp.registering import Registrar, Text, as_object
from kith.types import DraftCheck

Person = Annotated[str | None, Field(description="The recipient's name.")]
Context = Annotated[str | None, Field(description="A label that the user gave, such as business.")]
Limit = Annotated[int, Field(ge=1, le=20)]


def add_personamcps(tool: Registrar, kith: Kith, *, repeat_profile: bool) -> None:
    """Their output schemas are open objects, as PersonaMCP's are."""

    @tool("How I write")
    def get_style_profile(context: Context = None) -> dict[str, Any]:
        """The user's measured length, casing, punctuation, words and habits."""
        return as_object(kith.style.profile(context))

    @tool("How I write to one person")
    def get_person_style(person: str) -> dict[str, Any]:
        """The user's style with this person, and how it differs from their usual self."""
        return as_object(kith.style.person(person))

    @tool("Search my own messages")
    def search_messages(
        query: Text, person: Person = None, platform: str | None = None, limit: Limit = 5
    ) -> dict[str, Any]:
        """Find messages that the user wrote, with any word of the query."""
        return as_object(kith.style.search(query, person=person, platform=platform, limit=limit))

    @tool("How I answered before")
    def find_similar_interactions(
        message: Text,
        person: Person = None,
        context: Context = None,
        platform: str | None = None,
        limit: Limit = 5,
    ) -> dict[str, Any]:
        """Find past messages like this one, each with the user's reply."""
        found = kith.style.similar(
            message, person=person, context=context, platform=platform, limit=limit
        )
        return as_object(found)

    @tool("Prepare to write as me")
    def get_writing_context(
        message: Text, person: Person = None, context: Context = None, platform: str | None = None
    ) -> dict[str, Any]:
        """All that is needed to answer `message` in the user's voice: style and examples."""
        found = kith.style.writing_context(
            message,
            person=person,
            context=context,
            platform=platform,
            repeat_profile=repeat_profile,
        )
        return as_object(found)

    @tool("Summary of my voice")
    def get_persona_summary() -> dict[str, Any]:
        """The user's general style, and how much history it rests on."""
        return as_object(kith.style.summary())


def add_check(tool: Registrar, kith: Kith) -> None:
    @tool("Check a draft")
    def check_draft(
        draft: Annotated[str, Field(min_length=1, max_length=100_000)],
        person: Person = None,
        context: Context = None,
    ) -> list[DraftCheck]:
        """Score from 0 to 1 how much a draft sounds like the user, with what to change."""
        return kith.style.check(draft, person=person, context=context)
