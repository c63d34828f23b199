"""MemoTrace's TXT: a line with the time and the name, the body, a blank line."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from kith.sources import wechat_text
from kith.sources.files import InputFile
from kith.sources.formats.wechat import content, transcript
from kith.sources.formats.wechat.cast import title_of
from kith.sources.formats.wechat.transcript import Lines, Message
from kith.sources.reading import Chat, Reading
from kith.sources.source import ReadOptions
from kith.sources.times import TimeReader
from kith.text import stamps

# MemoTrace writes no AM or PM, so what looks like one is the beginning of a name.
_HEADER = re.compile(
    rf"(?=\d{{4}}-\d\d-\d\d ){stamps.DATE} (?P<hour>\d{{1,2}}):(?P<minute>\d\d):(?P<second>\d\d)"
    r"(?P<period_before>)(?P<period_after>)\s(?P<name>.*)"
)
_LOG_LEVEL = re.compile(r"\W{0,3}(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL)\b")
_CARD_LINE = re.compile(r"\s+(?:\[[^\]]{1,8}\]|title:|标题[:：]|(?:\S{1,12}[:：] ?)?https?://)")
# How later versions label what was not typed.
_LABEL = re.compile(
    r"【(?:图片|视频|分享链接|视频号|音视频通话|位置分享|名片|笔记)】(?:\n|\Z)|【(?:表情包|语音)】"
    r"|【文件】[^\n]{1,300} [\d.]+ MB |【(?:红包|发起转账|已收款|已退还)】:"
)
_FORWARD_LABEL = "【合并转发的聊天记录】"
_TITLE_LINES = 3
_LONGEST_NAME = 64
# So many entries in a row, each under a heading of its own, are a diary and not a group.
_MOST_WITHOUT_REPEAT = 12


def recognises(file: InputFile) -> bool:
    lines = transcript.opening(file)
    found = list(transcript.candidates(lines, _HEADER))
    if not found or transcript.lines_above(lines, found[0]) > _TITLE_LINES:
        return False
    if len(found) > 1 and not any(transcript.ends_in_blank_line(a) for a, _ in pairwise(found)):
        return False
    messages = list(_messages(lines))
    names = [transcript.name_of(message) for message in messages if transcript.has_body(message)]
    plausible = [
        name for name in names if len(name) <= _LONGEST_NAME and not _LOG_LEVEL.match(name)
    ]
    return (
        len(plausible) * 2 > len(names)
        and len(names) * 5 >= len(messages)
        and (len(set(names)) < len(names) or len(names) <= _MOST_WITHOUT_REPEAT)
    )


def read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    chat = Chat(wechat_text.PLATFORM, title=title_of(file))
    times = TimeReader(file, options)
    speakers: set[str] = set()
    for index, message in enumerate(_messages(transcript.unfenced(file.lines()), file.warn)):
        if index == 0:
            transcript.warn_of_lines_above(file, message)
        name, text = transcript.name_of(message), transcript.text_of(message)
        reading = Reading(name, text, times.wall_clock(message.header, message.place))
        if not name:
            reading.kind = "notice"
        elif text or name in speakers:
            speakers.add(name)
            _read_body(reading)
        else:
            reading.sender = ""
            content.fill(reading, "notice", message.header["name"])
        yield chat, reading


def _messages(lines: Lines, warn: Callable[[str], None] | None = None) -> Iterator[Message]:
    speakers: set[str] = set()

    def is_header(before: Message, candidate: Message) -> bool:
        speakers.add(transcript.name_of(before))
        if transcript.ends_in_blank_line(before):
            return True
        # The blank line may have been lost, but a typed line can start with a time too.
        known = transcript.name_of(candidate) in speakers
        return known and not transcript.goes_back(before, candidate)

    return transcript.messages(transcript.candidates(lines, _HEADER), is_header, warn)


def _read_body(reading: Reading) -> None:
    text = reading.text
    if text.startswith(_FORWARD_LABEL):
        reading.kind = "forward"
    elif wechat_text.is_placeholder(text) or _LABEL.match(text) or _is_card(text):
        reading.kind = "media"
    else:
        wechat_text.set_words(reading, *content.split_quote_line(text))


def _is_card(text: str) -> bool:
    """Indented lines with a label or a link among them. Pasted code is indented too."""
    first, *rest = (line for line in text.split("\n") if line.strip())
    if not all(line[0].isspace() for line in rest):
        return False
    return wechat_text.is_placeholder(first) or (
        first[0].isspace() and any(map(_CARD_LINE.match, [first, *rest]))
    )
