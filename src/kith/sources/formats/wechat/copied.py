"""Messages copied from the desktop client. They have so few marks that notes can look the same."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from kith.errors import InputError
from kith.sources import wechat_text
from kith.sources.files import InputFile
from kith.sources.formats.wechat import content, transcript
from kith.sources.formats.wechat.transcript import Lines, Message, name_of, text_of
from kith.sources.reading import Chat, Reading, Time
from kith.sources.source import ReadOptions
from kith.sources.times import TimeReader, clock
from kith.text import stamps, wordlists
from kith.text.names import name_key

_STAMP = rf"(?:{stamps.DATE},?\s{{0,2}})?(?<!\d)(?=\D{{0,8}}\d{{1,2}}:\d\d){stamps.CLOCK}\s*"
_STAMP_LINE = re.compile(_STAMP)
_NAME_THEN_TIME = re.compile(rf"(?P<name>\S.{{0,63}}?)(?<![\s:：])[^\S\n]{{1,4}}{_STAMP}")
_NAME_ABOVE_TIME = re.compile(rf"(?P<name>\S.{{0,63}})\n{_STAMP}")
# The client writes one kind of colon, so a line that ends in the other kind was typed.
_NAME_ONLY = tuple(re.compile(rf"(?P<name>[^\s:：][^:：]{{0,39}}){colon}\s*") for colon in ":：")

_LABELS = re.compile(
    rf"(?:{'|'.join(wordlists.beside(__file__)['labels'])})(?:\s?[\d一二三四五六七八九十]+)?"
)
_NOT_IN_A_NAME = re.compile(r"[，。！？；,!?;=]|^\d+[.、)]\s|(?<!\S)(?:\S++\s++){4}\S")
_HEADING_OR_DATE = re.compile(rf"[#>*•\-]+\s|{stamps.DATE}")
_LIST_ITEM = re.compile(r"\s|[*•\-]\s|\d+[.、)]\s?\D")
_CODE_IN_BRACKETS = re.compile(r"\[[\u4e00-\u9fff]{1,4}\]")
_LABELLED_FILE = re.compile(r"(\[[^\]]{1,8}\]) ?(?:\S[^\n]{0,254}\.[A-Za-z]\w{1,4}|\d+[\"″秒])")
_LONGEST_LINE = 100
_TITLE_LINES = 2
_MOST_WITHOUT_REPEAT = 8


@dataclass(frozen=True, slots=True)
class _Layout:
    header: re.Pattern[str]
    dated: bool
    #: A blank line comes before each header.
    spaced: bool
    #: The names known to be senders before reading starts.
    speakers: frozenset[str]

    def messages(
        self, lines: Lines, warn: Callable[[str], None] | None = None
    ) -> Iterator[Message]:
        speakers = set(self.speakers)

        def is_header(before: Message, candidate: Message) -> bool:
            speakers.add(name_of(before))
            set_apart = transcript.ends_in_blank_line(before) or not self.spaced
            if name_of(candidate) in speakers:
                return set_apart or (
                    _is_dated(candidate) and not transcript.goes_back(before, candidate)
                )
            return (
                set_apart
                and (self.spaced or transcript.has_body(before))
                and _is_dated(candidate) >= self.dated
                and _could_open_a_message(candidate, lenient=self.dated and self.spaced)
            )

        return transcript.messages(_candidates(lines, self.header), is_header, warn)


def recognises(file: InputFile) -> bool:
    return _layout(file) is not None


def accepts_if_named(file: InputFile) -> bool:
    return _layout(file, vouched_for=True) is not None


def explain(file: InputFile) -> InputError | None:
    if not accepts_if_named(file):
        return None
    return InputError(
        "this could be notes or a few messages copied from WeChat; "
        "if it is messages, name the format: kith import wechat PATH"
    )


def read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    layout = _layout(file) or _layout(file, vouched_for=True)
    if layout is None:
        return

    def dates() -> Iterator[str]:
        for message in filter(_is_dated, layout.messages(file.lines())):
            yield "/".join(stamps.date_fields(message.header))

    times = TimeReader(file, options, dates)
    chat = Chat(wechat_text.PLATFORM)
    for index, message in enumerate(layout.messages(transcript.unfenced(file.lines()), file.warn)):
        if index == 0:
            transcript.warn_of_lines_above(file, message)
        reading = Reading(name_of(message), text_of(message), _time(message, times, options))
        if _is_media(reading.text):
            content.fill(reading, "media", reading.text)
        else:
            wechat_text.set_words(reading, reading.text)
        yield chat, reading


def _layout(file: InputFile, *, vouched_for: bool = False) -> _Layout | None:
    lines = transcript.opening(file)
    for header in (_NAME_ABOVE_TIME, _NAME_THEN_TIME, *_NAME_ONLY):
        # The first header is near the top, which spares most files the full look.
        if next(_candidates(lines[: 4 * _TITLE_LINES], header), None) is None:
            continue
        found = list(_candidates(lines, header))
        dated = _is_dated(found[0])
        names = Counter(name_of(m) for m in found if _could_open_a_message(m, lenient=dated))
        # Names that come back are senders, so the lines above those show how the file is spaced.
        repeated = frozenset(name for name, count in names.items() if count > 1)
        gaps = [
            transcript.ends_in_blank_line(before)
            for before, candidate in pairwise(found)
            if name_of(candidate) in repeated or not repeated
        ]
        spaced = sum(gaps) * 2 >= len(gaps) if repeated else any(gaps)
        layout = _Layout(header, dated, spaced, repeated)
        title_lines = transcript.lines_above(lines, found[0])
        if (
            title_lines <= (_TITLE_LINES if dated and repeated else 0)
            and name_of(found[0]) in names
            and (vouched_for or _is_a_chat(list(layout.messages(lines)), dated=dated))
        ):
            return layout
    return None


def _is_a_chat(messages: list[Message], *, dated: bool) -> bool:
    texts = [text_of(message) for message in messages]
    spoken = [text for text in texts if text and (dated or not _LIST_ITEM.match(text))]
    if len(messages) < 2 or len(spoken) * 3 < len(messages) * 2:
        return False
    turns = Counter(map(name_of, messages))
    repeats = sum(count for count in turns.values() if count > 1)
    if any(map(_has_wechat_mark, texts)):
        return True
    if dated:
        return repeats > 0 or len(messages) <= _MOST_WITHOUT_REPEAT
    return repeats * 3 >= len(messages)


def _has_wechat_mark(text: str) -> bool:
    return bool(
        (text and _is_media(text))
        or _CODE_IN_BRACKETS.search(text)
        or wechat_text.split_leading_quote(text)[1]
    )


def _could_open_a_message(candidate: Message, *, lenient: bool) -> bool:
    """`lenient` allows the single letters and whole sentences that people have for nicknames."""
    name = name_of(candidate)
    if not transcript.has_body(candidate) or _HEADING_OR_DATE.match(name):
        return False
    if lenient:
        return len(name) == 1 or not _LABELS.fullmatch(name_key(name))
    return not _LABELS.fullmatch(name_key(name)) and not _NOT_IN_A_NAME.search(name)


def _candidates(lines: Lines, header: re.Pattern[str]) -> Iterator[Message]:
    set_apart = True

    def is_not_first_line_of_body(before: Message, candidate: Message) -> bool:
        nonlocal set_apart
        if set_apart and not before.body:
            return False
        set_apart = transcript.ends_in_blank_line(before)
        return True

    found = transcript.candidates(_paired(lines) if header is _NAME_ABOVE_TIME else lines, header)
    return transcript.messages(found, is_not_first_line_of_body)


def _paired(lines: Lines) -> Iterator[tuple[int, str]]:
    """Joins a line that is only a time to the one above it, so that the two are one header."""
    above: tuple[int, str] | None = None
    for number, line in lines:
        if above and above[1].strip() and len(line) < _LONGEST_LINE and _STAMP_LINE.fullmatch(line):
            joined = f"{above[1]}\n{line}"
            # A message that is only a time stands below a header, not below a name.
            if not _NAME_THEN_TIME.fullmatch(above[1][:_LONGEST_LINE]):
                yield above[0], joined
                above = None
                continue
        if above:
            yield above
        above = number, line
    if above:
        yield above


def _is_dated(message: Message) -> bool:
    return message.header.groupdict().get("date_a") is not None


def _is_media(text: str) -> bool:
    labelled = _LABELLED_FILE.fullmatch(text)
    return wechat_text.is_placeholder(labelled[1] if labelled else text)


def _time(message: Message, times: TimeReader, options: ReadOptions) -> Time | None:
    if _is_dated(message):
        return times.wall_clock(message.header, message.place)
    if options.day is None:
        return None
    midnight = stamps.start_of_day(options.day)
    if "hour" not in message.header.groupdict():
        return Time(midnight, "approximate", "day")
    return Time(midnight + clock(message.header, message.place), "approximate", "minute")
