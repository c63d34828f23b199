"""The HTML form, `message_N.html`, whose class names the export's other pages share."""

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kith.errors import InputError
from kith.sources import html_page
from kith.sources.files import InputFile
from kith.sources.formats.meta.thread import Thread, in_thread_folder, sender_name, thread_id
from kith.sources.reading import Parts, Reading, Time
from kith.sources.source import ReadOptions
from kith.sources.times import TimeReader
from kith.text import wordlists
from kith.text.names import clean_name

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_BLOCK, _SENDER, _BODY, _TIME = "._a6-g", "._a6-h", "._a6-p", "._a6-o"
_MARK = re.compile("_a6-o")
_OWN_NAME = re.compile(r"message_\d+\b")
_LISTS = wordlists.beside(__file__)
_OTHER_FOLDERS = frozenset(_LISTS["other_folders"])
_PARTICIPANTS = re.compile(rf"(?:{'|'.join(_LISTS['participants'])}) ?[:：]")
_BETWEEN_NAMES = re.compile("|".join(_LISTS["between_names"]))
# Meta translates the month and keeps the English order: "10月 03, 2025".
_MONTH_IN_FIGURES = re.compile(r"^(\d{1,2}) ?[月월] (\d{1,2}), (\d{4})")
_HAS_SCHEME = re.compile(r"[A-Za-z][A-Za-z+.\-]{0,20}:|//")
_BLOCKS_TO_JUDGE = 20


def is_thread(file: InputFile) -> bool:
    if not html_page.is_page_with(file, _MARK):
        return False
    if in_thread_folder(file) or _OWN_NAME.match(file.name):
        return True
    if not _OTHER_FOLDERS.isdisjoint(file.path.split("/")[-3:-1]):
        return False
    page = html_page.parse(file)
    blocks = [block for block in _blocks(page)[:_BLOCKS_TO_JUDGE] if block.css_first(_TIME)]
    bodies = [body for block in blocks if (body := block.css_first(_BODY))]
    senders = {_words(block, _SENDER) for block in blocks} - {""}
    if not bodies or not senders or any(body.css_first("table") for body in bodies):
        return False
    # A chat with one person is titled with that person's name.
    return sum(bool(_slots(body)) for body in bodies) * 2 > len(bodies) or (
        _title(page) in senders and len(senders) == 2
    )


def thread(file: InputFile, options: ReadOptions) -> Thread:
    page = html_page.parse(file)
    blocks = _blocks(page)
    # Before the messages come blocks without a time: the participants, the link to join.
    start = next((i for i, block in enumerate(blocks) if _is_message(block)), len(blocks))
    preamble, messages = blocks[:start], blocks[start:]
    times = TimeReader(
        file, options, lambda: (_words(block, _TIME) for block in messages), chronological=False
    )
    read: list[Reading] = []

    def readings() -> Iterator[Reading]:
        for index, block in enumerate(messages):
            if index == len(read):  # Reading a block takes it apart, so it is done once.
                read.append(_reading(block, file, times, f"message {index + 1}"))
            yield read[index]

    return Thread(
        id=thread_id(file),
        title=_title(page),
        is_group=any(map(_lists_a_group, preamble)) or None,
        readings=readings,
    )


def _blocks(page: "LexborHTMLParser") -> list["LexborNode"]:
    return page.css(f"{_BLOCK}:not({_BLOCK} {_BLOCK})")


def _is_message(block: "LexborNode") -> bool:
    if _PARTICIPANTS.match(clean_name(block.text())):
        return False
    body = block.css_first(_BODY)
    return bool(_words(block, _TIME)) or (body is not None and bool(_slots(body)))


def _lists_a_group(block: "LexborNode") -> bool:
    line = clean_name(block.text())
    return bool(_PARTICIPANTS.match(line)) and len(_BETWEEN_NAMES.findall(line)) >= 2


def _title(page: "LexborHTMLParser") -> str:
    return clean_name(html_page.text_of(page.css_first("h1") or page.css_first("title")))


def _words(block: "LexborNode", selector: str) -> str:
    node = block.css_first(selector)
    return clean_name(node.text()) if node else ""


def _reading(block: "LexborNode", file: InputFile, times: TimeReader, place: str) -> Reading:
    time = _time(_words(block, _TIME), times, place)
    reading = Reading(sender_name(_words(block, _SENDER), file), "", time, "media")
    body = block.css_first(_BODY)
    if body is None:
        return reading
    attachments = _take_attachments(body)
    body.strip_tags(["ul"])  # The reactions.
    slots = _slots(body)
    reading.text = html_page.text_of(slots[1] if slots else body)
    if reading.text.strip():
        reading.kind = "text"
    if attachments or any(slot.css_first("a") for slot in slots[2:]):
        reading.parts = Parts(attachments=attachments)
    return reading


def _time(written: str, times: TimeReader, place: str) -> Time:
    if not written:
        raise InputError("the time is missing; the page may be cut short", place=place)
    try:
        return times.read(_MONTH_IN_FIGURES.sub(r"\3-\1-\2", written), place)
    except InputError as error:
        if "--date-order" in error.cause:
            raise
        cause = f"'{written[:60]}' is not a time that Kith can read; download the data as JSON"
        raise InputError(cause, place=place) from None


def _slots(body: "LexborNode") -> list["LexborNode"]:
    """A message's row of divs: an empty one, the words, then what was shared or attached."""
    children = _divs(body)
    slots = _divs(children[0]) if len(children) == 1 else children
    return slots if len(slots) >= 2 and not slots[0].text().strip() else []


def _divs(node: "LexborNode") -> list["LexborNode"]:
    return [child for child in node.iter() if child.tag == "div"]


def _take_attachments(body: "LexborNode") -> tuple[str, ...]:
    """Removes players and links to files of the export, with labels such as "Click for video"."""
    paths = []
    for node in reversed(body.css("img, video, audio, a")):  # Inner ones go first.
        path = node.attrs.get("href" if node.tag == "a" else "src") or ""
        if node.tag != "a" or (path and not _HAS_SCHEME.match(path)):
            paths.append("" if path.startswith("data:") else path.partition("?")[0])
            node.decompose()
    return tuple(dict.fromkeys(posixpath.basename(path) for path in reversed(paths) if path))
