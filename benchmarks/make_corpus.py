"""Writes a seeded corpus of invented Chinese and English chats, as generic JSON Lines.

    python benchmarks/make_corpus.py 1000000 FOLDER

FOLDER gets `corpus/part-*.jsonl`, whose owner is "Owner"; 100 later messages in the busiest chat
(`incr-top.jsonl`) and over ten chats (`incr-spread.jsonl`); and `meta.json`. Chat sizes and words
follow Zipf's law, 15% of chats are groups, and messages come in sittings.
"""

import argparse
import bisect
import itertools
import json
import random
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

ENGLISH = """
i you the to a it and is that ok so we for in on do be can have my what just not yeah are at
this will lol me no get with but know like go good now think time see thanks today tomorrow when
how want need one there if come work back sure call going home let send please sorry maybe
tonight later meeting dinner lunch price order week weekend free coffee check done great love
money ship invoice project running late office train flight hotel birthday movie contract
discount refund delivery
"""
CHINESE = """
我 你 的 了 是 不 好 吗 在 有 就 去 吧 都 也 要 这个 我们 可以 什么 没有 今天
明天 一下 哈哈 知道 现在 怎么 还是 觉得 时候 已经 谢谢 吃饭 晚上 看看 应该 一起 回来
下午 问题 时间 公司 周末 发 给 等 买 到 价格 开会 收到 客户 订单 发货 项目 合同
老板 咖啡 火锅 电影 地铁 加班 快递 优惠 退款 发票 生日 机票 酒店 茶 猫 报价单 没问题
辛苦了
"""
EMOJI = ["😂", "👍", "🙏", "❤️", "😭", "🎉", "[捂脸]", "[微笑]"]
SURNAMES = "王李张刘陈杨黄赵周吴徐孙马朱胡郭何林罗高"
GIVEN_NAMES = "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平"
FIRST_NAMES = "Alex Sam Priya Tom Maria Jon Lena Omar Kate Ben Nina Luis Zoe Ivan Ruth Raj"
LAST_NAMES = "Smith Patel Jones Garcia Chen Kim Brown Silva Novak Khan Meyer Rossi"

OWNER = "Owner"
VOCABULARY = 20_000
CHATS = 200
MESSAGES_A_FILE = 250_000
DAY = 86_400
START, SPAN = 1_577_836_800, 5 * 365 * DAY


class Chat(NamedTuple):
    id: str
    chinese_share: float
    people: list[str]


class Message(NamedTuple):
    chat: str
    time: int
    sender: str
    text: str


def zipf(size: int, exponent: float, offset: float = 2.7) -> list[float]:
    return list(itertools.accumulate(1 / (rank + offset) ** exponent for rank in range(size)))


def filled_up(real_words: str, invent: Callable[[], str]) -> list[str]:
    words = dict.fromkeys(real_words.split())
    while len(words) < VOCABULARY:
        words[invent()] = None
    return list(words)


class Writer:
    """Every figure in the manual depends on the order in which this draws its numbers."""

    def __init__(self, seed: int) -> None:
        self.chance = chance = random.Random(seed)
        characters = [chr(code) for code in chance.sample(range(0x4E00, 0x9FA6), 3000)]
        weights = zipf(3000, 0.8)

        def english_word() -> str:
            syllables = range(chance.randint(2, 4))
            return "".join(
                chance.choice("bcdfghklmnprstvw") + chance.choice("aeiou") for _ in syllables
            )

        def chinese_word() -> str:
            length = chance.choice([2, 2, 2, 2, 3, 4])
            return "".join(chance.choices(characters, cum_weights=weights, k=length))

        self.english, self.chinese = (
            filled_up(ENGLISH, english_word),
            filled_up(CHINESE, chinese_word),
        )
        self.word_weights = zipf(VOCABULARY, 1.1)
        self.chats = list(self._invent_chats())
        self.chat_weights = zipf(CHATS, 1.0, 2)

    def _invent_chats(self) -> Iterator[Chat]:
        chance = self.chance
        chinese = [surname + given for surname in SURNAMES for given in GIVEN_NAMES]
        english = [
            f"{first} {last}" for first in FIRST_NAMES.split() for last in LAST_NAMES.split()
        ]
        chance.shuffle(chinese)
        chance.shuffle(english)
        unused = iter(english), iter(chinese)
        for n in range(CHATS):
            share = (
                [0.75, 0.0, 1.0][n] if n < 3 else chance.choices([1.0, 0.0, 0.6], [50, 35, 15])[0]
            )
            if n >= 3 and chance.random() < 0.15:
                people = chance.sample(chinese if share else english, chance.randint(3, 15))
            else:
                people = [next(unused[share > 0])]
            yield Chat(f"c{n:03}", share, people)

    def any_chat(self) -> Chat:
        point = self.chance.random() * self.chat_weights[-1]
        return self.chats[bisect.bisect(self.chat_weights, point)]

    def sitting(self, chat: Chat, time: int, size: int) -> Iterator[Message]:
        chance, sender = self.chance, ""
        for _ in range(size):
            if not sender or chance.random() < 0.58:
                if len(chat.people) > 1:
                    is_mine = chance.random() < 0.2
                else:
                    is_mine = sender != OWNER if sender else chance.random() < 0.5
                sender = OWNER if is_mine else chance.choice(chat.people)
            time += 1 + int(chance.lognormvariate(3.2, 1.2))
            yield Message(chat.id, time, sender, self._text(chat))

    def _text(self, chat: Chat) -> str:
        chance = self.chance
        if chance.random() < 0.03:
            return chance.choice(EMOJI)
        is_chinese = chance.random() < chat.chinese_share
        length = min(80, max(1, round(chance.lognormvariate(1.7, 0.7))))
        vocabulary = self.chinese if is_chinese else self.english
        words = chance.choices(vocabulary, cum_weights=self.word_weights, k=length)
        if is_chinese:
            text = (
                "".join(word + "，" * (chance.random() < 0.12) for word in words[:-1]) + words[-1]
            )
            text += chance.choice(ENGLISH.split()) if chance.random() < 0.05 else ""
            text += chance.choices(["", "？", "。", "！", "~"], [62, 16, 10, 8, 4])[0]
        else:
            text = " ".join(words) + chance.choices(["", "?", ".", "!"], [60, 17, 14, 9])[0]
            text = text.capitalize() if chance.random() < 0.3 else text
        text += f" {chance.randint(1, 9999)}" if chance.random() < 0.03 else ""
        return text + (chance.choice(EMOJI) if chance.random() < 0.08 else "")


def write(path: Path, messages: Iterable[Message], id_prefix: str, first_id: int = 0) -> None:
    with path.open("w", encoding="utf-8") as out:
        for number, message in enumerate(messages, first_id):
            row = {
                "id": f"{id_prefix}{number}",
                "conversation_id": message.chat,
                "sender": message.sender,
                "text": message.text,
                "timestamp": f"{datetime.fromtimestamp(message.time, UTC):%Y-%m-%dT%H:%M:%SZ}",
            }
            out.write(json.dumps(row, ensure_ascii=False) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    count, folder, writer = arguments.count, arguments.folder, Writer(arguments.seed)

    messages: list[Message] = []
    while len(messages) < count:
        chat, time = writer.any_chat(), START + writer.chance.randrange(SPAN)
        size = min(count - len(messages), 2 + int(writer.chance.expovariate(1 / 12)))
        messages += writer.sitting(chat, time, size)
    messages.sort(key=lambda message: (message.chat, message.time))
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    for part, first in enumerate(range(0, count, MESSAGES_A_FILE)):
        some = messages[first : first + MESSAGES_A_FILE]
        write(folder / "corpus" / f"part-{part:03}.jsonl", some, "m", first)

    later, busiest = START + SPAN + 30 * DAY, writer.chats[0]
    write(folder / "incr-top.jsonl", writer.sitting(busiest, later, 100), "t")
    spread = (writer.sitting(writer.any_chat(), later + day * DAY, 10) for day in range(1, 11))
    write(folder / "incr-spread.jsonl", itertools.chain.from_iterable(spread), "s")
    (folder / "meta.json").write_text(
        json.dumps({"top_person": busiest.people[0]}), encoding="utf-8"
    )


if __name__ == "__main__":
    main()
