"""The contract between a format and the importer."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date

from kith.errors import InputError
from kith.sources.files import InputFile
from kith.sources.reading import Chat, Reading
from kith.text.stamps import DateOrder


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    """What the user said about the files, for whatever they leave open."""

    date_order: DateOrder | None = None
    #: The day of messages that carry none.
    day: date | None = None
    #: Whether to keep WhatsApp's notices that have no sender, which PersonaMCP drops.
    unsigned_notices: bool = True
    #: For spreadsheets: field of a message to the heading of its column.
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    """One file format. Several may share a name, as the many WeChat exports do."""

    #: What the user types as FORMAT, and what an import reports.
    name: str
    description: str
    #: Whether a file is of this format, judged by its content.
    recognises: Callable[[InputFile], bool]
    #: The file's messages, as a stream. A fault is raised as `InputError` with its place.
    read: Callable[[InputFile, ReadOptions], Iterable[tuple[Chat, Reading]]]
    #: Sources are asked from the highest down: above 0 for a format that can pass for
    #: another, below 0 for one with few marks of its own.
    priority: int = 0
    #: For a lone file that nothing recognised: why, if it looks meant for this format.
    explain: Callable[[InputFile], InputError | None] = lambda file: None
    #: A looser `recognises`, for a lone file whose format the user named.
    accepts_if_named: Callable[[InputFile], bool] = lambda file: False
    #: Whether a file was sent in a chat of this format, and so is no export, whatever it holds.
    is_attachment: Callable[[InputFile], bool] = lambda file: False
