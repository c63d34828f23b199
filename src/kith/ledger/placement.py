"""Where the user has said that messages belong, so that the door need not work it out."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Placement:
    #: None begins a new conversation.
    conversation_id: int | None
    #: The accounts that bear some of the senders' names.
    accounts: Mapping[str, int] = field(default_factory=dict)
    #: Said just now, so it repeats nothing that is stored, however alike.
    is_new: bool = False
    #: For what is new, the ids of the messages before and after it. Else its time places it.
    between: tuple[int | None, int | None] = (None, None)
    #: Read by a capture that did not fail, so it may replace earlier readings from a screen.
    may_replace: bool = False
