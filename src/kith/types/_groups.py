"""Threads, digests and member profiles of groups."""

from dataclasses import dataclass
from typing import Any, Literal

from kith.types._messages import TRUST_NOTICE, Evidence, Message

DigestVersion = Literal["normal", "roast"]
DigestVersions = Literal["normal", "roast", "both"]


@dataclass(frozen=True, kw_only=True)
class Thread:
    """One strand of a group's talk, oldest message first."""

    messages: tuple[Message, ...]


@dataclass(frozen=True, kw_only=True)
class Attribution:
    """How many quotes and attributions were checked against the ledger, and how they fared."""

    checked: int
    passed: int
    #: Put under their real speaker, or cut.
    fixed: int


@dataclass(frozen=True, kw_only=True)
class Digest:
    version: DigestVersion
    path: str
    text: str
    messages: int
    #: How many of them a model or an agent wrote about. The rules wrote about the rest.
    read_by_model: int
    attribution: Attribution
    #: How many sentences the gate refused, by its reason.
    refused: dict[str, int]
    #: Topics, questions, links and portraits for which there was no room.
    omitted: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class Digested:
    group: str
    #: Every file that was written. Empty when there was nothing to digest.
    files: tuple[str, ...]
    digests: tuple[Digest, ...]
    #: The EXTEND.md that was used.
    preferences: str | None
    #: What the run has to tell, in the group's language.
    log: tuple[str, ...]
    warnings: tuple[str, ...]
    trust_notice: str = TRUST_NOTICE


@dataclass(frozen=True, kw_only=True)
class DigestJob:
    job_id: str
    material: str


@dataclass(frozen=True, kw_only=True)
class DigestPrepared:
    instructions: str
    answer_schema: dict[str, Any]
    jobs: tuple[DigestJob, ...]
    #: Jobs that are due beyond these.
    remaining: int
    trust_notice: str = TRUST_NOTICE


@dataclass(frozen=True, kw_only=True)
class Backfilled:
    files: tuple[str, ...]
    #: By version: the profiles that the digests gave, and the digests that were read.
    profiles: dict[str, int]
    digests: dict[str, int]
    #: Names in three digests or more for which no id was found.
    skipped: tuple[str, ...]
    refused: dict[str, int]
    warnings: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Exclusion:
    person: str
    person_id: str
    #: What they are left out of.
    left_out_of: Literal["everything", "roast", "nothing"]
    #: Folders from which they could not be taken out.
    unreached_files: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class MemberProfile:
    """What a group's profile says of a member. Only `quotes` are their own words."""

    group: str
    name: str
    tags: tuple[str, ...]
    interests: tuple[str, ...]
    style: str
    #: The latest, each with the date of its digest.
    events: tuple[str, ...]
    quotes: tuple[Evidence, ...]


@dataclass(frozen=True, kw_only=True)
class PrivacyReason:
    category: str
    #: The words that gave rise to it.
    words: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class PrivacyCheck:
    allowed: bool
    reasons: tuple[str, ...]
    details: tuple[PrivacyReason, ...]


@dataclass(frozen=True, kw_only=True)
class SavedDigest:
    #: Its file's name without the ending, as 2025-04-08-roast.
    name: str
    first_day: str
    last_day: str
    version: DigestVersion
    #: None where another program wrote it.
    messages: int | None


@dataclass(frozen=True, kw_only=True)
class DigestShelf:
    #: The data root that holds the group's folder or, where it has none, `digests` in the home.
    root: str
    #: The latest first.
    digests: tuple[SavedDigest, ...]
    #: The last day on which someone wrote.
    latest_day: str | None
    #: The day of the first message after the last digest, if there are both.
    new_since: str | None


@dataclass(frozen=True, kw_only=True)
class DigestLine:
    #: title, heading, text, bullet, field, statistics, rank, member or footer.
    role: str
    #: Without its bullet.
    text: str
    #: Of a rank: how many messages.
    number: int


@dataclass(frozen=True, kw_only=True)
class DigestText:
    digest: SavedDigest
    text: str
    #: Without the blank ones.
    lines: tuple[DigestLine, ...]
    #: The text again, in pieces short enough to paste.
    parts: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class GroupMember:
    person_id: str
    #: As in their profile, if they have one.
    name: str
    is_me: bool
    messages: int
    left_out_of: Literal["everything", "roast", "nothing"]
    #: The latest entries of each section of their profile that has any, but for the quotes.
    profile: dict[str, tuple[str, ...]]
    #: The latest of the profile's quotes, where the ledger holds them under their name.
    quotes: tuple[Evidence, ...]


@dataclass(frozen=True, kw_only=True)
class GroupMembers:
    """Some of `total`, those who wrote most first."""

    total: int
    members: tuple[GroupMember, ...]
