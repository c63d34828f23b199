"""Reading jobs that a model or an agent answers, and what came of them."""

from dataclasses import dataclass
from typing import Any, Literal

from kith.types._messages import TRUST_NOTICE

Task = Literal["facts", "summary"]


@dataclass(frozen=True, kw_only=True)
class Job:
    """Bounded material, and the form of the answer that is wanted."""

    job_id: str
    task: Task
    person: str
    material: str


@dataclass(frozen=True, kw_only=True)
class Prepared:
    instructions: str
    answer_schema: dict[str, Any]
    jobs: tuple[Job, ...]
    #: Jobs that are due beyond these.
    remaining: int
    trust_notice: str = TRUST_NOTICE


@dataclass(frozen=True, kw_only=True)
class Submitted:
    accepted: int
    #: How many proposals the gate refused, by its reason.
    refused: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class Refreshed:
    schema_name: str
    contacts: int
    with_a_fact: int
    #: None where only the rules read.
    model: str | None
    calls: int
    windows_read: int
    summaries: int
    accepted: int
    refused: dict[str, int]
    #: Jobs that got no usable answer, by the reason. They stay due.
    failed: dict[str, int]
    #: Jobs that are still due.
    remaining: int
    stopped_because: str | None


@dataclass(frozen=True, kw_only=True)
class ModelUse:
    """What one reader did for one task."""

    reader: str
    task: str
    jobs: int
    calls: int
    input_tokens: int
    output_tokens: int
    accepted: int
    refused: dict[str, int]
    failed: dict[str, int]
    last_at: str


@dataclass(frozen=True, kw_only=True)
class ModelCheck:
    url: str
    model: str
    seconds: float
