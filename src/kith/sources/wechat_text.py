"""How WeChat words things, whichever tool saved them."""

import re

PLATFORM = "wechat"

# Not every bracket is media: [微笑] and [捂脸] are emoji that a person typed.
_PLACEHOLDER = re.compile(
    r"\[(?:图片|圖片|语音|語音|视频|視頻|影片|表情|表情包|动画表情|動畫表情|文件|檔案|位置|名片|个人名片"
    r"|链接|連結|小程序|视频号|音乐|转账|红包|微信红包|语音通话|视频通话|通话|聊天记录"
    r"|Photo|Image|Picture|Voice|Audio|Video|Sticker|Animated Stickers?|File|Location|Link"
    r"|Contact Card|Mini Program|Transfer|Red Packet|Voice Call|Video Call|Chat History)\]"
)


def is_placeholder(text: str) -> bool:
    """Whether the whole text stands for a picture, a voice message or the like."""
    return not text or _PLACEHOLDER.fullmatch(text.strip()) is not None


def is_room(wechat_id: str | None) -> bool:
    return wechat_id is not None and wechat_id.endswith("@chatroom")
