"""What an analysis of chats finds, in the shape of wechat-assistant's `analysis_result.json`."""

from dataclasses import dataclass
from typing import Literal

from kith.types._messages import TRUST_NOTICE, Evidence

AnalysisMode = Literal["analyze", "keywords", "intents", "sentiment", "requirements"]
AssistantFile = Literal["chat_records", "knowledge_base", "analysis", "reply_history"]
ChartType = Literal[
    "keywords",
    "sentiment",
    "intents",
    "frequency",
    "timeline",
    "interaction",
    "dashboard",
    "relationship",
]
RequirementType = Literal["schedule", "meeting", "deadline", "budget", "quantity"]


@dataclass(frozen=True, kw_only=True)
class Keyword:
    word: str
    #: 1 for the first.
    score: float


@dataclass(frozen=True, kw_only=True)
class MessageFrequency:
    time_distribution: dict[str, int]
    #: The user's own messages count for the person or group that they went to.
    contact_frequency: dict[str, int]
    total_messages: int


@dataclass(frozen=True, kw_only=True)
class IntentShares:
    distribution: dict[str, int]
    percentages: dict[str, float]


@dataclass(frozen=True, kw_only=True)
class SentimentShares:
    positive: int
    negative: int
    neutral: int
    percentages: dict[str, float]


@dataclass(frozen=True, kw_only=True)
class InteractionPattern:
    """An exchange is an unbroken run of messages from one side."""

    total_exchanges: int
    avg_exchange_length: float
    longest_exchange: int


@dataclass(frozen=True, kw_only=True)
class Requirement:
    type: RequirementType
    content: str
    #: The start of the message.
    source: str
    contact: str
    is_from_me: bool
    #: The words that give the value.
    phrase: str | None
    #: A number, a day, or a time on the speaker's clock, as 2025-03-15T15:00:00.
    value: str | int | float | None
    #: The end of a range.
    value_to: str | int | float | None
    #: A currency or a measure word.
    unit: str | None
    #: The message's own date is a guess, and so is a time that is counted from it.
    approximate: bool
    evidence: Evidence


@dataclass(frozen=True, kw_only=True)
class Obligation(Evidence):
    """A sentence that leaves something owed."""

    #: The last minute of the time that it names, with the configured zone's offset.
    due_at: str | None
    overdue: bool
    contact: str


@dataclass(frozen=True, kw_only=True)
class Participant:
    name: str
    is_me: bool
    messages: int
    positive: int
    negative: int
    #: How often they wrote first after six hours of silence.
    openings: int
    #: In one-to-one chats, of replies within a day.
    median_reply_seconds: int | None


@dataclass(frozen=True, kw_only=True)
class ChatAnalysis:
    """The fields up to `insights` are the assistant's own."""

    status: Literal["success"] = "success"
    timestamp: str
    total_messages: int
    keywords: tuple[Keyword, ...]
    frequency: MessageFrequency
    intents: IntentShares
    sentiment: SentimentShares
    requirements: tuple[Requirement, ...]
    interaction_pattern: InteractionPattern
    insights: tuple[str, ...]
    subject: str
    language: Literal["zh", "en"]
    #: What to act on, the most pressing first.
    findings: tuple[str, ...]
    open_questions: tuple[Obligation, ...]
    open_requests: tuple[Obligation, ...]
    my_promises: tuple[Obligation, ...]
    #: The latest negative messages of others.
    concerns: tuple[Evidence, ...]
    participants: tuple[Participant, ...]
    #: Messages by day, oldest first.
    timeline: dict[str, int]
    #: How many entries of each list were left out.
    omitted: dict[str, int]
    warnings: tuple[str, ...]
    trust_notice: str = TRUST_NOTICE


@dataclass(frozen=True, kw_only=True)
class Charted:
    status: Literal["success"] = "success"
    type: ChartType
    file_saved: str
    #: With a dashboard's separate pictures.
    files: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Violation:
    #: As `$.messages[3].time`.
    path: str
    message: str


@dataclass(frozen=True, kw_only=True)
class Validation:
    file: str
    kind: AssistantFile
    valid: bool
    violations: tuple[Violation, ...]
    warnings: tuple[Violation, ...]
