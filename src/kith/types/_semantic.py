"""Finding by meaning, and answers in prose."""

from dataclasses import dataclass
from typing import Literal

from kith.types._messages import TRUST_NOTICE, Evidence, RecallResult, Recollection

AnswerStatus = Literal["answered", "not_in_chats", "evidence_only"]


@dataclass(frozen=True, kw_only=True)
class IndexCoverage:
    """Of the people and chats that were searched, whatever the dates."""

    eligible_messages: int
    #: Those with a vector. The others are still found by their words.
    indexed_messages: int
    partial_index: bool


@dataclass(frozen=True, kw_only=True)
class Recalled(RecallResult):
    coverage: IndexCoverage
    reranked: bool = False
    #: Why a model that is set up had no part in it.
    problem: str | None = None


@dataclass(frozen=True, kw_only=True)
class PreparedModel:
    role: Literal["embedding", "reranker"]
    model: str
    revision: str
    path: str


@dataclass(frozen=True, kw_only=True)
class Indexed(IndexCoverage):
    model: str
    added: int
    #: Messages that the endpoint would not take. They are tried again next time.
    refused: int


@dataclass(frozen=True, kw_only=True)
class Statement:
    """A model's sentence, with the words that it rests on."""

    text: str
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, kw_only=True)
class Answered:
    #: `evidence_only` where there is no model, or it failed, or the gate refused all it said.
    status: AnswerStatus
    #: The statements as one text.
    answer: str | None
    statements: tuple[Statement, ...]
    #: Statements that the gate dropped, by reason.
    refused: dict[str, int]
    model: str | None
    #: What recall found, best first.
    results: tuple[Recollection, ...]
    relevance: Literal["good", "weak", "none"]
    retrieval_mode: str
    coverage: IndexCoverage
    #: What went wrong or was left out.
    warnings: tuple[str, ...]
    trust_notice: str = TRUST_NOTICE
