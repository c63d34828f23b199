from datetime import UTC, datetime

import apsw
import pytest

from kith import Kith
from kith.errors import DeclinedError, InvalidArgumentError, NotFoundError
from tests.support import lines, said

SECRET = "zyxqvark"
CHINESE_SECRET = "鳄梨酱"
DIRECT = f"""
    09:00 Teo Marsh: my locker word is {SECRET}, tell nobody
    09:01 Nora: I will keep it to myself
    09:02 Teo Marsh: 我偷偷吃了{CHINESE_SECRET}
"""
GROUP = f"""
    10:00 Ida: who has the key to the boat shed
    10:01 Teo Marsh: I do, ask me for {SECRET} later
    10:02 Nora: ok
    10:02 Teo Marsh: ok
    10:03 Ida: thanks Teo, and the stereo is mine
"""


def traces(kith):
    """The secrets that are in any byte of the home, or in any term of its index."""
    content = b"".join(path.read_bytes() for path in kith.home.rglob("*") if path.is_file())
    found = {word for word in (SECRET, CHINESE_SECRET, "Marsh") if word.encode() in content}
    db = apsw.Connection(str(kith.home / "kith.sqlite3"))
    db.execute("CREATE VIRTUAL TABLE temp.terms USING fts5vocab(main, search_index, row)")
    terms = {term for (term,) in db.execute("SELECT term FROM terms")}
    db.close()
    return found | {f"term {term}" for term in terms & {SECRET, CHINESE_SECRET[0]}}


EVERY_TRACE = {SECRET, CHINESE_SECRET, "Marsh", f"term {SECRET}", f"term {CHINESE_SECRET[0]}"}


@pytest.fixture
def chats(kith, files):
    paths = [
        files.whatsapp(DIRECT, name="WhatsApp Chat with Teo Marsh.txt"),
        files.whatsapp(GROUP, name="WhatsApp Chat with Boats.txt"),
    ]
    kith.imports.add(*paths, me="Nora")
    return paths


def test_one_erasure_after_another_leaves_no_word_in_the_index(kith, files):
    def is_stored(name):
        word = f"{name[0]}{SECRET}".encode()
        return any(word in path.read_bytes() for path in kith.home.glob("kith.sqlite3*"))

    names = ("ana", "bo", "cy")
    for name in names:
        rows = [{"sender": name, "text": f"{name[0]}{SECRET} {n * 7919}"} for n in range(300)]
        rows = [row | {"timestamp": 1741942800 + 60 * n} for n, row in enumerate(rows)]
        kith.imports.add(files.records(rows), observer=True)

    for name in names:
        assert is_stored(name)
        kith.erase.person(name)
        assert not is_stored(name)


def wx_group(files, *rows):
    messages = [
        {
            "local_id": number,
            "timestamp": 1741942800 + 60 * number,
            "sender": sender,
            "sender_username": f"wxid_{sender}",
            "type": "链接/文件" if content.startswith(("[引用]", "[合并")) else "文本",
            "content": content,
        }
        for number, (sender, content) in enumerate(rows, 1)
    ]
    return files.write("h.json", {"chat": "群", "username": "1@chatroom", "messages": messages})


def test_erasing_a_person_leaves_their_words_and_name_in_no_byte(kith, files, chats):
    filler = [(datetime(2025, 1, 1, tzinfo=UTC), "Kit", f"filler {n} zyxq{n}") for n in range(3000)]
    kith.imports.add(files.jsonl(filler), observer=True)
    kith.people.rename("Teo Marsh", "Mr Marsh")
    assert traces(kith) == EVERY_TRACE

    erased = kith.erase.person("Teo Marsh")

    assert traces(kith) == set()
    assert (erased.messages, erased.conversations, erased.people, erased.pending) == (
        5,
        1,
        1,
        False,
    )
    assert said(kith, conversation="Boats") == [line for line in lines(GROUP) if line[:3] != "Teo"]
    assert [one.quote for one in erased.still_named] == ["thanks Teo, and the stereo is mine"]


@pytest.mark.parametrize("change", ["nothing", "renamed", "longer", "another zone"])
def test_no_import_brings_an_erased_person_back(kith, files, chats, change):
    kith.erase.person("Teo Marsh")
    before = said(kith)
    texts = [DIRECT, GROUP]
    if change == "renamed":
        texts = [text.replace("Teo Marsh:", "T:") for text in texts]
    if change == "longer":
        texts = [text + "11:00 Teo Marsh: something new" for text in texts]

    result = kith.imports.add(
        *(chats if change == "nothing" else map(files.whatsapp, texts)),
        timezone="Asia/Tokyo" if change == "another zone" else None,
    )

    assert (result.added, result.duplicates) == (0, 3)
    assert result.withheld >= 5
    assert said(kith) == before
    assert traces(kith) == set()


def test_an_import_of_nothing_but_erased_words_succeeds_and_records_nothing(kith, chats):
    kith.erase.person("Teo Marsh")

    result = kith.imports.add(chats[0])

    assert (result.import_id, result.added, result.withheld) == (None, 0, 3)


@pytest.mark.parametrize("name", ["teo marsh", "erasure"])
def test_after_a_lift_an_import_brings_them_back(kith, chats, name):
    erased = kith.erase.person("Teo Marsh")

    kith.erase.lift(erased.erasure_id if name == "erasure" else name)
    kith.imports.add(*chats)

    assert said(kith) == lines(DIRECT + GROUP)
    assert kith.erase.list() == []
    with pytest.raises(NotFoundError):
        kith.erase.lift("Teo Marsh")


def test_their_words_do_not_survive_as_a_quote(kith, files):
    path = wx_group(
        files,
        ("阿德", f"我家的门禁密码是{SECRET}，别外传"),
        ("林舟", f"[引用] 收到\n  ↳ 阿德: 我家的门禁密码是{SECRET}，别外传"),
        ("小满", f"[引用] 好\n  ↳ 阿德: 更早的话{CHINESE_SECRET}"),
        ("小满", "[引用] 同意\n  ↳ 林舟: 收到"),
    )
    kith.imports.add(path, me="林舟")

    assert kith.erase.person("阿德").quotes == 2
    assert traces(kith) == set()
    kith.imports.add(path)

    assert traces(kith) == set()
    assert [(m.text, m.quoted_text) for m in kith.messages.list()] == [
        ("收到", None),
        ("好", None),
        ("同意", "收到"),
    ]


def test_a_forward_of_their_words_goes_too(kith, files, chats):
    words = f"my locker word is {SECRET}, tell nobody"
    path = files.chatlab(f"12:00 Nora: {words}\n12:01 Kit: why", extras={words: {"type": 26}})
    kith.imports.add(path, me="Nora")

    kith.erase.person("Teo Marsh")
    kith.imports.add(path)

    assert traces(kith) == set()


def test_an_earlier_reading_of_an_edited_message_goes_too(kith, files, chats):
    edited = DIRECT.replace(f"{SECRET}, tell nobody", "private <This message was edited>")
    kith.imports.add(files.whatsapp(edited))
    first = next(iter(kith.messages.list()))
    assert SECRET not in first.text

    kith.erase.message(first.id)
    kith.erase.conversation("Boats")
    kith.imports.add(*chats, files.whatsapp(edited))

    assert SECRET not in traces(kith)


def test_an_erased_message_stays_away_and_its_twin_stays(kith, files, chats):
    theirs = [m for m in kith.messages.list() if m.text == "ok"][1]

    kith.erase.message(theirs.id)
    kith.imports.add(chats[1], files.whatsapp(GROUP.replace("Teo Marsh:", "T:")))

    assert [line for line in said(kith) if line.endswith(": ok")] == ["Nora: ok"]
    assert kith.stats().messages == 7


def test_an_erased_conversation_stays_away_and_its_people_stay_elsewhere(kith, files, chats):
    kith.erase.conversation("Boats")

    kith.imports.add(files.whatsapp(GROUP + "11:00 Ida: later"))

    assert said(kith) == lines(DIRECT)
    assert [person.name for person in kith.people.list()] == ["Teo Marsh", "Nora"]


@pytest.mark.parametrize("what", ["person", "conversation"])
def test_a_greeting_shared_with_an_erased_chat_does_not_block_another(kith, files, what):
    greeting = "09:00 Nora: 新年快乐，感谢您一年来的支持！\n"
    kith.imports.add(files.whatsapp(greeting + "09:01 王姐: 谢谢"), me="Nora")
    getattr(kith.erase, what)("王姐")

    result = kith.imports.add(files.whatsapp(greeting + "09:01 李先生: 谢谢"))

    assert (result.added, result.withheld) == (2, 0)


def test_i_cannot_be_erased(kith, chats):
    with pytest.raises(InvalidArgumentError, match="is you"):
        kith.erase.person("Nora")


def test_declining_erases_nothing(kith, chats):
    plans = []

    with pytest.raises(DeclinedError):
        kith.erase.person("Teo Marsh", confirm=plans.append)

    assert (plans[0].messages, plans[0].conversations) == (5, ("Teo Marsh",))
    assert kith.stats().messages == 8


def test_an_open_reader_leaves_it_pending_until_the_next_open(kith, chats, monkeypatch):
    monkeypatch.setattr("kith.store.database._SCRUB_WAIT_SECONDS", 0)
    with Kith(kith.home) as other:
        reading = other.messages.list()
        next(reading)
        assert kith.erase.person("Teo Marsh").pending
        reading.close()
        assert SECRET in traces(kith)

        with Kith(kith.home) as later:
            later.stats()
        assert traces(kith) == set()


@pytest.mark.parametrize("how", ["person", "conversations", "reset"])
def test_a_deletion_is_as_thorough_but_an_import_undoes_it(kith, chats, how):
    if how == "person":
        assert kith.erase.delete_conversations_with("TEO MARSH").conversations == 2
    elif how == "reset":
        kith.config.set_name("Nora")
        kith.erase.reset()
        assert (kith.config.get().name, kith.imports.list()) == ("", [])
    else:
        for conversation in kith.conversations.list():
            kith.erase.conversation(conversation.id, tombstone=False)

    assert (traces(kith), kith.people.list(), kith.erase.list()) == (set(), [], [])
    assert kith.imports.add(*chats, me="Nora").added == 8


def test_an_erasure_outlives_a_reset_and_an_undo(kith, chats):
    kith.erase.person("Teo Marsh")
    kith.imports.undo("last")
    kith.erase.reset()

    assert kith.imports.add(*chats, me="Nora").added == 3


def test_an_earlier_export_is_reported_as_out_of_reach(kith, chats, tmp_path):
    kith.exports.write(tmp_path / "all.jsonl")

    assert kith.erase.person("Ida").unreached_files == (str(tmp_path / "all.jsonl"),)


def test_a_retention_period_erases_as_time_passes_and_refuses_old_messages(tmp_path, files):
    today = [datetime(2025, 3, 21, tzinfo=UTC)]
    path = files.jsonl(f"1 09:00 Teo: 早\n14 09:00 Teo: {SECRET}\n20 09:00 Nora: recent")
    with Kith(tmp_path / "home", clock=lambda: today[0]) as kith:
        kith.imports.add(path, me="Nora")
        kith.config.set("retention_days", "10")
        assert said(kith) == [f"Teo: {SECRET}", "Nora: recent"]

        today[0] = datetime(2025, 3, 28, tzinfo=UTC)

        assert said(kith) == ["Nora: recent"]
        assert kith.imports.add(path).withheld == 2
        assert traces(kith) == set()


@pytest.mark.parametrize("what", ["message", "conversation", "person"])
@pytest.mark.parametrize("change", ["clock", "clock and name", "date order"])
def test_erased_words_stay_away_when_every_time_differs(kith, files, what, change):
    text = "4 " + DIRECT.strip()
    kith.imports.add(files.whatsapp(text), me="Nora")
    getattr(kith.erase, what)(
        next(iter(kith.messages.list())).id if what == "message" else "Teo Marsh"
    )
    if change == "date order":
        kith.imports.undo("last")
    else:
        text = text.replace("09:", "17:").replace(
            "Teo Marsh", "T" if "name" in change else "Teo Marsh"
        )

    kith.imports.add(
        files.whatsapp(text), me="Nora", date_order="mdy" if "date" in change else "dmy"
    )

    assert kith.search(SECRET).total == 0


def test_a_person_of_few_words_stays_away_under_a_new_name(kith, files):
    group = "09:00 王姐: 我离婚了\n09:01 Nora: 啊\n09:02 老李: 保重\n09:03 王姐: 谢谢"
    kith.imports.add(files.whatsapp(group), me="Nora")
    kith.erase.person("王姐")

    kith.imports.add(files.whatsapp(group.replace("王姐", "王芳")))

    assert said(kith) == ["Nora: 啊", "老李: 保重"]


def test_a_later_export_of_an_erased_conversation_is_known_by_its_title(kith, files, chats):
    kith.erase.conversation("Boats")
    later = files.whatsapp(
        "25 09:00 Ida: new\n09:01 Nora: yes", name="WhatsApp Chat with Boats.txt"
    )

    assert kith.imports.preview(later).warnings[0].startswith("2 message(s) are left out")
    assert kith.imports.add(later).added == 0


@pytest.mark.parametrize("write", ["whatsapp", "chatlab"])
@pytest.mark.parametrize("what", ["person", "conversation"])
def test_someone_else_who_said_the_same_in_the_same_minute_is_imported(kith, files, write, what):
    shared = "14 00:00 {}: Happy new year!\n00:01 Nora: You too\n"
    kith.imports.add(getattr(files, write)(shared.format("Ann") + "15 09:00 Ann: x"), me="Nora")
    getattr(kith.erase, what)("Ann")
    other = "10 09:00 Bob: a long history\n" + shared.format("Bob") + "16 09:00 Bob: more"

    assert kith.imports.add(getattr(files, write)(other), me="Nora").added == 4


def test_my_erased_message_to_one_person_is_not_taken_from_another(kith, files):
    kith.imports.add(files.whatsapp("09:00 Nora: Happy new year!\n09:01 Ann: thanks"), me="Nora")
    kith.erase.message(next(iter(kith.messages.list())).id)

    assert kith.imports.add(files.whatsapp("09:00 Nora: Happy new year!\n09:05 Bob: ta")).added == 2


@pytest.mark.parametrize("which", [1, 2])
def test_of_two_equal_messages_only_the_erased_one_is_left_out(kith, files, which):
    path = files.whatsapp("09:00 Teo: well?\n09:01 Nora: ok\n09:01 Nora: ok\n09:02 Teo: good")
    kith.imports.add(path, me="Nora")
    kith.erase.message(list(kith.messages.list())[which].id)

    result = kith.imports.add(path)

    assert (result.added, result.duplicates, result.withheld) == (0, 3, 1)


def test_a_forward_that_only_begins_alike_stays(kith, files):
    link, other = (f"https://www.example.com/watch?v={key}" for key in ("AAAA", "ZZZZ"))
    chat = files.chatlab(f"09:00 Ann: {link}\n09:01 Nora: {other}", extras={other: {"type": 26}})
    kith.imports.add(chat, me="Nora")

    assert kith.erase.message(next(iter(kith.messages.list())).id).messages == 1


def test_several_messages_forwarded_as_one_go_only_if_a_line_is_theirs(kith, files, chats):
    bundles = [
        f"[合并聊天记录] 群聊 (2条)\n  - Ida: hello\n  - {line}"
        for line in ("Teo Marsh: ok", f"T.: my locker word is {SECRET}, tell nobody", "Nora: ok")
    ]
    kith.imports.add(wx_group(files, *(("Kit", one) for one in bundles)), observer=True)

    kith.erase.person("Teo Marsh")

    assert [one.text for one in kith.messages.list(person="Kit")] == bundles[2:]
