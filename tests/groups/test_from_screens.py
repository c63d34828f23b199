"""A host who has only screenshots gets digests and profiles too."""

import re

import pytest

from tests.groups.garden import GROUP, read

pytest.importorskip("rapidocr")

from tests.screens.render import Conversation, Look, Message, Scroll

DAYS = {
    12: [
        "番茄叶子发黄是怎么回事",
        "番茄先停水三天看看",
        "盆土一直是湿的",
        "干了再浇水",
        "谢谢指点",
        "记得多晒太阳",
    ],
    13: [
        "辣椒苗能扛几度",
        "辣椒苗怕冷要搬进屋",
        "客厅光线够用吗",
        "放在窗边就行",
        "马上去搬",
        "夜里别开窗",
    ],
    14: [
        "草莓只开花不结果怎么办",
        "草莓要人工授粉",
        "用什么工具合适",
        "拿毛笔刷花心",
        "今天就试试",
        "一周就能见效",
    ],
}


def test_three_days_of_screens_give_one_profile_for_each_member(kith, tmp_path):
    for day, texts in DAYS.items():
        messages = tuple(
            Message(
                False, text, sender=("小满同学", "老韭菜")[n % 2], time_label="" if n else "09:30"
            )
            for n, text in enumerate(texts)
        )
        path = tmp_path / f"{day}.png"
        Scroll(Conversation(GROUP, messages, members=12), Look()).long().image.save(path)
        kith.captures.images(path, group=GROUP, taken=f"2025-03-{day}T20:00:00")
        date = f"2025-03-{day}"
        done = kith.groups.digest(GROUP, since=date, until=date, out=tmp_path / "out")

    assert "老韭菜回应「草莓要人工授粉」" in done.digests[0].text
    profiles = sorted(tmp_path.glob("out/*/profiles/*.md"), key=lambda path: path.name[17:])
    assert [re.sub("^member_[0-9a-f]+-", "", path.stem) for path in profiles] == [
        "小满同学",
        "老韭菜",
    ]
    for path in profiles:
        assert "total_messages: 9\ndigest_appearances: 3\n" in read(path)
    assert kith.brief("老韭菜").group_profiles[0].quotes
