"""The tools for contacts. Each returns the same JSON as its command."""

from typing import Annotated, Literal

from pydantic import Field

from kith.api.kith import Kith
from kith.mcp.memory_tools import Day, Limit, NamePart
from kith.mcp.registering import Registrar, Text
from kith.types import (
    Added,
    Card,
    CardList,
    Funnel,
    Handover,
    Judgement,
    LiveMessage,
    ReplyContext,
    Verdicts,
)

Person = Annotated[str, Field(description="A name or id.")]
# Never a path: an agent is not to have files opened.
SchemaName = Annotated[
    str | None,
    Field(pattern=r"^[\w-]+$", description="Such as renovation. By default, the user's own."),
]
Conditions = Annotated[
    tuple[str, ...],
    Field(
        description="Such as city=杭州, budget>20万, style~原木, !area (unknown), verdict=follow."
    ),
]


def add(tool: Registrar, kith: Kith) -> None:
    @tool("Show a contact's card")
    def get_contact(person: Person, schema: SchemaName = None) -> Card:
        """The facts that a contact has stated, each with their words and how far to trust it."""
        return kith.contacts.card(person, schema=schema)

    @tool("Find contacts by their facts")
    def list_contacts(
        where: Conditions = (),
        sort: Annotated[str | None, Field(description="A field, or -field.")] = None,
        name: NamePart = None,
        schema: SchemaName = None,
        limit: Limit = 10,
    ) -> CardList:
        """The cards that meet every condition. contact_funnel names the fields."""
        found = kith.contacts.cards(where=where, sort=sort, name=name, schema=schema)
        return CardList(total=len(found), cards=tuple(found[:limit]))

    @tool("Get the context for a reply")
    def get_reply_context(
        person: Person,
        seen: Annotated[
            tuple[LiveMessage, ...], Field(description="Messages you just read, oldest first.")
        ] = (),
        schema: SchemaName = None,
    ) -> ReplyContext:
        """Call before replying to a contact: the latest talk, a summary of all of it, the facts."""
        return kith.contacts.context(person, seen=seen, schema=schema)

    @tool("Count contacts by what is known")
    def contact_funnel(
        where: Conditions = (),
        platform: str | None = None,
        since: Day = None,
        schema: SchemaName = None,
    ) -> Funnel:
        """How many contacts there are, and how many have spoken, have a fact, have each field."""
        return kith.contacts.funnel(where=where, platform=platform, since=since, schema=schema)

    @tool("Make a hand-over pack")
    def get_handover(person: Person, schema: SchemaName = None) -> Handover:
        """What a colleague needs to take a contact over, with the history of verdicts."""
        return kith.contacts.handover(person, schema=schema)

    @tool.writing("Correct a contact's fact", idempotent=True)
    def correct_contact(
        person: Person,
        field: str,
        action: Literal["set", "unset", "lift"] = "set",
        value: Annotated[str, Field(description="For set, as typed: 20万, 三室两厅.")] = "",
        schema: SchemaName = None,
    ) -> Card:
        """Only when the user asks: set or empty a field until that is lifted."""
        if action == "set":
            return kith.contacts.set(person, field, value, schema=schema)
        undo = kith.contacts.unset if action == "unset" else kith.contacts.lift
        return undo(person, field, schema=schema)

    @tool.writing("Record a follow-up verdict")
    def record_verdict(
        person: Person,
        verdict: Judgement,
        reasons: tuple[Text, ...],
        evidence: Annotated[tuple[str, ...], Field(description="Ids of messages.")] = (),
    ) -> Verdicts:
        """Whether a contact is worth following up. Earlier verdicts are kept."""
        return kith.contacts.judge(person, verdict, reasons=reasons, evidence=evidence)

    @tool.writing("Add a message or a note")
    def add_message(
        person: Annotated[str, Field(description="Whom the chat is with; in a group, who spoke.")],
        text: Annotated[str, Field(min_length=1, description="Verbatim.")],
        author: Annotated[
            Literal["them", "me", "note"], Field(description="A note is the user's own remark.")
        ] = "them",
        timestamp: Annotated[str | None, Field(description="ISO 8601. By default, now.")] = None,
        external_id: str | None = None,
        conversation: Annotated[str | None, Field(description="For a group.")] = None,
        new: Annotated[
            bool, Field(description="A new contact, however like a known name.")
        ] = False,
    ) -> Added:
        """Store a message that was really said or sent just now, or a note on a contact."""
        if author == "note":
            return kith.messages.add_note(person, text, timestamp=timestamp)
        is_me = author == "me"
        said = LiveMessage(text=text, is_me=is_me, timestamp=timestamp, external_id=external_id)
        speaker = None if conversation and is_me else person
        return kith.messages.add(speaker, said, conversation=conversation, new=new)
