"""How deep a capture goes. Each limit is defined here, once."""

from dataclasses import dataclass, fields

from kith.errors import CaptureError, InputError, InvalidArgumentError

#: Frames that wait, compressed, for the reader to catch up with the user's scrolling.
BACKLOG_BYTES = 256 * 2**20


class LimitReached(CaptureError):
    """A reader may read no more. A live source then ends its capture at that limit."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    #: Of one chat. A live source counts only the screens that showed something new.
    screens: int = 300
    #: Of watching or scrolling. Screens that were taken by then are still read.
    seconds: float = 1800
    #: A watched window that shows nothing new for this long has been left.
    idle_seconds: float = 60
    #: To a vision model.
    calls: int = 50

    def __post_init__(self) -> None:
        for limit in fields(self):
            if not getattr(self, limit.name) > 0:
                raise InvalidArgumentError(
                    f"The limit on {limit.name.replace('_', ' ')} is "
                    f"{getattr(self, limit.name)}. Give a number above 0."
                )

    def admit(self, images: int) -> None:
        """Refuses too many images whole. Call it before reading any."""
        if images > self.screens:
            raise InputError(
                f"{images} images are more than the limit of {self.screens} for one capture. "
                "Give them in several captures, or raise the limit."
            )

    def reached(self, screens: int, seconds: float) -> str:
        """The limit that has been reached, in words; empty if none has."""
        if screens >= self.screens:
            return f"reached the limit of {self.screens} screens"
        return f"reached the limit of {self.seconds:g} seconds" if seconds >= self.seconds else ""


DEFAULT = Limits()
