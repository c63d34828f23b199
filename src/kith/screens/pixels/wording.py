"""Recognises what WeChat itself writes: time labels, notices, calls and cards."""

import re

from kith.text.wordlists import beside

_LISTS = beside(__file__)


def _any(name: str) -> str:
    return f"(?:{'|'.join(_LISTS[name])})"


def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_TIME = _compiled(_any("time_parts") + "{1,6}")
_BEGINNING, _NOTICE = _compiled(_any("beginning")), _compiled(_any("notices"))
_TYPING = _compiled(_any("typing"))
# OCR makes a character or two of the sign that is drawn beside these.
_CALL = _compiled(f".{{0,2}}{_any('calls')}.{{0,2}}")
_MISSED_CALL = _compiled(f".{{0,2}}{_any('missed_calls')}.{{0,2}}")
_TRANSCRIPT_MARK = _compiled(f".?{_any('transcript_marks')}")
_VOICE_LENGTH = re.compile(r"(?:\D{0,3}|\d\W{1,2})\d{1,2}(?:[\"″”“]|['′’]{2})[^\d]{0,3}\d?")
_MEMBERS = re.compile(r"(.{1,200}?)\s*+[(（]\s*+(\d{1,3})\s*[)）]\W{0,2}\w?")
_CARDS = {label: _compiled(_any(label)) for label in _LISTS if label.startswith("[")}


def _packed(text: str) -> str:
    return "".join(text.split())


def is_time_label(text: str) -> bool:
    packed = _packed(text)
    return 1 < len(packed) < 40 and _TIME.fullmatch(packed) is not None


def is_beginning(text: str) -> bool:
    return _BEGINNING.search(_packed(text)) is not None


def is_notice(text: str) -> bool:
    return is_beginning(text) or _NOTICE.search(_packed(text)) is not None


def is_typing(title: str) -> bool:
    return _TYPING.search(_packed(title)) is not None


def is_call(text: str) -> bool:
    return _CALL.fullmatch(_packed(text)) is not None


def is_missed_call(text: str) -> bool:
    return _MISSED_CALL.fullmatch(_packed(text)) is not None


def is_transcript_mark(text: str) -> bool:
    return _TRANSCRIPT_MARK.fullmatch(_packed(text)) is not None


def is_voice_length(text: str) -> bool:
    return _VOICE_LENGTH.fullmatch(_packed(text)) is not None


def card_label(lines: list[str], otherwise: str) -> str:
    """A card names its kind at its foot, so the last line decides first."""
    for line in reversed(lines):
        for label, pattern in _CARDS.items():
            if pattern.search(_packed(line)):
                return label
    return otherwise


def without_members(title: str) -> tuple[str, int | None]:
    found = _MEMBERS.fullmatch(title)
    return (found[1], int(found[2])) if found else (title, None)
