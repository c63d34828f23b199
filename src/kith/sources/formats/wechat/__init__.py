"""The WeChat files that people hold from export tools, and text copied from the desktop client."""

from kith.sources.formats.wechat import copied, csv_exports, memotrace_txt, weflow
from kith.sources.source import Source

SOURCES = [
    Source(
        name="wechat",
        description="JSON saved from WeFlow or EchoTrace",
        recognises=weflow.recognises,
        read=weflow.read,
    ),
    Source(
        name="wechat",
        description="CSV saved from MemoTrace (WeChatMsg) or for WeClone, also by way of Excel",
        recognises=csv_exports.recognises,
        read=csv_exports.read,
        priority=-1,
    ),
    Source(
        name="wechat",
        description="TXT saved from MemoTrace (WeChatMsg)",
        recognises=memotrace_txt.recognises,
        read=memotrace_txt.read,
        priority=-5,
    ),
    Source(
        name="wechat",
        description="Messages copied from WeChat for Mac or Windows",
        recognises=copied.recognises,
        read=copied.read,
        priority=-7,
        explain=copied.explain,
        accepts_if_named=copied.accepts_if_named,
    ),
]
