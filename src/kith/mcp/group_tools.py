"""The tools by which an agent writes a group's digest. None of them takes a path."""

from typing import Annotated, Any

from pydantic import Field

from kith.api.kith import Kith
from kith.mcp.memory_tools import Day
from kith.mcp.registering import Registrar
from kith.types import Digested, DigestPrepared, DigestVersion, DigestVersions, Submitted

Group = Annotated[str, Field(description="Its title or id.")]


def add(tool: Registrar, kith: Kith) -> None:
    @tool("Get a group's talk to digest")
    def prepare_digest(
        group: Group, since: Day = None, until: Day = None, version: DigestVersion = "normal"
    ) -> DigestPrepared:
        """Batches of a group's messages to write about. With no days: all since the last digest.

        Answer each with submit_digest, call again until none is left, then call write_digest.
        """
        return kith.groups.prepare(group, since=since, until=until, version=version)

    @tool.writing("Submit a part of a digest", idempotent=True)
    def submit_digest(
        job_id: str,
        answer: Annotated[dict[str, Any], Field(description="In the job's answer_schema.")],
    ) -> Submitted:
        """Hand in one batch. Kith keeps only the sentences that the cited messages bear out."""
        return kith.groups.submit(job_id, answer)

    @tool.writing("Write a group's digest")
    def write_digest(
        group: Group,
        since: Day = None,
        until: Day = None,
        version: DigestVersions | None = None,
        portraits: Annotated[int | None, Field(ge=0, description="At most this many.")] = None,
        html: bool = False,
        png: bool = False,
    ) -> Digested:
        """Save the digest and update the profiles. Kith's rules write what was not submitted."""
        return kith.groups.digest(
            group,
            since=since,
            until=until,
            version=version,
            portraits=portraits,
            html=html,
            png=png,
        )
