"""Characters that command a terminal, turn text around, or are no characters at all."""

import json
import re

#: The members of a character class. Tab and newline are not among them.
CONTROLS = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff"
#: Each holds until its partner, and so reaches into the text that follows a quote.
DIRECTIONS = "\u202a-\u202e\u2066-\u2069"

ANY = re.compile(f"[{CONTROLS}{DIRECTIONS}]")


def as_escape(found: re.Match[str]) -> str:
    """One character, as a string of JSON or YAML may spell it."""
    return f"\\u{ord(found[0]):04x}"


def as_json(text: str) -> str:
    """On one line, so that in a prompt no message can pass for another, or for a heading."""
    return ANY.sub(as_escape, json.dumps(text, ensure_ascii=False))
