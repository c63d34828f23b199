"""A reading job: bounded material and an answer schema, which any proposer may answer."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field

from kith.models.endpoint import Question


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    #: All that is needed to find the job again, since nothing of it is kept.
    id: str
    #: What it is logged under.
    task: str
    conversation_id: int
    #: Whom or what it is about.
    subject: str
    question: Question


@dataclass(slots=True)
class Outcome:
    accepted: int = 0
    refused: Counter[str] = field(default_factory=Counter)
    #: Why the whole answer was of no use, so that the job stays due.
    failure: str | None = None


def seal(question: Question) -> str:
    """Ends a job's id, so that an answer counts only for the very material that was shown."""
    shown = f"{question.instructions}\n{question.material}"
    return hashlib.sha256(shown.encode()).hexdigest()[:10]
