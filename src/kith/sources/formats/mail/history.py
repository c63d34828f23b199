"""Parts a mail's body into the sender's words, their signature and the history that they quote."""

import re
from dataclasses import dataclass

from kith.text import wordlists
from kith.text.names import clean_name

_LISTS = wordlists.beside(__file__)


def _any_of(list_name: str, before: str = "", after: str = "") -> re.Pattern[str]:
    return re.compile(f"{before}(?:{'|'.join(_LISTS[list_name])}){after}", re.IGNORECASE)


_ATTRIBUTION = _any_of("attributions")
_SHORT_ATTRIBUTION = _any_of("short_attributions")
_ORIGINAL = _any_of("originals", "[-—_]{2,} ?", " ?[-—_]{2,}")
_FORWARD = _any_of("forwards", "[-—_]{2,} ?", " ?[-—_]{2,}")
_FORWARD_LINE = _any_of("forward_lines")
_FORWARD_SUBJECT = _any_of("forward_subjects", after=" ?[:：]")
_FROM_FIELD = _any_of("from_fields", r"\*?", r" ?[:：]\*? ?(?P<who>.+)")
_OTHER_FIELD = _any_of("other_fields", r"\*?", " ?[:：]")
_FOOTER = _any_of("footers")
_RULE = re.compile(r"[-_]{8,}")
_ADDRESS = re.compile(r"[\w.+\-]{1,64}@[\w\-]{1,63}(?:\.[\w\-]{1,63})+")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\d[/.]\d\d?[/.]\d\d")
_CLOCK = re.compile(r"\d:\d\d")
_FULL_STOP = re.compile(r"\b[a-z]{2,}\.$")  # Not that of "Mar." or "p.m."
_DELIMITER = re.compile(r"--\s+")  # Two dashes without the space may have been typed.
_LONGEST_MARK = 300
_MOST_WRAPS = 3


@dataclass(slots=True)
class Body:
    words: str = ""
    signature: str = ""
    #: The message that this one answers or forwards, without its own history.
    quote: str = ""
    quoted_sender: str = ""
    is_forward: bool = False


def split(text: str, subject: str) -> Body:
    body, quoted = _split(text.split("\n"))
    inner, _ = _split(_without_fields(quoted))
    body.quote = inner.words
    body.is_forward = bool(quoted) and (body.is_forward or bool(_FORWARD_SUBJECT.match(subject)))
    if not body.quoted_sender:
        fields = (_FROM_FIELD.fullmatch(_mark(line)) for line in quoted[:4])
        body.quoted_sender = next((_who(field["who"]) for field in fields if field), "")
    return body


def _split(lines: list[str]) -> tuple[Body, list[str]]:
    """The sender's own parts, and the quoted lines less one level of >."""
    body = Body()
    marks = [_mark(line) for line in lines]
    words: list[str] = []
    signature: list[str] = []
    quoted: list[str] = []
    own = words
    index = 0
    while index < len(lines):
        line, is_quoted = lines[index], lines[index].startswith(">")
        # Inside a quote, such lines belong to the history of the quoted message.
        length = 0 if is_quoted and quoted else _attribution_at(lines, marks, index)
        if length:
            found = _ADDRESS.search(" ".join(marks[index : index + length]))
            body.quoted_sender = body.quoted_sender or (found[0].lower() if found else "")
            index += length
            if is_quoted or _quote_follows(lines, index):
                continue
            quoted += lines[index:]
            break
        if is_quoted:
            quoted.append(line[1:].removeprefix(" "))
        elif _starts_history(marks, index):
            body.is_forward = bool(
                _FORWARD.match(marks[index]) or _FORWARD_LINE.match(marks[index])
            )
            rest = lines[index if _FROM_FIELD.match(marks[index]) else index + 1 :]
            prefixed = _quote_follows(rest, 0)
            quoted += (
                [line.removeprefix(">").removeprefix(" ") for line in rest] if prefixed else rest
            )
            break
        elif _DELIMITER.fullmatch(line):
            own = signature
        # Answers between quotes are kept, with one blank line where each quote was.
        elif line.strip() or not (quoted and own and not own[-1].strip()):
            own.append(line)
        index += 1
    body.words, body.signature = _trimmed(words), _trimmed(signature)
    before, _, last = body.words.rpartition("\n")
    if _FOOTER.fullmatch(_mark(last)):
        body.words, body.signature = before.rstrip(), _trimmed([last, body.signature])
    return body, quoted


def _mark(line: str) -> str:
    """The line as it is compared with the patterns. QQ Mail leaves entities in plain text."""
    if len(line) > _LONGEST_MARK:
        return "…"
    return clean_name(line.lstrip("> ").replace("&nbsp;", " "))


def _attribution_at(lines: list[str], marks: list[str], index: int) -> int:
    """How many lines "On … wrote:" takes up from here; 0 if this is not one."""
    for length in range(1, _MOST_WRAPS + 1):
        span = marks[index : index + length]
        if len(span) < length or not span[-1]:
            break
        if not span[-1].endswith((":", "：")):
            continue
        mark = " ".join(span)
        if length > 1 and not _is_one_wrapped_line(span):
            break
        is_dated = _YEAR.search(mark) and (length == 1 or _CLOCK.search(mark))
        is_stamped = is_dated or _ADDRESS.search(mark)
        before_quote = _quote_follows(lines, index + length)
        if _ATTRIBUTION.fullmatch(mark) and (
            is_stamped or (before_quote and (length == 1 or re.search(r"\d", span[0])))
        ):
            return length
        return int(length == 1 and before_quote and bool(_SHORT_ATTRIBUTION.fullmatch(mark)))
    return 0


def _is_one_wrapped_line(span: list[str]) -> bool:
    """A typed line that starts with "On" may stand right above the real attribution."""
    if span[0].endswith(("!", "?", "。", "！", "？")) or _FULL_STOP.search(span[0]):
        return False
    tails = (" ".join(span[start:]) for start in range(1, len(span)))
    return not any(map(_ATTRIBUTION.fullmatch, tails))


def _quote_follows(lines: list[str], index: int) -> bool:
    return next((line for line in lines[index : index + 5] if line.strip()), "").startswith(">")


def _starts_history(marks: list[str], index: int) -> bool:
    mark = marks[index]
    if _ORIGINAL.fullmatch(mark) or _FORWARD.fullmatch(mark) or _FORWARD_LINE.fullmatch(mark):
        return True
    is_ruled = _RULE.fullmatch(mark) is not None
    if not is_ruled and not _FROM_FIELD.match(mark):
        return False
    first, *others = [m for m in marks[index + is_ruled : index + 8] if m] or [""]
    fields = [other for other in others[:4] if _OTHER_FIELD.match(other)]
    # A typed itinerary has "From:", "To:" and "Date:" too, but no address, rule or subject.
    is_header = is_ruled or "@" in first or len(fields) > 2 or "@" in "".join(fields)
    is_sent = any(field.casefold().startswith(("sent", "*sent", "发送时间")) for field in fields)
    return bool(_FROM_FIELD.match(first) and fields and (is_header or is_sent))


def _without_fields(lines: list[str]) -> list[str]:
    for index, line in enumerate(lines):
        mark = _mark(line)
        if mark and not _FROM_FIELD.match(mark) and not _OTHER_FIELD.match(mark):
            return lines[index:]
    return []


def _who(written: str) -> str:
    address = _ADDRESS.search(written)
    return address[0].lower() if address else written


def _trimmed(lines: list[str]) -> str:
    first = next((index for index, line in enumerate(lines) if line.strip()), len(lines))
    return "\n".join(lines[first:]).rstrip()
