"""Which words of a message are its sender's own, and which of them make a quote."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kith.groups import cues
from kith.groups.draft import one_line
from kith.ledger.rows import parts_of
from kith.store.rows import Row
from kith.text.tokens import width
from kith.text.words import EMOJI_CODE

URL = re.compile(r"https?://[!#-;=?-~]*[\w/=#&%+~\-]", re.ASCII)
SIGN_UP = re.compile(r"#(?:接龙|接龍|Group Note)\s*", re.IGNORECASE)
_LINK_CARD = re.compile(r"\[(?:链接|链接/文件|連結|Link)\] ?(\S.*)")
_LEADERBOARD = re.compile(r"\d\. .{1,60}(?:[:：]| —) ?\d+ (?:条|messages?)")
# Quoted lines, pasted chat, and a sentence between quotation marks are someone else's.
_OTHERS = re.compile(
    r"^[ \t]*(?:>|↳|\[引用\]).*|「[^「」]*」|“[^“”\n]{8,}”|\"[^\"\n]{25,}\"|^<[^\s<>]{2,30}> .*"
    r"|^\[?\d\d?:\d\d(?::\d\d)?\]? ?<?\S{1,30}[>:：] .*",
    re.MULTILINE,
)
_MENTION = r"(?<![A-Za-z0-9.])@(?:[^@\n\u2005]{1,40}\u2005|[^\s@，。,:：]{1,40}[:：,，]?)"
# A quote runs over none of these, so that it is verbatim and yet one line.
_BREAK = re.compile(
    rf"{_MENTION}|{URL.pattern}|[^\S ]| {{2,}}|[「」\x00-\x1f\x7f-\x9f\u200e\u200f\u202a-\u202e"
    r"\u2066-\u2069\ue010\ue011\ufeff\ufffe\uffff\u061c]"
)
_LEADING_MENTIONS = re.compile(rf"\A(?:{_MENTION}\s*)+")
_SENTENCE_END = re.compile(r"[。！？]+|[.!?]+(?= )")
_CLAUSE_END = re.compile(r"(?=[，；、]|[,;] )")
_CALL = re.compile(r"([^\s:,，：]{3,24}|[^\x00-\x7f，：]{2})(?: ?[:,]? |[，：]|:(?=[A-Za-z]))")
_LONGEST = 200
_MOST_READ = 2_000


class Excerpt(NamedTuple):
    words: str
    #: The sentence goes on.
    is_cut: bool

    def __str__(self) -> str:
        return f"「{self.words}」{'…' * self.is_cut}"


class Link(NamedTuple):
    title: str
    url: str


def is_digest(text: str) -> bool:
    """A digest that was pasted into the chat, or something that would pass for a part of one."""
    return any(mark in text for mark in cues.listed("digest_marks")) or (
        ". " in text and _LEADERBOARD.search(text[:_MOST_READ]) is not None
    )


def own_words(row: Row) -> str:
    if row.kind != "text" or is_digest(row.text) or _is_pasted_card(row):
        return ""
    return _OTHERS.sub("\n", row.text[:_MOST_READ]).strip()


def excerpt(words: str, called: Sequence[str] = ()) -> Excerpt | None:
    """The fullest stretch of one line, less the name of whoever is `called` at its start."""
    call = _CALL.match(words) if called else None
    if call and any(name.casefold().startswith(call[1].casefold().rstrip("_")) for name in called):
        words = words[call.end() :]
    pieces = [piece.strip(" ,，:：") for piece in _BREAK.split(SIGN_UP.sub("", words))]
    sizes = [width(EMOJI_CODE.sub("", piece)) for piece in pieces]
    # The first that says something, since what follows may depend on it.
    best = next((n for n, size in enumerate(sizes) if size >= min(16, max(sizes))), 0)
    piece = pieces[best]
    if not any(map(str.isalnum, EMOJI_CODE.sub("", piece))):
        return None
    if width(piece) <= _LONGEST:
        # English that runs on into a link or a quote would read as if it broke off.
        runs_on = piece.isascii() and piece[-1].isalpha() and any(sizes[best + 1 :])
        return Excerpt(piece, is_cut=runs_on)
    for pattern in (_SENTENCE_END, _CLAUSE_END, re.compile("(?= )"), re.compile("")):
        ends = [m.end() for m in pattern.finditer(piece[:_LONGEST])]
        if fitting := [end for end in ends if _LONGEST // 3 <= width(piece[:end]) <= _LONGEST]:
            return Excerpt(piece[: fitting[-1]], is_cut=pattern is not _SENTENCE_END)
    return None


def link_in(row: Row, words: str) -> Link | None:
    if (row.kind == "media" or _is_pasted_card(row)) and (card := _LINK_CARD.match(row.text)):
        urls = (one for one in parts_of(row.parts).attachments if URL.fullmatch(one))
        title = re.sub("[《》「」]", "'", one_line(card[1]))[:_LONGEST]
        return None if is_digest(title) else Link(title, next(urls, ""))
    found = URL.search(words) if "://" in words else None
    return Link("", found[0]) if found else None


def _is_pasted_card(row: Row) -> bool:
    """Pasted text has no kinds of message, so a shared article is a line like any other."""
    return row.kind == "text" and _LINK_CARD.fullmatch(row.text) is not None


def without_mentions(words: str) -> str:
    """A quote leaves out whom a message begins by calling, so that is no reason to refuse it."""
    return _LEADING_MENTIONS.sub("", words)
