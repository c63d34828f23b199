"""Puts the commonest errors and warnings in the visitor's language, with a remedy on the page.

The API words them for a terminal, in English. Any that is not listed is shown as it is.
"""

import re
from collections.abc import Callable

from kith.text.wordlists import beside
from kith.web.pages.wording import Wording

_PATTERNS = [
    (key, re.compile(one, re.DOTALL)) for key, some in beside(__file__).items() for one in some
]
# A message quotes what was typed, and a pattern may go back over it.
_MOST_CHARS = 1_000


def worded(say: Wording, message: str, label_of: Callable[[str], str]) -> str:
    if len(message) <= _MOST_CHARS:
        for key, pattern in _PATTERNS:
            if match := pattern.fullmatch(message):
                values = match.groupdict()
                if "field" in values:
                    values["field"] = label_of(values["field"])
                return say(f"slips.{key}", **values)
    return message
