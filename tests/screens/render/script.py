"""Invented conversations: what is said, before it is drawn."""

import random
from dataclasses import dataclass

from kith.sources.reading import Quote
from kith.text.wordlists import beside

WORDS = beside(__file__)
LABELS = {
    "voice": "[语音]",
    "call": "[通话]",
    "picture": "[图片]",
    "sticker": "[表情]",
    "link": "[链接]",
    "file": "[文件]",
    "transfer": "[转账]",
    "red_packet": "[红包]",
}
KINDS = ("text", "transcribed", *LABELS)
_WEIGHTS = {"text": 40, "picture": 3, "sticker": 2, "voice": 2}


@dataclass(frozen=True)
class Message:
    is_me: bool
    #: The words. For media, whatever is written on it, with | between a card's lines.
    words: str = ""
    kind: str = "text"
    sender: str = ""
    quote: Quote | None = None
    #: Drawn above the message, the label first.
    time_label: str = ""
    notice: str = ""
    #: Drawn in the other side's colour, so that the two witnesses disagree.
    miscoloured: bool = False

    @property
    def text(self):
        """What a reader should give."""
        return LABELS.get(self.kind, self.words)


@dataclass(frozen=True)
class Conversation:
    title: str
    messages: tuple[Message, ...]
    #: Set for a group.
    members: int | None = None
    #: The notice at the very top.
    beginning: str = ""


def conversation(seed, count=30, *, language="zh", group=False, kinds=KINDS, beginning=False):
    """`kinds=["text"]` gives typed messages alone, without quotes or notices."""
    rng = random.Random(seed)
    names = rng.sample(WORDS[f"{language}_names"], 4 if group else 1)

    def pick(what):
        return rng.choice(WORDS[f"{language}_{what}"])

    messages = []
    varied = len(kinds) > 1
    minute = rng.randrange(7 * 60, 10 * 60)
    day = pick("times")
    for index in range(count):
        kind = rng.choices(kinds, [_WEIGHTS.get(kind, 1) for kind in kinds])[0]
        is_me, name = rng.random() < 0.45, rng.choice(names)
        quote, label, notice = None, "", ""
        if varied and kind == "text" and rng.random() < 0.07:
            quote = Quote(_sentence(rng, language, 1), name)
        if index == 0 or rng.random() < 0.15:
            minute = min(minute + rng.randrange(6, 30), 24 * 60 - 1)
            label = day.format(clock=f"{minute // 60:02}:{minute % 60:02}")
        if varied and rng.random() < 0.05:
            notice = pick("notices").format(name=name)
        sender = name if group and not is_me else ""
        words = _words(rng, language, kind, pick)
        messages.append(Message(is_me, words, kind, sender, quote, label, notice))
    return Conversation(
        pick("groups") if group else names[0],
        tuple(messages),
        rng.randrange(5, 300) if group else None,
        pick("beginning").format(name=names[0]) if beginning else "",
    )


def _words(rng, language, kind, pick):
    if kind == "text":
        chance = rng.random()
        if chance < 0.22:
            return pick("short")
        if chance < 0.27:
            return "\n".join(rng.sample(WORDS[f"{language}_short"][4:], 3))
        return _sentence(rng, language, rng.choice([1, 1, 1, 2, 2, 3, 4, 9]))
    if kind == "transcribed":
        return _sentence(rng, language, rng.randint(1, 3))
    if kind == "voice":
        return f'{rng.randint(2, 59)}"'
    if kind in ("picture", "sticker"):
        return pick("slogans") if rng.random() < 0.6 else ""
    return pick("calls" if kind == "call" else kind)


def _sentence(rng, language, clauses):
    parts = [
        clause.format(n=rng.randrange(12, 900), d=rng.randint(2, 9))
        for clause in rng.sample(WORDS[f"{language}_clauses"], clauses)
    ]
    if language == "zh":
        return "，".join(parts) + rng.choice(["", "", "。", "？", "！"])
    text = ", ".join(parts) + rng.choice(["", ".", "?", "!"])
    return text[0].upper() + text[1:]
