"""How WeChat words things, whichever tool saved them."""

import re

from kith.sources.reading import Parts, Quote, Reading

PLATFORM = "wechat"
#: For the exporter and for the other person, where a file does not name them.
MY_NAME = "我"
UNNAMED_CONTACT = "对方"

# Not every bracket is media: [微笑] and [捂脸] are emoji that a person typed.
_PLACEHOLDER = re.compile(
    r"\[(?:图片|圖片|语音|語音|视频|視頻|影片|表情|表情包|动画表情|動畫表情|文件|檔案|位置|名片|个人名片"
    r"|链接|連結|小程序|视频号|音乐|转账|红包|微信红包|语音通话|视频通话|通话|聊天记录"
    r"|Photo|Image|Picture|Voice|Audio|Video|Sticker|Animated Stickers?|File|Location|Link"
    r"|Contact Card|Mini Program|Transfer|Red Packet|Voice Call|Video Call|Chat History)\]"
)
_MENTION = re.compile(r"@([^@\n\u2005]{1,40})\u2005")
_END_OF_QUOTE = re.compile(r"」\n-(?: -){2,40} ?(?:\n|\Z)")
_QUOTED_NAME = re.compile(r"([^\n]{1,64}?)(?:：\n?|:[ \n]?\n?)")


def is_placeholder(text: str) -> bool:
    """Whether the whole text stands for a picture, a voice message or the like."""
    return not text or _PLACEHOLDER.fullmatch(text.strip()) is not None


def is_room(wechat_id: str | None) -> bool:
    return wechat_id is not None and wechat_id.endswith("@chatroom")


def named_quote(quoted: str) -> Quote:
    """From "Name: words", with either colon."""
    name = _QUOTED_NAME.match(quoted)
    return Quote(quoted[name.end() :], name[1].strip()) if name else Quote(quoted)


def split_leading_quote(text: str) -> tuple[str, Quote | None]:
    """The words and the quote of 「Name：quoted」, a line of spaced dashes, then the words."""
    # The last line of dashes, because a quoted reply brings its own.
    ends = list(_END_OF_QUOTE.finditer(text)) if text.startswith("「") else None
    if not ends:
        return text, None
    return text[ends[-1].end() :], named_quote(text[1 : ends[-1].start()])


def set_words(reading: Reading, words: str, quote: Quote | None = None) -> None:
    """Makes `reading` a message that was typed, or media if no words are left of it."""
    if quote is None:
        words, quote = split_leading_quote(words)
    mentions = tuple(_MENTION.findall(words)) if "\u2005" in words else ()
    reading.text = words
    reading.kind = "text" if words.strip() else "media"
    reading.parts = Parts(quote=quote, mentions=mentions) if quote or mentions else None
