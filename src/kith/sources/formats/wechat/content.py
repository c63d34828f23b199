"""What export tools make of a message's content: quotes added to replies, XML, paths."""

import re
from xml.etree import ElementTree

from kith.sources import type_names, wechat_text
from kith.sources.reading import Parts, Quote, Reading
from kith.types import Kind

_XML_STARTS = ("<?xml", "<msg", "<appmsg", "<sysmsg", "<voip")
_MARKUP = re.compile(r"<!\[CDATA\[|\]\]>|</?[A-Za-z_?][^<>]{0,500}>")
_FILE = re.compile(r"(?:[\[【][^\]】]{1,8}[\]】] ?)?([^\n]{1,500}\.[A-Za-z][A-Za-z0-9]{1,4})")
_BRACKETED_QUOTE = re.compile(r"\[引用 (?=[^\n：]{1,64}：)")
_QUOTE_LINE = re.compile(
    r"\n引用[:：](?=[^\n:：]{1,64}[:：]|未知\Z)|\n\n?\[引用\](?:\([\d :\-]{1,20}\))?"
)


def fill(reading: Reading, kind: Kind, content: str, *, is_reply: bool = False) -> None:
    """Sets the kind, the text and the parts of a message whose type the file gives."""
    if kind == "text" and is_reply:
        wechat_text.set_words(reading, *split_reply(content))
    elif kind == "text":
        wechat_text.set_words(reading, content)
    elif kind == "notice":
        reading.kind, reading.text = kind, _MARKUP.sub("", content).strip()
    else:
        reading.kind = kind
        reading.text = _xml_text(_parsed(content), "title") if _is_xml(content) else content
        if kind == "media":
            attach(reading, reading.text)


def fill_by_type_name(reading: Reading, type_name: str, content: str) -> bool:
    """The same from a name such as 图片消息. False if it is unknown, and so taken for media."""
    kind = type_names.kind_of(type_name)
    fill(reading, kind or "media", content, is_reply=type_names.is_reply(type_name))
    return kind is not None


def attach(reading: Reading, label: str) -> None:
    """Keeps the name of the file, if `label` is a path."""
    if "://" not in label and (file := _FILE.fullmatch(label.strip())):
        reading.parts = Parts(attachments=(file[1].replace("\\", "/").rpartition("/")[2],))


def split_reply(content: str) -> tuple[str, Quote | None]:
    """The words and the quote of a message that is known to be a reply."""
    if _is_xml(content):
        root = _parsed(content)
        quoted = _xml_text(root, "refermsg/content")
        quote = Quote("" if _is_xml(quoted) else quoted, _xml_text(root, "refermsg/displayname"))
        return _xml_text(root, "title"), quote if quote.text or quote.sender else None
    if content.endswith("]") and (start := _BRACKETED_QUOTE.search(content)):
        sender, _, quoted = content[start.end() : -1].partition("：")
        return content[: start.start()], Quote(quoted, sender)
    return split_quote_line(content)


def split_quote_line(content: str) -> tuple[str, Quote | None]:
    """Cuts at the last line like 引用:Name:quoted. What was quoted may run on for lines."""
    starts = list(_QUOTE_LINE.finditer(content))
    if not starts:
        return content, None
    return content[: starts[-1].start()], wechat_text.named_quote(content[starts[-1].end() :])


def _is_xml(content: str) -> bool:
    return content.lstrip().startswith(_XML_STARTS)


def _parsed(content: str) -> ElementTree.Element | None:
    if "<!DOCTYPE" in content:  # WeChat writes none, and its entities could expand without end.
        return None
    try:
        return ElementTree.fromstring(content.strip())
    except (ElementTree.ParseError, ValueError):
        return None


def _xml_text(root: ElementTree.Element | None, path: str) -> str:
    return "" if root is None else root.findtext(f".//{path}", "")
