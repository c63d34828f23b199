"""The pair of tools by which the connected agent is the reader, with no API key."""

from typing import Annotated, Any

from pydantic import Field

from kith.api.kith import Kith
from kith.mcp.contact_tools import SchemaName
from kith.mcp.registering import Registrar
from kith.types import Prepared, Submitted, Task


def add(tool: Registrar, kith: Kith) -> None:
    @tool("Get chats to read")
    def prepare_reading(
        task: Task = "facts",
        person: Annotated[str | None, Field(description="By default, all contacts.")] = None,
        schema: SchemaName = None,
        limit: Annotated[int, Field(ge=1, le=20)] = 5,
    ) -> Prepared:
        """Stretches of chats that are due to be read for facts or summarised.

        Answer each job with submit_reading, then call again until none remains.
        """
        return kith.jobs.prepare(task, person=person, schema=schema, limit=limit)

    @tool.writing("Submit a reading", idempotent=True)
    def submit_reading(
        job_id: str,
        answer: Annotated[dict[str, Any], Field(description="In the job's answer_schema.")],
        schema: SchemaName = None,
    ) -> Submitted:
        """Hand in the answer to one job. Kith keeps only what the cited words bear out."""
        return kith.jobs.submit(job_id, answer, schema=schema)
