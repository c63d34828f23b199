"""One person's secrets go through every feature, and then the person is erased."""

import fnmatch
import gzip
import json
import tempfile
import zlib
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import apsw
import pytest

from kith import Kith
from kith.groups.pages import picture
from kith.screens.screen import Box, Discard, Title
from kith.types import LiveMessage
from tests.captures import conftest as capturing
from tests.captures.support import chat, misread
from tests.groups import garden
from tests.models.mock import MockEndpoint
from tests.replies.support import use_command
from tests.screens.scrolls import Said, Scroll
from tests.support import script
from tests.whole import parrot
from tests.whole.fonts import has_chinese_font
from tests.whole.traces import Search

NOW = datetime(2025, 3, 20, 12, tzinfo=UTC)
LATIN, CHINESE = "zyxqvark", "饕餮鲲"
BOTH = f"{LATIN} {CHINESE}"
NAME, HANDLE = "夔龘", "wxid_qwyjibo"
ME, GROUP = "林舟", garden.GROUP
DAY = {"since": "2025-03-14", "until": "2025-03-14"}
CAN_DRAW = has_chinese_font()

DIRECT = f"""
    13 09:00 {NAME}: I work at {LATIN.title()} Labs
    09:01 {NAME}: 我就好{BOTH}
    09:02 {ME}: I'm training for the {BOTH} marathon
    09:03 {NAME}: 麻烦发一下{BOTH}的报价
    09:04 {ME}: 我明天发您{BOTH}的报价
    09:05 {ME}: I'm training for the {BOTH} marathon
    09:06 {NAME}: {BOTH}的图纸什么时候能好？
    09:07 {ME}: {BOTH} {BOTH} 周五就好
"""
OTHER = f"""
    13 10:00 小满: 周六去花市吗
    10:01 {ME}: 好啊，几点
    10:02 小满: [合并聊天记录] 群聊\\n  - 豆架: 早\\n  - {NAME}: 我给番茄浇的是{BOTH}，一周一次
    10:03 小满: [引用] 你看这个\\n  ↳ {NAME}: 我给番茄浇的是{BOTH}，一周一次
"""
IN_GROUP = f"""
    14 21:00 {NAME}: 有没有人用过{BOTH}这种肥料？
    21:01 豆架: [引用] 没用过，听着像骗人的\\n  ↳ {NAME}: 有没有人用过{BOTH}这种肥料？
    21:02 {NAME}: 我给番茄浇的是{BOTH}，一周一次
    21:03 小满: [引用] 真的有用吗\\n  ↳ {NAME}: 我给番茄浇的是{BOTH}，一周一次
    21:04 {NAME}: [链接] {BOTH}使用心得
    21:05 {NAME}: @bot {BOTH}能浇薄荷吗
    21:06 {NAME}: 日报写错了，群活动其实是{BOTH}，群公告里写了
"""

#: Where each secret must be found before the erasure, or finding none afterwards shows nothing.
PLACES = (
    *("home/kith.sqlite3*", "index term", "messages.text", "messages.parts", "segments.content"),
    *("answers.content", "claims.value", "claims.quote", "decisions.value"),
    *("captures.discards", "held.content", "samples.document", "candidates.document"),
    *("requests.input", "trail.text", "trail.detail"),
    *("home/PROFILE.md", "CLAUDE.md", "home/persona.md", "home/persona-profile.json"),
    *(f"rules/*/2025-03-14.{kind}" for kind in ("md", "html", "part1.txt", *["png"] * CAN_DRAW)),
    *(f"model/*/2025-03-14{kind}" for kind in (".md", ".html", "-roast.md", "-roast.html")),
    *("rules/*/memory.md", "rules/*/replaced/*", "rules/*/profiles/*"),
    *("model/*/profiles/*", "model/*/profiles-roast/*"),
)
PLACES_OF_THE_NAME = (
    *("accounts.name", "accounts.external_id", "senders.name", "chats.title", "imports.paths"),
    *("captures.name", "captures.title", "requests.contact", "samples.contact"),
    *("group_counts.place", "group_lines.place", "name of rules/*/profiles/*"),
)

pictures = capturing.pictures


def wx_history(files, text, name, username):
    rows = [
        {
            "local_id": number,
            "timestamp": int(moment.timestamp()),
            "sender": sender * (sender == ME),
            "content": words.replace("\\n", "\n"),
        }
        for number, (moment, sender, words) in enumerate(script(text), 1)
    ]
    head = {"chat": name, "username": username, "is_group": False}
    return files.write(f"{name}.json", head | {"messages": rows})


def import_chats(kith, files, pictures):
    group = garden.history(files, garden.DAY + IN_GROUP, ids=garden.IDS | {NAME: HANDLE})
    direct = wx_history(files, DIRECT, NAME, HANDLE)
    kith.imports.add(direct, wx_history(files, OTHER, "小满", "wxid_xiaoman"), group, me=ME)

    doubted = f"别告诉别人 {BOTH}"
    screen = chat(f">在吗 / 暗号是{BOTH} / >记住了 / {doubted} / >放心吧", NAME).screen(0)
    screen = misread(screen, doubted, doubt="green, but on their side")
    stray = Discard(text=BOTH, reason="avatar or floating ball", box=Box(0, 200, 40, 240))
    kith.captures.images(pictures(replace(screen, discards=(stray,))), contact=NAME)
    title = Title(state="read", text=NAME, box=Box(150, 10, 250, 50))
    kith.captures.images(pictures(replace(screen, title=title)), contact="小满")
    doubted = f"谁要{BOTH}的种子"
    said = [Said("今天谁去花市", sender="豆架"), Said(doubted, sender=NAME), Said("我去", True)]
    said += [Said(f"{BOTH}开花了", sender=NAME), Said("真好看", sender="豆架")]
    screen = misread(Scroll(said, GROUP, members=7).screen(0), doubted, doubt="on the wrong side")
    kith.captures.images(pictures(screen), group=GROUP)

    live = LiveMessage(text=f"刚到货的{BOTH}放哪", external_id="wx-1")
    kith.messages.add(NAME, live, new=not kith.people.list(name=NAME))


def keep_contact(kith, outside):
    kith.messages.add_note(NAME, f"电话里又提到{BOTH}")
    kith.jobs.refresh()
    kith.contacts.set(NAME, "dislikes", BOTH)
    evidence = kith.search(LATIN, person=NAME, author="them").results[0].id
    kith.contacts.judge(NAME, "follow", reasons=[f"想要{BOTH}"], evidence=[evidence])
    kith.contacts.context(NAME)
    pack = kith.contacts.handover(NAME)
    kith.contacts.write_handover(pack, outside / "pack.md")
    kith.imports.add(kith.contacts.write_handover(pack, outside / "pack.json"))
    for name in ("cards.csv", "cards.xlsx"):
        kith.contacts.write_table(kith.contacts.cards(), outside / name)
    analysis = kith.insights.analyse(person=NAME)
    kith.insights.write(kith.insights.document(analysis), outside / "analysis.json")
    kith.insights.chart(analysis, "keywords", outside / "keywords.svg")


def reply(kith, outside):
    kith.kb.learn_from_history()
    kith.kb.learn(f"{BOTH}包邮吗", f"{BOTH}包邮的", contact=NAME)
    kith.kb.share([kith.kb.list(contact=NAME).samples[0].id])
    use_command(kith, "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read())")
    key = kith.replies.generate(NAME).audit_request.id
    kith.replies.audit(key, "modify", modified_text=f"{BOTH}放门口")
    assert kith.replies.send(key).delivered
    kith.replies.generate("小满", "包邮吗，图纸什么时候能好")
    kith.replies.due()
    kith.kb.export(outside / "kb_data.json")
    kith.replies.export(outside / "reply_history.json")


def write_digests(kith, managed):
    forms = {"html": True, "png": CAN_DRAW, "parts": 600}
    kith.groups.digest(GROUP, out=managed / "rules", rules_only=True, **DAY, **forms)
    (edited,) = managed.glob("rules/*/2025-03-14.md")
    edited.write_bytes(edited.read_bytes().replace("今天".encode(), "这一天".encode()))
    kith.groups.digest(GROUP, out=managed / "rules", rules_only=True, **DAY)
    kith.groups.digest(GROUP, out=managed / "model", version="both", html=True, **DAY)


def describe_me(kith, managed, outside):
    kith.preferences.profile.keep_in(managed / "CLAUDE.md")
    kith.preferences.rebuild()
    (goal,) = kith.preferences.list(facet_class="goal").facets
    kith.preferences.pin(goal.key)
    kith.style.analyze()
    kith.style.export_profile(outside / "style.json", as_json=True)


def search_by_meaning(kith):
    kith.semantic.index()
    kith.recall(BOTH)
    kith.ask(BOTH)


@pytest.fixture
def search(monkeypatch):
    found, draw = Search(LATIN, CHINESE, NAME, HANDLE.removeprefix("wxid_")), picture.of

    def noted(lines, font):
        drawn = draw(lines, font)
        found.pictures[drawn] = "\n".join(one.text for one in lines)
        return drawn

    monkeypatch.setattr(picture, "of", noted)
    return found


@pytest.fixture
def managed(tmp_path, monkeypatch):
    """Holds the home, the folders of digests, a file of preferences and the temporary files."""
    folder = tmp_path / "managed"
    (folder / "temp").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(folder / "temp"))
    monkeypatch.chdir(folder)
    for variable in ("HOME", "USERPROFILE", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(variable, str(folder / "user"))
    return folder


def wordless_traces(kith):
    """Vectors and crops of screens stand for words that no search can read in them."""
    with closing(apsw.Connection(str(kith.home / "kith.sqlite3"))) as db:
        return (
            {f"msg_{key}" for (key,) in db.execute("SELECT message_id FROM vectors")},
            db.execute("SELECT count(png) FROM held").get,
            db.execute("SELECT count(title_png) FROM captures").get,
        )


def test_an_erased_person_is_in_no_byte_that_kith_manages(
    tmp_path, managed, files, pictures, search
):
    outside = tmp_path / "outside"
    with MockEndpoint(parrot.reply) as model, Kith(managed / "home", clock=lambda: NOW) as kith:
        kith.config.set("timezone", "UTC")
        parrot.set_up(kith, model)
        import_chats(kith, files, pictures)
        keep_contact(kith, outside)
        reply(kith, outside)
        write_digests(kith, managed)
        describe_me(kith, managed, outside)
        search_by_meaning(kith)
        kith.exports.write(outside / "all.jsonl")
        kith.upkeep.backup(outside / "backup.zip")
        kith.captures.read(*pictures(chat(BOTH, NAME).screen(0)), annotate=outside)

        for secret in (LATIN, CHINESE):
            found = Search(secret, pictures=search.pictures).under(managed)
            assert [place for place in PLACES if not fnmatch.filter(found, place)] == [], secret
        found = search.under(managed)
        assert [place for place in PLACES_OF_THE_NAME if not fnmatch.filter(found, place)] == []
        theirs = {one.id for one in kith.messages.list(person=NAME)}
        vectors, *crops = wordless_traces(kith)
        assert (theirs & vectors != set(), crops) == (True, [2, 1])

        erased = kith.erase.person(NAME)

        assert search.under(managed) == set()
        vectors, *crops = wordless_traces(kith)
        assert (theirs & vectors, crops) == (set(), [0, 0])
        assert search.under(outside) >= {"all.jsonl", "backup.zip", "cards.xlsx", "keywords.svg"}
        assert set(map(Path, erased.unreached_files)) == set(outside.iterdir())
        assert "十盆黄叶九盆是水浇多了" in garden.everything_in(managed / "rules")

        import_chats(kith, files, pictures)
        kith.imports.add(outside / "pack.json", outside / "all.jsonl")
        kith.kb.import_file(outside / "kb_data.json")
        kith.replies.import_file(outside / "reply_history.json")
        model.requests.clear()
        kith.jobs.refresh()
        kith.semantic.index()
        kith.preferences.rebuild()
        kith.groups.digest(GROUP, out=managed / "model", version="both", **DAY)

        assert search.under(managed) == set()
        assert model.requests
        assert not search.finds(json.dumps(model.requests).encode())
    assert search.under(managed) == set()


@pytest.mark.parametrize(
    "pack",
    [
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("gbk"),
        lambda text: json.dumps(json.dumps(text)).encode(),
        lambda text: b"head" + zlib.compress(text.encode() * 9) + b"tail",
        lambda text: gzip.compress(text.encode() * 9),
    ],
    ids=["utf-16", "gbk", "escaped twice", "zlib", "gzip"],
)
def test_the_search_finds_a_part_of_a_secret_however_it_is_packed(pack):
    search = Search(LATIN, CHINESE)

    assert search.finds(pack(LATIN[1:].upper()))
    assert search.finds(pack(CHINESE[1:]))
    assert not search.finds(pack("other words 别的话"))
