"""The text file of the QQ desktop client's message manager, with one chat or many."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from kith.sources.blocks import Block, blocks, joined
from kith.sources.files import InputFile
from kith.sources.formats.qq import wording
from kith.sources.reading import Chat, Member, Reading
from kith.sources.source import ReadOptions
from kith.sources.times import TimeReader
from kith.text import stamps
from kith.text.names import DIRECTION_MARKS, clean_name

_BANNER = re.compile(r"消息记录[（(]此消息记录为文本格式")
_RULE = re.compile(r"={8,200}\s*")
_SECTION = re.compile(r"消息(?P<field>分组|对象)[:：](?P<value>.*)")
_HEADER = re.compile(
    rf"[{DIRECTION_MARKS}]?(?=\d{{4}}\D){stamps.DATE}\s{{1,2}}{stamps.CLOCK}(?(second)|(?!))"
    r"\s(?P<who>.{0,200})"
)
# QQ numbers have five digits or more, so the bracket in "Class(2019)" is part of the name.
_ACCOUNT = re.compile(r"(?:\((?P<number>\d{5,12})\)|<(?P<address>[^<>\s@]+@[^<>\s@]+)>)$")
_RANK = re.compile(r"^【[^【】]{0,20}】")
_PREAMBLE_LINES = 8


class _Headers:
    """Tells headers from lines that only look like them, by the line before."""

    def __init__(self) -> None:
        self.doubtful = 0
        self._previous = ""

    def __call__(self, line: str) -> re.Match[str] | None:
        previous, self._previous = self._previous, line
        after_rule = _RULE.fullmatch(previous) is not None
        if (after_rule or _SECTION.match(previous)) and (section := _SECTION.match(line)):
            return section
        header = _HEADER.fullmatch(line)
        if header is None or after_rule or not previous.strip() or _account(header["who"])[1]:
            return header
        self.doubtful += bool(header["who"].strip())
        return None


@dataclass(slots=True)
class _Section:
    """One chat of the file."""

    chat: Chat
    partner_id: str | None = None
    speakers: set[tuple[str, str | None]] = field(default_factory=set)

    def list_partner(self) -> None:
        """A friend's chat is titled with their name, and its headers have no numbers."""
        title = self.chat.title
        others = [(name, account) for name, account in self.speakers if name != title]
        # With two other names, the friend spoke under an earlier one and is listed by that.
        if title and not self.chat.is_group and len(others) < 2:
            accounts = {account for name, account in self.speakers if name == title}
            if accounts or self.partner_id or not any(account for _, account in others):
                self.chat.members.append(Member(title, next(iter(accounts), self.partner_id)))


def recognises(file: InputFile) -> bool:
    """WeChat's MemoTrace writes the same headers, but never a banner or an account."""
    opening = [line.strip() for line in file.head.split("\n", 200)[:200] if line.strip()]
    start = opening[:_PREAMBLE_LINES]
    if any(_BANNER.match(line) for line in start) or (
        any(map(_RULE.fullmatch, start)) and any(map(_SECTION.match, start))
    ):
        return True
    if not any(map(_HEADER.fullmatch, start)):
        return False
    named = [_account(found["who"]) for line in opening if (found := _HEADER.fullmatch(line))]
    return sum(account is not None for _, account in named) * 2 > len(named)


def read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    times = TimeReader(file, options)
    headers = _Headers()
    section = _Section(Chat(wording.PLATFORM))
    folder = ""
    for block in _mended(blocks(file.lines(), headers)):
        if block.header.re == _HEADER:
            reading = _reading(block, times)
            if reading.sender == section.chat.title and not section.chat.is_group:
                reading.sender_id = reading.sender_id or section.partner_id
            if reading.kind != "notice":
                section.speakers.add((reading.sender, reading.sender_id))
            yield section.chat, reading
        elif block.header["field"] == "分组":
            folder = block.header["value"].strip()
        else:
            section.list_partner()
            title, account = _account(block.header["value"])
            is_group = wording.is_group_folder(folder) or None
            chat_id = f"group:{account}" if is_group and account else None
            section = _Section(Chat(wording.PLATFORM, chat_id, title, is_group), account)
    section.list_partner()
    if headers.doubtful:
        file.warn(
            f"{headers.doubtful} line(s) start with a time but follow no blank line, "
            "and were kept as part of the message before them"
        )


def _mended(found: Iterator[Block[re.Match[str]]]) -> Iterator[Block[re.Match[str]]]:
    """Settles what a line by itself could not: where a body really ends."""
    held = None
    for block in found:
        if held and block.header.re == _SECTION:
            del held.body[-1:]  # The row of = that opens the section.
        elif held and _is_last_paragraph(block, held):
            held.body += [block.header.string, *block.body]
            continue
        if held:
            yield held
        held = block
    if held:
        yield held


def _is_last_paragraph(block: Block[re.Match[str]], before: Block[re.Match[str]]) -> bool:
    """Where headers have accounts, a time with neither an account nor a body was typed."""
    return (
        before.header.re == _HEADER
        and all(not line.strip() or _RULE.fullmatch(line) for line in block.body)
        and _account(before.header["who"])[1] is not None
        and _account(block.header["who"])[1] is None
    )


def _account(who: str) -> tuple[str, str | None]:
    """The name, and the number or address in the last bracket."""
    who = clean_name(who[:200])
    found = _ACCOUNT.search(who)
    if found is None:
        return who, None
    return who[: found.start()].rstrip(), found["number"] or found["address"].lower()


def _reading(block: Block[re.Match[str]], times: TimeReader) -> Reading:
    name, account = _account(block.header["who"])
    name = _RANK.sub("", name).lstrip() or account or name
    body = joined(block.body)
    time = times.wall_clock(block.header, block.place)
    if account in wording.SYSTEM_NUMBERS or (not account and name in ("", wording.SYSTEM_NAME)):
        return Reading("", body, time, "notice")
    kind, text = wording.without_placeholders(body, detailed=False)
    sender_id = None if account == wording.ANONYMOUS_NUMBER else account
    kind = "notice" if wording.is_notice(body, name) else kind
    return Reading(name, text, time, kind, sender_id=sender_id)
