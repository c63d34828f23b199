"""Sound inputs to start from: the project's samples, and one of each kind that has no sample."""

import io
import json
from datetime import datetime

import openpyxl
from PIL import ExifTags, Image

from kith.screens.screen import Box
from tests.contacts.test_schemas import WEDDINGS
from tests.fuzz.bench import Seed
from tests.insights.test_assistant_files import SOUND
from tests.screens.android.apps import SCREEN, node
from tests.sources import test_assistants as logs
from tests.sources.support import SAMPLES
from tests.sources.test_spreadsheet import CLEAN

WHEN = "2025-03-14T09:30:00+08:00"


def seed(name, content):
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    return Seed(name, text.encode())


def typed(*texts):
    return [seed("typed", text) for text in texts]


def exports():
    for folder in sorted(filter(lambda path: path.is_dir(), SAMPLES.iterdir())):
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        files = [Seed(f"in/{p.relative_to(folder).as_posix()}", p.read_bytes()) for p in paths]
        yield from (one._replace(beside=tuple(set(files) - {one})) for one in files)
    said = {"id": 1, "sender": "Ana", "text": "tea?", "timestamp": WHEN, "conversation_id": "a"}
    turns = logs.code_turn("user", "Fix it"), logs.code_turn("assistant", [_part("Done")])
    events = logs.codex_event("user", "Fix it"), logs.codex_item("assistant", "Done")
    signal = {"date": WHEN, "sender": "Me", "body": "tea?", "quote": "", "sticker": ""}
    yield from (
        seed("in/chat.json", [said, said | {"id": 2, "timestamp": 1742014921, "reply_to": 1}]),
        seed("in/chat_records.json", SOUND["chat_records"]),
        seed("in/s1.jsonl", logs.lines(*turns)),
        seed("in/rollout-1.jsonl", logs.lines(logs.codex_session(), *events)),
        seed("in/Ana/data.json", logs.lines(signal | {"reactions": [], "attachments": []})),
        seed("in/chat.csv", CLEAN),
        Seed("in/chat.xlsx", _workbook()),
    )


def _part(text):
    return {"type": "text", "text": text}


def _workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["time", "sender", "text"], [datetime(2025, 3, 14, 9), "Ana", 12.5]):
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


def images():
    picture, exif = Image.linear_gradient("L").resize((32, 32)).convert("RGB"), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2025:03:14 09:30:00"
    for kind in ("png", "jpeg", "webp", "bmp", "tiff", "gif", "avif"):
        picture.save(saved := io.BytesIO(), kind, exif=exif.tobytes())
        yield Seed(f"shot.{kind}", saved.getvalue())


def views():
    def row(top, x, words):
        label = node("TextView", (150, top, 243, top + 20), text="昨天 14:30")
        avatar = node("ImageView", (x, top + 34, x + 39, top + 73), about="头像", pressable=True)
        bubble = node("TextView", (61, top + 34, 330, top + 73), text=words, pressable=True)
        return node("RelativeLayout", (0, top, SCREEN.right, top + 80), label, avatar, bubble)

    pane = node("RecyclerView", Box(0, 80, 393, 780), row(100, 12, "在吗"), row(200, 342, "在的"))
    title = node("TextView", (150, 44, 243, 68), text="王姐(3)")
    screen = node("FrameLayout", SCREEN, title, pane, node("EditText", (47, 790, 300, 844)))
    return [seed("views", f"<hierarchy>{screen}</hierarchy>".replace("><", ">\n<"))]


SCHEMAS = [
    seed(
        "home/schemas/weddings.toml",
        WEDDINGS
        + """
[fields.stage]
type = "choice"
ordered = true
lasts_days = 30
values.booked = { synonyms = ["(订|定)了…酒店"], events = ["签合同"], before = "looking" }
values.looking = ["在看"]

[fields.allergy]
type = "text"
many = true
says = ["allergic to *", "{kin}有<鼻炎>"]

[fields.area]
type = "quantity"
units = ["平"]
slang = { "个" = 10.0 }
usual = [20, 500]

[words]
kin = ["儿子", "女儿"]
""",
    )
]
EXTEND = [
    seed(
        ".baoyu-skills/baoyu-wechat-summary/EXTEND.md",
        "# Preferences\nself_wxid: wxid_demo_lin\nself_display: 林舟\ndefault_version: both\n"
        "default_time_range: 30d # a month\nbot_aliases: [bot, 小助手]\n",
    )
]
MEMBERS = [
    seed("members.csv", "wxid,name,remark\nwxid_demo_kai,阿凯,凯哥\nwxid_demo_man,小满,\n"),
    seed("members.json", {"members": [{"username": "wxid_demo_kai", "group_nickname": "阿凯"}]}),
]
LINKEDIN = [
    seed("in/Profile.csv", 'First Name,Last Name,Headline,Summary\nNora,Vale,CTO,"I build\nit"\n'),
    seed("in/Positions.csv", "Company Name,Title,Started On,Finished On\nFern,CTO,Jan 2021,\n"),
]
HOOKS = [
    seed("hook", {"prompt": "No, use uv", "session_id": "s", "prompt_id": "1", "cwd": "."}),
    seed("hook", {"prompt": "Be terse", "turn_id": "1", "transcript_path": "rollout-1.jsonl"}),
    seed("hook", "<command-name>/review</command-name> always answer in Chinese"),
]
MESSAGES = typed(
    "预算20万到25万5，建面118平，3室2厅，杭州余杭区，2025年5月28号下午3点半交房",
    "说错了，不是两百三，是1.5万左右吧。下周五之前发你，3天后再说，电话138 0013 8000",
    "I'm 34, moved to Leeds 2 years ago. Budget is $30k-45k, 15% down, due 3/14/2025 at 9:30pm",
    "Call me Sam, UTC+8. I prefer 4 spaces, never use yarn. I'll send it in 2 weeks, by May 5th",
    "@阿凯 我血压150/95，身份证110101199003074514，见 https://example.org/a?b=1 [捂脸] +1 🎉",
)
TIMES = typed(
    *(
        WHEN,
        "14/03/2025 9:30 PM",
        "2025年3月14日 下午3:05",
        "1742014921.5",
        "Mar 14, 2025 9:30 UTC",
    ),
    *("Fri, 14 Mar 2025 09:30:00 +0800", "2025-03-14", "昨天 14:30", "3月14日 09:30", "7d"),
)
QUERIES = typed(
    '预算 "25万" NEAR(a b)', "王姐上周说了什么", "What did Maya say on 14 March 2025, 3 days ago?"
)
CONDITIONS = typed("budget>20万", "area<=120.5", "city=杭州", "layout=3室2厅", "stage>=已交房")


def _line(text, *messages):
    return {"text": text, "messages": messages}


_FACTS = {"budget": {"min": 250_000, "max": 250_000}, "area": 118, "city": "杭州"}
_FACTS |= {"layout": {"rooms": 3, "halls": 2}, "style": ["原木"], "stage": None}
_FACET = {"class": "style", "key": "verbosity", "value": "terse", "quote": "short answers"}
_CITED = {"message": 1, "speaker": "王姐", "quote": "预算可以加到25万"}
_PORTRAIT = {"name": "阿凯", "role": "观望者", "jab": "", "bullets": [_line("问了地暖", 7)]}
_PORTRAIT["profile"] = [{"section": "关注领域"} | _line("地暖", 7)]
_DIGEST = {
    "topics": [{"title": "验房", "emoji": "🏠", "sentences": [_line("小满说「一起拼个团」", 2)]}],
    "opening": [_line("5月28号开始分批交房", 1)],
    "problems": [{"question": _line("地暖", 7), "status": "solved", "remedy": _line("够用", 10)}],
    "bot_requests": [{"request": _line("地暖", 7), "answer": "可以"}],
    "portraits": [_PORTRAIT],
}
AGENTS_ANSWERS = [
    seed("facts", {"facts": [{"message": 1, "field": f, "value": v} for f, v in _FACTS.items()]}),
    seed("summary", {"them": "预算25万，要原木风", "us": "报价24万6"}),
    seed("digest", _DIGEST),
    seed("facets", {"facets": [{"message": 1} | _FACET]}),
]
MODELS_ANSWERS = [
    *AGENTS_ANSWERS,
    seed("ask", {"statements": [{"text": "预算是25万", "citations": [_CITED]}]}),
    seed("drafts", {"drafts": ["一共24万6，周五前发您", "稍等"]}),
]
_CHOICE = {"message": {"content": '<think>hm</think>```json\n{"drafts": ["好"]}\n```'}}
COMPLETIONS = [seed("response", {"choices": [_CHOICE], "usage": {"prompt_tokens": 9}})]
