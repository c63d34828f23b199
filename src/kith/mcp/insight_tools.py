"""The tool that analyses stored chats. It takes no path."""

from typing import Annotated

from pydantic import Field

from kith.api.kith import Kith
from kith.mcp.memory_tools import ConversationFilter, Day, PersonFilter
from kith.mcp.registering import Registrar
from kith.types import ChatAnalysis


def add(tool: Registrar, kith: Kith) -> None:
    @tool("Analyse a chat")
    def get_insights(
        conversation: ConversationFilter = None,
        person: PersonFilter = None,
        since: Day = None,
        until: Day = None,
        limit: Annotated[int, Field(ge=1, le=200, description="Entries in each list.")] = 20,
    ) -> ChatAnalysis:
        """What a chat is about, its mood, the times and sums in it, and what the user owes."""
        return kith.insights.analyse(
            conversation, person=person, since=since, until=until, limit=limit
        )
