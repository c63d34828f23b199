"""The HTML history: a page of blocks for each conversation, or in old exports one of tables."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from kith.sources import direction, html_page
from kith.sources.detect import faults_of
from kith.sources.files import InputFile
from kith.sources.formats.snapchat import history, json_history
from kith.sources.formats.snapchat.account import owner_of
from kith.sources.formats.snapchat.history import Entry
from kith.sources.reading import Chat, Reading
from kith.sources.source import ReadOptions
from kith.sources.times import TimeReader
from kith.text.names import clean_name

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_MARK = re.compile(r"Chat History|>\s{0,80}TEXT\s{0,80}<")
_TYPE_LABEL = re.compile(r"[A-Z][A-Z_]{2,60}")
_UTC_TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d UTC")
_PAGE_TITLE = "Chat History with "
_HEADINGS = "h1, h2, h3, title"
_JSON_PLACES = ("../../json/chat_history.json", "../json/chat_history.json")
# A table's first column, or the heading above it, says who its usernames are.
_IS_SENT = {"From": False, "Received": False, "To": True, "Sent": True}


@dataclass(slots=True)
class _Row:
    #: The sender, or in a table of sent messages the recipient.
    username: str
    type: str
    time: str
    text: str = ""
    is_sent: bool = False


def recognises(file: InputFile) -> bool:
    if not html_page.is_page_with(file, _MARK):
        return False
    page = html_page.parse(file)
    # Every page of the export links to "Chat History", so only a heading counts.
    is_titled = any("Chat History" in heading.text() for heading in page.css(_HEADINGS))
    return any(
        _UTC_TIME.fullmatch(row.time) and (is_titled or row.type == history.TEXT)
        for row in islice(_rows(page), direction.SAMPLE_SIZE)
    )


def read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    if _has_json_twin(file):
        return iter(())
    page = html_page.parse(file)
    rows = list(_rows(page))
    conversation, group_title = _conversation(file, page, rows)
    is_one_chat = bool(conversation or group_title or page.css_first("h6"))
    times = TimeReader(file, options)
    entries = [
        Entry(
            place=f"message {number}",
            conversation=conversation if is_one_chat else row.username,
            group_title=group_title,
            sender=None if row.is_sent else row.username,
            is_sent=row.is_sent,
            type=row.type or history.TEXT,
            text=row.text,
            time=times.read(row.time or None, f"message {number}"),
        )
        for number, row in enumerate(rows, 1)
    ]
    steps_back = sum(
        direction.steps_back(entry.time.ms for entry in entries if entry.is_sent == is_sent)
        for is_sent in (False, True)
    )
    return history.readings(entries, owner_of(file), newest_first=steps_back >= 0)


def _has_json_twin(file: InputFile) -> bool:
    """The JSON of the same export has the same messages, and says more about them."""
    for twin in filter(None, map(file.relative, _JSON_PLACES)):
        if "snapchat history" not in twin.memo:
            with faults_of(twin):
                twin.memo["snapchat history"] = json_history.recognises(twin)
            twin.release()
        if twin.memo["snapchat history"]:
            return True
    return False


def _conversation(
    file: InputFile, page: "LexborHTMLParser", rows: list[_Row]
) -> tuple[str | None, str | None]:
    """The key that the JSON has for this page's conversation, and its title if it is a group."""
    headings = (clean_name(heading.text()) for heading in page.css(_HEADINGS))
    titled = next((text.partition(_PAGE_TITLE)[2] for text in headings if _PAGE_TITLE in text), "")
    named = file.stem.removeprefix("subpage_") if file.stem.startswith("subpage_") else ""
    senders = {row.username for row in rows}
    for key in (named, titled):
        if history.GROUP_ID.fullmatch(key):
            return key, titled if titled not in ("", key) else None
    for key in (titled, named):
        if history.USERNAME.fullmatch(key) and len(senders | {key}) <= 2:
            return key, None
    if len(senders) <= 2 and titled in senders:
        return titled, None
    return None, titled or named or None


def _rows(page: "LexborHTMLParser") -> Iterator[_Row]:
    return _block_rows(page) if page.css_first("h6") else _table_rows(page)


def _block_rows(page: "LexborHTMLParser") -> Iterator[_Row]:
    shared_parents: set[int] = set()
    for sender in page.css("h4"):
        nodes = [node for top in _block_of(sender, shared_parents) for node in top.traverse()]
        label = next(filter(_is_type_label, nodes), None)
        time = next((node for node in nodes if node.tag == "h6"), None)
        if label is None and time is None:
            continue  # A heading of the page itself.
        row = _Row("", _words(label), _words(time))
        if label is not None:
            label.inner_html = ""  # It may lie inside the sender or the words.
        row.username = _words(sender)
        # The page's footer may follow the last time, so words before the time come first.
        row.text = _paragraphs(takewhile(lambda node: node.tag != "h6", nodes)) or _paragraphs(
            nodes
        )
        yield row


def _paragraphs(nodes: Iterable["LexborNode"]) -> str:
    return "\n".join(filter(None, (html_page.text_of(node) for node in nodes if node.tag == "p")))


def _block_of(sender: "LexborNode", shared_parents: set[int]) -> list["LexborNode"]:
    """The element around one message, or where there is none, the run up to the next sender."""
    top = sender
    while (parent := top.parent) and parent.mem_id not in shared_parents:
        if len(parent.css("h4")) > 1:
            shared_parents.add(parent.mem_id)
        elif parent.css_first("h6"):
            return [parent]
        else:
            top = parent
    run = [top]
    sibling = top.next
    while sibling and not (sibling.is_element_node and sibling.css_first("h4")):
        if sibling.is_element_node:
            run.append(sibling)
        sibling = sibling.next
    return run


def _is_type_label(node: "LexborNode") -> bool:
    if not node.is_element_node:
        return False
    is_bold = node.tag in ("span", "b", "strong") or "bold" in (node.attrs.get("style") or "")
    is_leaf = next(node.iter(), None) is None
    return is_bold and is_leaf and node.tag != "h4" and bool(_TYPE_LABEL.fullmatch(_words(node)))


def _table_rows(page: "LexborHTMLParser") -> Iterator[_Row]:
    row = None
    is_sent = False
    for node in page.css("h1, h2, h3, h4, tr"):
        cells = [cell for cell in node.iter() if cell.tag in ("td", "th")]
        if len(cells) == 1 and row and not row.text:
            row.text = html_page.text_of(cells[0])
            continue
        if row:
            yield row
        row = None
        if node.tag != "tr":
            is_sent = _IS_SENT.get(_words(node).partition(" ")[0], is_sent)
        elif len(cells) == 3:
            username, type_label, time = map(_words, cells)
            if _TYPE_LABEL.fullmatch(type_label) or _UTC_TIME.fullmatch(time):
                row = _Row(username, type_label, time, is_sent=is_sent)
            else:
                is_sent = _IS_SENT.get(username, is_sent)
    if row:
        yield row


def _words(node: "LexborNode | None") -> str:
    return clean_name(node.text()) if node else ""
