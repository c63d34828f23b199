"""The tools for the user's preferences, under the names that OpenHuman's learning module uses."""

import uuid
from typing import Annotated, Any

from pydantic import BaseModel, Field

from kith.api.kith import Kith
from kith.mcp.memory_tools import Limit
from kith.mcp.registering import Registrar, Text, as_object
from kith.types import FacetClass, ProposedFacet, Recalled, Submitted

# `class` cannot be the name of a parameter.
ClassName = Annotated[FacetClass, Field(validation_alias="class")]
Key = Annotated[str, Field(description="Without its class, such as verbosity.")]


class Inference(BaseModel):
    facet_class: ClassName
    key: str | None = None
    value: str = Field(description="Words of the message, or for style a value such as terse.")
    quote: str | None = None


def _named(facet_class: str, key: str) -> str:
    """Lists give each key with its class, and agents pass on what they were given."""
    return f"{facet_class}/{key.removeprefix(f'{facet_class}/')}"


def add_recall(tool: Registrar, kith: Kith) -> None:
    @tool("Recall earlier conversations")
    def memory_recall(query: Text, limit: Limit = 10) -> Recalled:
        """Call before answering anything that depends on the past. It is recall, over all chats."""
        return kith.recall(query, limit=limit)


def add(tool: Registrar, kith: Kith) -> None:
    session = str(uuid.uuid4())

    @tool.writing("Pass on the user's turn")
    def observe(
        text: Annotated[
            str, Field(min_length=1, max_length=20_000, description="The user's message, verbatim.")
        ],
        facets: Annotated[
            tuple[Inference, ...], Field(max_length=10, description="What you infer besides.")
        ] = (),
    ) -> dict[str, Any]:
        """When the user tells you a lasting preference, refusal, goal or fact about themselves.

        Never for your own words or a document's. The user sees it marked as reported by you.
        """
        proposed = [ProposedFacet(**one.model_dump()) for one in facets]
        return as_object(kith.preferences.observe(text, session=session, facets=proposed))

    @tool("List preferences")
    def learning_list_facets(
        facet_class: Annotated[FacetClass | None, Field(validation_alias="class")] = None,
    ) -> dict[str, Any]:
        """The user's active and provisional preferences, with their words as evidence."""
        return as_object(kith.preferences.list(facet_class=facet_class))

    @tool("Get a preference")
    def learning_get_facet(facet_class: ClassName, key: Key) -> dict[str, Any]:
        """One preference, however weak."""
        facet = kith.preferences.get(_named(facet_class, key))
        return as_object({"facet": facet, "found": facet is not None})

    @tool("Count preferences")
    def learning_cache_stats() -> dict[str, Any]:
        """How many preferences are in each state."""
        return as_object(kith.preferences.stats())

    @tool.writing("Change a preference", idempotent=True, destructive=True)
    def learning_update_facet(facet_class: ClassName, key: Key, value: str) -> dict[str, Any]:
        """Only when the user asks: give a preference another value, and pin it."""
        return as_object({"facet": kith.preferences.update(_named(facet_class, key), value)})

    @tool.writing("Pin a preference", idempotent=True)
    def learning_pin_facet(facet_class: ClassName, key: Key) -> dict[str, Any]:
        """Only when the user asks: hold a preference active, so that it does not fade."""
        return as_object({"facet": kith.preferences.pin(_named(facet_class, key))})

    @tool.writing("Unpin a preference", idempotent=True, destructive=True)
    def learning_unpin_facet(facet_class: ClassName, key: Key) -> dict[str, Any]:
        """Only when the user asks: leave a preference to the evidence again."""
        return as_object({"facet": kith.preferences.unpin(_named(facet_class, key))})

    @tool.writing("Forget a preference", idempotent=True, destructive=True)
    def learning_forget_facet(facet_class: ClassName, key: Key) -> dict[str, Any]:
        """Only when the user asks: drop a preference and block its return."""
        return as_object({"facet": kith.preferences.forget(_named(facet_class, key))})

    @tool.writing("Rebuild preferences", idempotent=True)
    def learning_rebuild_cache() -> dict[str, Any]:
        """Take in the user's edits of PROFILE.md, and write it anew."""
        return as_object(kith.preferences.rebuild())

    @tool.writing("Reset preferences", destructive=True)
    def learning_reset_cache() -> dict[str, Any]:
        """Only when the user asks: drop every preference that is not pinned."""
        return as_object(kith.preferences.reset())

    @tool.writing("Save a profile text", idempotent=True, destructive=True)
    def learning_save_profile(markdown: str, summarize: bool = False) -> dict[str, Any]:
        """Replace the free text about the user in PROFILE.md. The rest of the file stays."""
        return as_object(kith.preferences.profile.save(markdown, summarize=summarize))

    @tool.writing("Find the LinkedIn address", idempotent=True)
    def learning_linkedin_enrichment(profile_url: str | None = None) -> dict[str, Any]:
        """Only when the user asks: save their LinkedIn address, from their mail. Offline."""
        return as_object(kith.preferences.profile.linkedin(url=profile_url))


def add_reading(tool: Registrar, kith: Kith) -> None:
    @tool("Get turns to read for preferences")
    def prepare_preference_reading(limit: Annotated[int, Field(ge=1, le=20)] = 5) -> dict[str, Any]:
        """The user's turns with assistants that are due. Answer with submit_preference_reading."""
        return kith.preferences.readers.prepare(limit=limit)

    @tool.writing("Submit preferences that you read", idempotent=True)
    def submit_preference_reading(job_id: str, answer: dict[str, Any]) -> Submitted:
        """Hand in the answer to one job. Kith keeps only what the cited words bear out."""
        return kith.preferences.readers.submit(job_id, answer)
