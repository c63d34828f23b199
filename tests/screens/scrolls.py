"""Invented chats laid out as boxes, and the screens that a faultless reader would give of them."""

import random
from dataclasses import dataclass, replace

from kith.screens.capture import Shot
from kith.screens.screen import Box, Bubble, Screen, Title

WIDTH, HEIGHT, BAR = 400, 600, 60
LINE, PADDING, GAP, LABEL, PER_LINE = 22, 9, 14, 30, 14
WORDS = "厨房 阳台 瓷砖 报价 合同 师傅 周末 地板 橱柜 颜色 尺寸 发票 样品 工期 水电 吊顶"


@dataclass(frozen=True)
class Said:
    text: str
    is_me: bool = False
    label: str = ""
    sender: str = ""
    kind: str = "text"


def sentence(rng, words):
    return "".join(rng.choices(WORDS.split(), k=words))


def talk(count, seed=0):
    rng = random.Random(seed)
    said = []
    for _ in range(count):
        is_me, luck = rng.random() < 0.5, rng.random()
        if luck < 0.2:
            said.append(Said(rng.choice(["好的", "好的", "嗯", "？"]), is_me))
        elif luck < 0.27:
            said.append(Said("[图片]", is_me, kind="media"))
        else:
            said.append(Said(sentence(rng, rng.choice([3, 4, 6, 9, 25])), is_me))
    return said


class Scroll:
    def __init__(self, said, title="李先生", members=None):
        self.said = [Said(one) if isinstance(one, str) else one for one in said]
        self.title = Title(state="read", text=title, members=members)
        self.boxes = []
        y = GAP
        for one in self.said:
            y += LABEL if one.label else 0
            height = 2 * PADDING + LINE * len(_lines(one.text))
            width = 2 * PADDING + 17 * min(len(one.text), PER_LINE)
            left = WIDTH - 60 - width if one.is_me else 60
            self.boxes.append(Box(left, y, left + width, y + height))
            y += height + GAP
        self.height = y

    @property
    def texts(self):
        return [one.text for one in self.said]

    def screen(self, top, height=HEIGHT):
        bubbles = []
        for one, box in zip(self.said, self.boxes, strict=True):
            above, below = box.top - top, box.bottom - top
            if min(below, height) - max(above, 0) < 8:
                continue
            shown = [
                line
                for number, line in enumerate(_lines(one.text))
                if 0 <= above + PADDING + number * LINE <= height - LINE
            ]
            bubbles.append(
                Bubble(
                    is_me=one.is_me,
                    text=one.text if one.kind == "media" else "".join(shown),
                    kind=one.kind,
                    box=Box(box.left, BAR + max(above, 0), box.right, BAR + min(below, height)),
                    sender=one.sender if above >= 10 else "",
                    cut_above=above < 0,
                    cut_below=below > height,
                    time_label=one.label if above >= LABEL else "",
                )
            )
        pane = Box(0, BAR, WIDTH, BAR + height)
        return Screen(title=self.title, bubbles=tuple(bubbles), discards=(), pane=pane)

    def shot(self, top=0, taken=None, height=HEIGHT, **changes):
        return Shot(replace(self.screen(top, height), **changes), taken)

    def shots(self, step=400, taken=None):
        last = max(self.height - HEIGHT, 0)
        return [self.shot(top, taken) for top in (*range(0, last, step), last)]


def texts(capture):
    return [message.reading.text for message in capture.messages]


def _lines(text):
    return [text[start : start + PER_LINE] for start in range(0, len(text), PER_LINE)]
