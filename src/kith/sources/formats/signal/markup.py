"""The markup that signal-export puts around the words of a message."""

import re

from kith.sources.reading import Parts, Quote, Reading, Time

ME = "Me"
#: The exporter's name for a sender whom it could not find among the contacts.
NOBODY = "No-Sender"
DELETED = "(This message was deleted)"
#: Markdown's line break, which the exporter adds to every text.
LINE_BREAK = "  "

_LINK = re.compile(
    r"!?\[(?P<name>(?:[^\[\]\n]|\[[^\[\]\n]{0,80}\]){0,255}+)\]"
    r"\((?:\.{1,2}/|media/)[^\n]{1,500}?\)(?: {1,2}|$|(?=!?\[))",
    re.MULTILINE,
)
_REACTIONS = re.compile(r"\(- (?=[^\n]*: | ?-\))[^\n]{0,4000}-\) *")
_STICKER = re.compile(r"\(\( (?P<emoji>[^\n]{0,20}) \)\) *")
_CALL = re.compile(r"(?:Incoming|Outgoing|Missed) (?:(?:voice|video|group) )?call(?: \(.{1,40}\))?")


def has_markup(line: str) -> bool:
    return bool(
        _REACTIONS.fullmatch(line)
        or _STICKER.fullmatch(line)
        or line.rstrip().endswith(f": {DELETED}")
        or ("](" in line and _LINK.search(line))
    )


def quoted_words(lines: list[str]) -> str:
    return "\n".join(line.removeprefix(">").removeprefix(" ") for line in lines).strip("\n")


def from_markdown(sender: str, time: Time, lines: list[str]) -> Reading:
    """The message whose lines, from after the sender's colon, are `lines`."""
    quote, lines = _split_quote(lines)
    text = "\n".join(lines).strip("\n")
    links = list(_LINK.finditer(text)) if "](" in text else []
    if links:
        text = _LINK.sub("", text).rstrip()
    files = tuple(link["name"] for link in links if "stickers/" not in link[0])
    has_media = bool(links)
    for pattern in (_REACTIONS, _STICKER, _REACTIONS):
        before, newline, last = text.rpartition("\n")
        # Typed asides look like stickers, but those stand on the first line and hold words.
        if pattern.fullmatch(last) and (newline or not re.search(r"[^\W\d]{2}", last)):
            text, has_media = before, has_media or pattern is _STICKER
    return message(sender, time, text, quote, files, has_media=has_media)


def message(
    sender: str, time: Time, body: str, quote: str, files: tuple[str, ...], *, has_media: bool
) -> Reading:
    text = body.removesuffix(LINE_BREAK) if body.strip() else ""
    reading = Reading("" if sender == NOBODY else sender, text, time, is_me=sender == ME)
    if not reading.sender or text.strip() == DELETED or not (text or has_media):
        reading.kind = "notice"
    elif not text or _CALL.fullmatch(text):
        reading.kind = "media"
    if quote or files:
        reading.parts = Parts(quote=Quote(quote) if quote else None, attachments=files)
    return reading


def _split_quote(lines: list[str]) -> tuple[str, list[str]]:
    """A reply leaves its first line empty, so a `>` on that line was typed."""
    start = next((index for index, line in enumerate(lines) if line.strip()), 0)
    if start == 0:
        return "", lines
    end = next((i for i in range(start, len(lines)) if not lines[i].startswith(">")), len(lines))
    return quoted_words(lines[start:end]), lines[end:]
