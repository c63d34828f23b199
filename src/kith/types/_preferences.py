"""The user's preferences, and what they rest on. In JSON, `facet_class` is `class`."""

from typing import Literal

from msgspec import Struct, field

from kith.types._contacts import Origin
from kith.types._messages import Evidence

FacetClass = Literal["style", "identity", "tooling", "veto", "goal", "channel"]
CueFamily = Literal["explicit", "structural", "behavioral", "recurrence"]
FacetState = Literal["active", "provisional", "candidate", "dropped"]
UserState = Literal["auto", "pinned", "forgotten"]
LinkedInStep = Literal["mail-search", "read-export", "build-profile"]


class Observation(Struct, frozen=True, kw_only=True):
    """One sign of a preference, in one message."""

    facet_class: FacetClass = field(name="class")
    #: Without its class.
    key: str
    value: str
    cue_family: CueFamily
    initial_confidence: float
    #: Such as statement, correction or signature.
    producer: str
    #: `agent` where an agent proposed it, or passed on the message.
    origin: Origin
    observed_at: str
    evidence: tuple[Evidence, ...]


class Facet(Struct, frozen=True, kw_only=True):
    #: As class/key.
    key: str
    facet_class: FacetClass = field(name="class")
    value: str
    state: FacetState
    user_state: UserState
    #: None while it is pinned.
    stability: float | None
    confidence: float
    evidence_count: int
    first_seen_at: str | None
    last_seen_at: str | None
    #: An agent pinned it, or it would not be in this state but for what an agent reported.
    reported_by_agent: bool
    #: The newest few, newest first.
    evidence: tuple[Evidence, ...]


class FacetList(Struct, frozen=True, kw_only=True):
    facets: tuple[Facet, ...]
    count: int


class RivalValue(Struct, frozen=True, kw_only=True):
    value: str
    stability: float
    evidence_count: int


class FacetReasons(Struct, frozen=True, kw_only=True):
    """Unless the user decided, stability is weight × decay × ln(1 + n) × multiplier."""

    facet: Facet
    at: str
    weight: float
    age_days: float
    half_life_days: int
    decay: float
    multiplier: int
    #: What the evidence alone comes to.
    score: float
    #: It is stable enough to be active, but others fill its class's budget.
    over_budget: bool
    #: For each state that it has reached, when it falls out of it if nothing more is said.
    fades_at: dict[FacetState, str]
    #: Newest first.
    observations: tuple[Observation, ...]
    rivals: tuple[RivalValue, ...]


class FacetCounts(Struct, frozen=True, kw_only=True):
    total: int
    active: int
    provisional: int
    candidate: int
    dropped: int
    #: Of the active ones.
    by_class: dict[FacetClass, int]


class FacetsRebuilt(Struct, frozen=True, kw_only=True):
    """How the active facets differ from those of the rebuild before."""

    added: int
    evicted: int
    kept: int
    total_size: int
    rebuilt_at: str
    files: tuple[str, ...]
    warnings: tuple[str, ...]


class FacetsReset(Struct, frozen=True, kw_only=True):
    deleted: int
    pinned_preserved: int


class ProposedFacet(Struct, frozen=True, kw_only=True):
    facet_class: str = field(name="class")
    #: Not needed for a goal or a veto.
    key: str | None = None
    value: str
    #: The user's words that show it. By default, the whole message.
    quote: str | None = None
    confidence: float = 0.6


class ObservedTurn(Struct, frozen=True, kw_only=True):
    #: None where it was not kept: learning is off, nobody typed it, or its chat was erased.
    message_id: str | None
    duplicate: bool = False
    observations: tuple[Observation, ...] = ()
    #: How many proposals the gate refused, by its reason.
    refused: dict[str, int] = {}


class HookAnswer(Struct, frozen=True, kw_only=True):
    prompt: str
    recorded: bool
    warnings: tuple[str, ...]


class Reflected(Struct, frozen=True, kw_only=True):
    calls: int
    accepted: int
    refused: dict[str, int]
    failed: dict[str, int]
    #: Jobs that are still due.
    remaining: int
    stopped_because: str | None


class SavedProfile(Struct, frozen=True, kw_only=True):
    path: str
    bytes: int


class LinkedInStage(Struct, frozen=True, kw_only=True):
    id: LinkedInStep
    status: Literal["success", "failed", "skipped"]
    detail: str


class LinkedInProfile(Struct, frozen=True, kw_only=True):
    profile_url: str | None
    profile_data: dict[str, str | tuple[str, ...]] | None
    stages: tuple[LinkedInStage, ...]
    log: tuple[str, ...]
