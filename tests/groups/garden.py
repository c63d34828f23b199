"""An invented group of balcony gardeners, as wx-cli saves it, and a folder of its digests."""

import re
from pathlib import Path

from tests.support import script

GROUP = "阳台种菜会"
ROOM = "4242@chatroom"
IDS = {"豆架": "wxid_doujia7", "小满": "wxid_xiaoman", "老韭菜": "wxid_jiucai", "Momo": "wxid_momo"}
IDS |= {"林舟": "wxid_me", "青椒姐": "wxid_qingjiao"}

DAY = """
    14 08:30 小满: 请问番茄底下的叶子发黄是怎么回事
    08:30 小满: 换盆一周后开始的
    08:31 小满: [图片]
    08:33 豆架: 十盆黄叶九盆是水浇多了
    08:33 豆架: 先停水三天看看
    08:35 老韭菜: 不一定，底叶发黄也可能是缺氮
    08:36 小满: @豆架 我确实每天都浇，盆土一直是湿的
    08:37 豆架: 那就是了，手指插进土里两节，干了再浇
    08:38 Momo: +1
    08:39 青椒姐: 确实
    08:40 小满: 明白了，谢谢架哥
    11:02 Momo: [链接] 阳台堆肥不招虫的五个办法
    11:05 老韭菜: 堆肥我试过，夏天味道真的扛不住
    11:06 Momo: 堆肥桶里多垫干树叶就没味道
    11:08 林舟: 哈哈哈哈
    12:10 青椒姐: 有没有人一起团购椰糠砖？十块起批
    12:11 林舟: 椰糠砖多少钱一块
    12:12 青椒姐: 一块 6.5 元，包邮到小区东门
    12:13 林舟: 那我要四块
    12:14 豆架: 椰糠记得先泡水脱盐，不然烧根
    12:15 青椒姐: 要的找我，电话13800138000
    15:20 老韭菜: 自动滴灌的定时器哪个牌子靠谱？
    18:01 林舟: @bot 薄荷和罗勒能种在一个盆里吗
    20:30 Momo: 我的草莓终于结果了，一共三颗
    20:31 老韭菜: 哈哈哈三颗草莓的成本得一百块吧
    20:32 Momo: 算上补光灯一颗草莓六十
    20:33 林舟: 哈哈哈笑死
    20:34 豆架: 草莓要人工授粉，拿毛笔刷一刷花心
"""


def on(day, text=DAY):
    return text.replace("14 08:30", f"{day} 08:30")


def history(files, text, *, title=GROUP, ids=IDS, **by_sender):
    """`by_sender` maps a key of wx-cli's rows to its value for some senders."""
    rows = [
        {
            "local_id": int(moment.timestamp()) % 10**7 * 100 + number % 100,
            "timestamp": int(moment.timestamp()),
            "sender": sender,
            "sender_username": ids.get(sender, f"wxid_{len(sender)}"),
            "content": words.replace("\\n", "\n"),
        }
        | {key: values[sender] for key, values in by_sender.items() if sender in values}
        for number, (moment, sender, words) in enumerate(script(text))
    ]
    return files.write("history.json", {"chat": title, "username": ROOM, "messages": rows})


class Garden:
    def __init__(self, kith, files, root):
        self.kith, self.files, self.root = kith, files, root
        self.folder = root / f"{ROOM}-{GROUP}"

    def add(self, text=DAY, **options):
        self.kith.imports.add(history(self.files, text, **options), me="wxid_me", observer=True)
        return self

    def digest(self, day=14, **options):
        days = {"since": f"2025-03-{day}", "until": f"2025-03-{day}"} if day else {}
        return self.kith.groups.digest(ROOM, **({"out": self.root} | days | options))

    def text(self, day=14, **options):
        return self.digest(day, **options).digests[0].text

    def profile(self, name, folder="profiles"):
        (path,) = (self.folder / folder).glob(f"{IDS[name]}-*.md")
        return path

    def number(self, name, key="total_messages", folder="profiles"):
        return int(re.search(rf"{key}: (\d+)", read(self.profile(name, folder)))[1])

    def everything(self):
        return everything_in(self.root)


def read(path):
    return Path(path).read_text(encoding="utf-8")


def everything_in(root):
    """The names and the text of all files, as one string."""
    paths = sorted(root.rglob("*"))
    texts = (read(path) for path in paths if path.is_file() and path.suffix != ".png")
    return "\n".join([*(str(path.relative_to(root)) for path in paths), *texts])
