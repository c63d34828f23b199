"""What comes into the ledger, and what leaves it."""

from dataclasses import dataclass
from typing import Literal

from kith.types._messages import Evidence


@dataclass(frozen=True, kw_only=True)
class ImportResult:
    #: None when the files were not stored, as when all that they hold has been erased.
    import_id: str | None
    #: Several formats are joined by commas.
    format: str
    added: int
    duplicates: int
    #: Duplicates that this import now shows in its own reading, such as a later edit.
    updated: int
    #: Messages left out because they were erased, or are past the retention period.
    withheld: int
    conversations: int
    files_read: int
    #: 1 if files of these names and sizes were imported before and nothing is new, else 0.
    duplicate_files: int
    owner_messages_matched: int
    warnings: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class SenderPreview:
    name: str
    id: str | None
    is_me: bool
    messages: int


@dataclass(frozen=True, kw_only=True)
class ChatPreview:
    title: str
    platform: str
    messages: int
    senders: tuple[SenderPreview, ...]
    first_message_at: str | None
    last_message_at: str | None


@dataclass(frozen=True, kw_only=True)
class ImportPreview:
    """What the files hold, whether or not the ledger has it already."""

    format: str
    files_read: int
    messages: int
    first_message_at: str | None
    last_message_at: str | None
    #: In which times that name no zone would be read.
    timezone: str
    chats: tuple[ChatPreview, ...]
    #: Guesses among them.
    warnings: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Arrival:
    """A file that appeared in a watched folder: its result, or else why it failed."""

    path: str
    result: ImportResult | None
    error: str | None


@dataclass(frozen=True, kw_only=True)
class Import:
    id: str
    imported_at: str
    format: str
    paths: tuple[str, ...]
    timezone: str
    added: int
    duplicates: int


@dataclass(frozen=True, kw_only=True)
class UndoResult:
    import_id: str
    removed: int
    #: Messages that stay, because another import holds them too.
    kept: int


@dataclass(frozen=True, kw_only=True)
class ErasePlan:
    """What an erasure would take."""

    messages: int
    #: The titles of those that would go whole.
    conversations: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Erased:
    #: By which it can be lifted. None for a deletion, which leaves no tombstone.
    erasure_id: str | None
    messages: int
    conversations: int
    people: int
    #: Quotes of the erased words that were cut out of other people's replies.
    quotes: int
    #: Requests for replies, and samples of the knowledge base.
    requests: int
    samples: int
    #: The latest of other people's messages that still name the erased person.
    still_named: tuple[Evidence, ...]
    still_named_total: int
    #: Exports that Kith wrote earlier, and a database of PersonaMCP's that it read.
    unreached_files: tuple[str, ...]
    #: Another process is reading, so old bytes stay on disk until the store is next opened.
    pending: bool


@dataclass(frozen=True, kw_only=True)
class Erasure:
    """An erasure that still holds. What it was of is, by design, not recorded."""

    id: str
    erased_at: str
    of: Literal["person", "conversation", "message"]


@dataclass(frozen=True, kw_only=True)
class Exported:
    files: tuple[str, ...]
    messages: int
    conversations: int


@dataclass(frozen=True, kw_only=True)
class Format:
    name: str
    description: str


@dataclass(frozen=True, kw_only=True)
class Progress:
    """How far a stage has come: bytes while reading, messages while storing."""

    stage: Literal["reading", "storing"]
    done: int
    total: int
