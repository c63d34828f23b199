"""The words that Kith uses, as frozen types. Their fields are the keys of its JSON output."""

from typing import Literal

Kind = Literal["text", "media", "notice", "forward", "bot"]
TimeBasis = Literal["instant", "wall_clock", "approximate", "unknown"]
Precision = Literal["millisecond", "second", "minute", "day"]
