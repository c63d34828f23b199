"""The tools for replies. None decides, sends or sets up a channel: those are the user's alone."""

from typing import Annotated

from pydantic import Field

from kith.api.kith import Kith
from kith.mcp.contact_tools import SchemaName
from kith.mcp.memory_tools import Day, Limit
from kith.mcp.registering import Registrar
from kith.types import Due, Generated, ReplyRequests, ReplyState


def add(tool: Registrar, kith: Kith) -> None:
    @tool("See who is due")
    def list_due_contacts(on: Day = None, schema: SchemaName = None, limit: Limit = 10) -> Due:
        """Whom the user should answer or chase today, with reasons and a proposed verdict."""
        return kith.replies.due(on=on, schema=schema, limit=limit)

    @tool.writing("Ask the user to approve a reply")
    def request_reply(
        contact: Annotated[str, Field(description="A name or id; may be someone new.")],
        message: Annotated[
            str | None, Field(description="What to answer. By default, their last message.")
        ] = None,
        draft: Annotated[str | None, Field(description="Your own, as a candidate.")] = None,
        reengage: Annotated[
            bool,
            Field(
                description="For a silent contact. The draft may then quote only their last "
                "line and the user's (`quotable` of get_reply_context)."
            ),
        ] = False,
    ) -> Generated:
        """Store candidate replies for the user to decide on. This sends nothing, and you cannot
        approve or send: give the user the request's id, and never run those commands for them."""
        drafts = () if draft is None else (draft,)
        return kith.replies.generate(contact, message, reengage=reengage, drafts=drafts)

    @tool("List requests for replies")
    def list_reply_requests(
        contact: str | None = None, state: ReplyState | None = None, limit: Limit = 10
    ) -> ReplyRequests:
        """The latest requests, and what the user decided. Only `delivered` means delivered."""
        return kith.replies.list(contact=contact, state=state, limit=limit)
