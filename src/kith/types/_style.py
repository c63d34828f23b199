"""How the user writes. The keys that PersonaMCP has keep its names and its meanings."""

from dataclasses import dataclass

from kith.types._messages import TRUST_NOTICE
from kith.types._people import Stats


@dataclass(frozen=True, kw_only=True)
class Counted:
    text: str
    count: int


@dataclass(frozen=True, kw_only=True)
class RepeatedCharacter:
    character: str
    #: Runs of three or more.
    count: int


@dataclass(frozen=True, kw_only=True)
class Length:
    mean_characters: float
    median_characters: float
    mean_words: float
    median_words: float
    mean_sentence_words: float
    short_message_fraction: float
    consecutive_short_burst_fraction: float


@dataclass(frozen=True, kw_only=True)
class Capitalization:
    lowercase_letter_fraction: float
    uppercase_start_fraction: float
    all_caps_message_fraction: float


@dataclass(frozen=True, kw_only=True)
class EmojiUse:
    messages_fraction: float
    codepoints_per_message: float


@dataclass(frozen=True, kw_only=True)
class LanguageSignals:
    romanian_marker_fraction: float
    english_marker_fraction: float
    mixed_marker_fraction: float
    diacritic_messages_fraction: float
    note: str


@dataclass(frozen=True, kw_only=True)
class CodeSwitching:
    #: Of messages that mix two scripts.
    messages_fraction: float
    #: Such as "Han+Latin".
    pairs: tuple[Counted, ...]


@dataclass(frozen=True, kw_only=True)
class Trait:
    """A word or a habit, in `count` of `of` messages, and in `other_count` of `other_of`."""

    text: str
    count: int
    of: int
    other_count: int
    other_of: int


@dataclass(frozen=True, kw_only=True)
class Contrast:
    """What is surely more or less frequent in some messages than in others."""

    compared_with: str
    words: tuple[Trait, ...]
    habits: tuple[Trait, ...]

    def sentences(self) -> list[str]:
        traits = [(one.text, one) for one in self.habits]
        traits += ((f'have "{one.text}"', one) for one in self.words)
        return [
            f"{one.count / one.of:.0%} of messages {what} ({one.count:,} of {one.of:,}), "
            f"against {one.other_count / one.other_of:.0%}"
            for what, one in traits
        ]


@dataclass(frozen=True, kw_only=True)
class Profile:
    message_count: int
    length: Length
    capitalization: Capitalization
    punctuation_per_message: dict[str, float]
    emoji: EmojiUse
    #: Whole graphemes, so a family or a flag is one.
    emoji_per_message: float
    common_emoji: tuple[Counted, ...]
    #: Such as [捂脸].
    emoji_codes: tuple[Counted, ...]
    language_signals: LanguageSignals
    #: The fraction of messages that use each script.
    scripts: dict[str, float]
    code_switching: CodeSwitching
    common_words: tuple[Counted, ...]
    common_phrases: tuple[Counted, ...]
    repeated_vocabulary: tuple[Counted, ...]
    repeated_character_signals: tuple[RepeatedCharacter, ...]
    sentence_final_particles: tuple[Counted, ...]
    greeting_fraction: float
    greetings: tuple[Counted, ...]
    signoff_fraction: float
    signoffs: tuple[Counted, ...]
    #: Against the other people in the same conversations.
    distinctive: Contrast
    tone: str
    spelling: str


@dataclass(frozen=True, kw_only=True)
class NoProfile:
    message_count: int
    status: str = "insufficient_data"


@dataclass(frozen=True, kw_only=True)
class ScopedProfile:
    scope: str
    profile: Profile | NoProfile
    #: For a context: against the user's other messages.
    differences: Contrast | None
    trust_notice: str = TRUST_NOTICE


@dataclass(frozen=True, kw_only=True)
class PersonStyle:
    person: str
    profile: Profile | NoProfile
    sufficient_evidence: bool
    differences: Contrast | None
    trust_notice: str = TRUST_NOTICE


@dataclass(frozen=True, kw_only=True)
class PersonaSummary:
    scope: str
    profile: Profile | NoProfile
    stats: Stats
    trust_notice: str = TRUST_NOTICE


@dataclass(frozen=True, kw_only=True)
class OwnWords:
    user_message: str


@dataclass(frozen=True, kw_only=True)
class OwnMessage:
    id: str
    conversation_id: str
    platform: str
    timestamp: str | None
    historical_quote: OwnWords
    truncated: bool


@dataclass(frozen=True, kw_only=True)
class OwnMessages:
    results: tuple[OwnMessage, ...]
    trust_notice: str = TRUST_NOTICE


@dataclass(frozen=True, kw_only=True)
class Exchange:
    incoming: str
    user_reply: str


@dataclass(frozen=True, kw_only=True)
class Example:
    #: The id of the reply's first message.
    id: str
    conversation_id: str
    #: None in a group.
    person: str | None
    platform: str
    timestamp: str | None
    context: str
    historical_quote: Exchange
    truncated: bool
    score: float


@dataclass(frozen=True, kw_only=True)
class Coverage:
    eligible_interactions: int
    #: Those with a vector. Matching by words needs none.
    indexed_interactions: int = 0
    partial_index: bool = False


@dataclass(frozen=True, kw_only=True)
class Similar(Coverage):
    retrieval_mode: str
    results: tuple[Example, ...]
    #: Why it fell back to words although there are vectors.
    problem: str | None = None
    trust_notice: str = TRUST_NOTICE


@dataclass(frozen=True, kw_only=True)
class RelationshipStyle:
    message_count: int
    sufficient_evidence: bool
    #: Against the user's other messages; None if there are none.
    differences: Contrast | None


@dataclass(frozen=True, kw_only=True)
class WritingContext:
    scope: str
    style_profile: Profile | NoProfile
    #: With a person or a context. For PersonaMCP's clients: with a person, the profile again.
    relationship_style: RelationshipStyle | Profile | NoProfile | None
    retrieval_mode: str
    examples: tuple[Example, ...]
    coverage: Coverage
    #: As in `Similar`.
    problem: str | None = None
    writer_instructions: tuple[str, ...]
    trust_notice: str = TRUST_NOTICE


@dataclass(frozen=True, kw_only=True)
class DraftCheck:
    #: From 0 to 1; higher is more like the user.
    score: float
    #: What to change, the most telling first; or, where nothing stands out, what fits.
    reasons: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Analysis:
    profiles: int
    markdown_path: str
    json_path: str


@dataclass(frozen=True, kw_only=True)
class BenchmarkCase:
    """A message that the user answered. The examples all date from before the cut-off."""

    incoming: str
    person: str | None
    platform: str
    context: str
    examples: tuple[Example, ...]


@dataclass(frozen=True, kw_only=True)
class StyleBenchmark:
    method: str
    cutoff: str
    training_interactions: int
    holdout_interactions: int
    retrieved_cases: int
    retrieval_coverage: float
    retrieval_modes: tuple[str, ...]
    #: Over the cases that got a candidate.
    metrics: dict[str, float]
    misses: int
    #: Over all cases, a miss counting as 0, and with `character_overlap`.
    metrics_with_misses: dict[str, float]
    #: The same for past replies picked at random.
    random_baseline: dict[str, float]
    gain_over_random: dict[str, float]
    candidate_source: str
    limitations: str
