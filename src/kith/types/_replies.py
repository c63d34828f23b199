"""The knowledge base, requests for replies, and who is due one.

Times here are local and have no offset, as in kb_data.json and reply_history.json. Those of
`Evidence` and `Due` are as elsewhere.
"""

from dataclasses import dataclass
from typing import Literal

from kith.types._contacts import Judgement, Verdict
from kith.types._messages import TRUST_NOTICE, Evidence

#: Added as stock, learned from a pair that the user gave, from a sent reply, or from a chat.
SampleOrigin = Literal["added", "learned", "sent", "history"]
ReplyPurpose = Literal["answer", "reengage"]
ReplyDecision = Literal["approve", "modify", "reject"]
#: `marked_sent` is the user's word, or an imported file's, that it went out.
ReplyAction = Literal[
    "requested", "approve", "modify", "reject",
    "sending", "delivered", "printed", "marked_sent", "failed", "unknown",
]  # fmt: skip
ReplyState = Literal[
    "pending", "approved", "rejected",
    "sending", "delivered", "printed", "marked_sent", "failed", "unknown",
]  # fmt: skip
DueKind = Literal[
    "question", "request", "promise", "unanswered", "silence", "stage", "declined", "deferred"
]


@dataclass(frozen=True, kw_only=True)
class Sample:
    #: None in a file.
    id: str | None
    input: str
    output: str
    intent: str
    tags: tuple[str, ...]
    added_at: str | None
    origin: SampleOrigin
    #: Whom it was said to. Unless it is shared, it is proposed to nobody else.
    contact: str | None
    shared: bool


@dataclass(frozen=True, kw_only=True)
class SimilarSample(Sample):
    similarity: float


@dataclass(frozen=True, kw_only=True)
class KnowledgeQuery:
    status: str = "success"
    action: str = "query"
    results: tuple[SimilarSample, ...]
    count: int
    warnings: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Intent:
    patterns: tuple[str, ...]
    responses: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class KnowledgeList:
    status: str = "success"
    action: str = "list"
    #: The latest of `total_samples`.
    samples: tuple[Sample, ...]
    total_samples: int
    intents: dict[str, Intent]
    templates: dict[str, tuple[str, ...]]
    warnings: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class KnowledgeCounts:
    total_samples: int
    shared_samples: int
    total_intents: int
    total_templates: int
    created_at: str | None
    updated_at: str | None


@dataclass(frozen=True, kw_only=True)
class KnowledgeStats:
    status: str = "success"
    action: str = "stats"
    stats: KnowledgeCounts
    warnings: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Filed:
    """What a change of the knowledge base, an import or an export came to."""

    status: str = "success"
    action: str
    message: str
    #: Of samples or requests.
    count: int = 0
    duplicates: int = 0
    #: Left out, as erased or past the retention period.
    withheld: int = 0
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Candidate:
    number: int
    text: str
    #: kb_generated, intent_matched, past_reply, model, agent, draft, reengage or fallback.
    source: str
    type: str
    #: For kb_generated: similar_sample or template. Else the source again.
    origin: str
    confidence: float
    #: How much it sounds like the user. None while no text of theirs is stored.
    style_score: float | None
    #: The user's past words, or the line that it quotes.
    evidence: tuple[Evidence, ...]
    #: What to check before approving it.
    note: str | None


@dataclass(frozen=True, kw_only=True)
class AuditRequest:
    id: str
    status: str


@dataclass(frozen=True, kw_only=True)
class Generated:
    status: str = "success"
    timestamp: str
    contact: str
    #: None for someone whom Kith does not know.
    person_id: str | None
    input_message: str
    intent: str
    candidates: tuple[Candidate, ...]
    candidate_count: int
    #: The candidate that `approve` selects, unless it is given another.
    best_candidate: int
    audit_request: AuditRequest
    audit_instructions: str
    send_instructions: str
    warnings: tuple[str, ...]
    trust_notice: str = TRUST_NOTICE


@dataclass(frozen=True, kw_only=True)
class AuditResult:
    status: str = "success"
    request_id: str
    decision: ReplyDecision
    selected_reply: str | None
    ready_to_send: bool
    timestamp: str
    sent_at: str | None
    message: str


@dataclass(frozen=True, kw_only=True)
class Sent:
    status: str = "success"
    request_id: str
    reply: str
    contact: str
    #: When it was handed to the channel, or printed.
    sent_at: str
    #: Whether a channel took it. Printing delivers nothing.
    delivered: bool
    channel: Literal["command", "webhook", "print", "none"]
    receipt: str | None
    #: Whether it became a sample, for this contact alone.
    learned: bool
    message: str
    warnings: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class TrailStep:
    timestamp: str
    action: ReplyAction
    author: str
    text: str | None
    detail: str | None


@dataclass(frozen=True, kw_only=True)
class ReplyRequest:
    id: str
    timestamp: str
    contact: str
    person_id: str | None
    input_message: str
    purpose: ReplyPurpose
    candidates: tuple[Candidate, ...]
    best_candidate: int | None
    #: As in reply_history.json, which tells only of the audit.
    status: str
    state: ReplyState
    audit_result: AuditResult | None
    trail: tuple[TrailStep, ...]


@dataclass(frozen=True, kw_only=True)
class ReplyRequests:
    status: str = "success"
    total: int
    #: The latest, newest first.
    requests: tuple[ReplyRequest, ...]
    trust_notice: str = TRUST_NOTICE


@dataclass(frozen=True, kw_only=True)
class DueReason:
    kind: DueKind
    text: str
    #: What it adds to the score.
    points: int
    due_at: str | None
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, kw_only=True)
class ProposedVerdict:
    """Only a proposal: `contact verdict` records one."""

    verdict: Judgement
    reasons: tuple[str, ...]
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, kw_only=True)
class DueContact:
    person: str
    person_id: str
    #: `decide` needs no message, only a verdict.
    action: Literal["answer", "keep_promise", "chase", "decide"]
    score: int
    silent_days: int
    reasons: tuple[DueReason, ...]
    proposed_verdict: ProposedVerdict
    #: The one that holds.
    verdict: Verdict | None
    #: A request made since the last message, and its state.
    request_id: str | None
    request_state: ReplyState | None


@dataclass(frozen=True, kw_only=True)
class Due:
    as_of: str
    total: int
    #: The first of `total`, the most pressing first.
    results: tuple[DueContact, ...]
    #: How many contacts are not due, by the reason.
    omitted: dict[str, int]
    trust_notice: str = TRUST_NOTICE
