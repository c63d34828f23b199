"""The demo's home, with the further people, ids and files that the manual's examples name."""

import io
import json
from contextlib import closing
from datetime import UTC, datetime
from unittest import mock

import openpyxl
from PIL import Image

from kith import Kith, Team, demo
from kith.screens import joining
from kith.screens.capture import Shot
from tests.captures.support import chat, misread
from tests.groups import garden
from tests.screens.scrolls import BAR, HEIGHT, WIDTH
from tests.support import Files

#: The moment that the manual's `req_20260418093000` stands for, in the demo's time zone.
NOW = datetime(2026, 4, 18, 1, 30, tzinfo=UTC)
PASTED = "王姐:\n在吗\n\n林舟:\n在的\n\n王姐:\n明天量房\n"
CHAT = "20 09:00 王姐: 周末去吃火锅吗\n09:01 林舟: 好的\n09:02 王姐: 能改厨房吗？"

_FURTHER_CHATS = {
    "妈妈": ["妈妈"],
    "+86 138 0013 8000": ["+86 138 0013 8000"],
    "Family": ["Ida", "Kit"],
    "Work group": ["Noor", "Teo"],
}
_DOUBTED = "瓷砖我想换成灰色的"
_SCREENS = [
    chat().screen(0),
    misread(chat(f">在吗 / {_DOUBTED} / >没问题").screen(0), _DOUBTED, doubt="on the wrong side"),
    chat("请问你们接不接办公室的活 / >接的 您在哪个区", "李总").screen(0),
    chat("阳台想封起来做书房 / >我明天出个方案", "赵女士").screen(0),
]


def read_screen(image):
    """Stands in for the recognition of text, which has tests of its own."""
    return _SCREENS[image.getpixel((0, 0))[0]]


def _picture(number):
    png = io.BytesIO()
    Image.new("RGB", (WIDTH, BAR + HEIGHT), (number, 0, 0)).save(png, "PNG")
    return png.getvalue()


def build(home, here, scratch):
    """`here` is both the current folder and the user's own."""
    files = Files(scratch)
    with Kith(home, clock=lambda: NOW) as kith:
        demo.run(kith)
        for title, names in _FURTHER_CHATS.items():
            lines = [f"09:00 {name}: hello from {title}" for name in (*names, "林舟")]
            path = files.whatsapp("\n".join(lines), f"WhatsApp Chat with {title}.txt")
            kith.imports.add(path, me="林舟")
        kith.people.rename("Alex Reyes", "Alex")
        kith.imports.add(files.whatsapp(CHAT, "WhatsApp Chat with 王姐.txt"), me="林舟")
        kith.people.merge(*(one.id for one in kith.people.list(name="王姐")))
        pack = kith.contacts.handover("王姐")
        kith.imports.add(kith.contacts.write_handover(pack, scratch / "pack.json"))
        kith.replies.generate("王姐", "周六能来量房吗")
        _hold_captures(kith)
        kith.kb.export(here / "kb_data.json")
    with closing(Team(home)) as team:
        team.add("bo")
    for name, content in _files(files).items():
        (here / name).parent.mkdir(parents=True, exist_ok=True)
        (here / name).write_bytes(content if isinstance(content, bytes) else content.read_bytes())


def _hold_captures(kith):
    """`held_1` is a message, and `held_2` and `held_3` are chats."""
    kith.captures.images(_picture(1), contact="李先生")
    visits = (joining.join([Shot(one, None)]) for one in _SCREENS[2:])
    with mock.patch("kith.screens.desktop.follow", lambda *area, **more: visits):
        list(kith.captures.follow())


def _files(files):
    day = garden.history(files, garden.DAY)
    rows = json.loads(day.read_bytes())
    shift = NOW.replace(hour=0, minute=0) - datetime(2025, 3, 14, 8, tzinfo=UTC)
    for row in rows["messages"]:
        row["timestamp"] += int(shift.total_seconds())
        row["sender_username"] = row["sender_username"].replace("wxid_me", "wxid_mine")
    return {
        **dict.fromkeys(("chat.txt", "WhatsApp Chat with 王姐.txt"), files.whatsapp(CHAT)),
        **dict.fromkeys(("1.png", "截图/1.png"), _picture(0)),
        "exports/_chat.txt": files.whatsapp(CHAT.replace("20 09", "21 09")),
        "today.json": json.dumps(rows).encode(),
        "chat_records.json": files.chat_records(
            NOW.isoformat(), ("09:00", False, "明天量房吗"), ("09:05", True, "可以")
        ),
        "reply_history.json": b"[]",
        "chats.xlsx": _sheet(),
        "faq.json": json.dumps([{"input": "多少钱", "output": "看面积"}]).encode(),
        ".claude/projects/shop/1.jsonl": _transcript(),
    }


def _sheet():
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["发言人", "正文", "日期"])
    for minute, name in enumerate(("陈先生", "林舟")):
        book.active.append([name, "你好", f"2025-03-14 09:0{minute}"])
    book.save(out)
    return out.getvalue()


def _transcript():
    turn = {"role": "user", "content": "Keep your answers short. I use Neovim."}
    row = {"type": "user", "sessionId": "s", "uuid": "u", "timestamp": NOW.isoformat()}
    return json.dumps(row | {"message": turn}).encode() + b"\n"
