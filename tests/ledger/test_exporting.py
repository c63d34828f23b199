import json
import stat
import sys
from dataclasses import replace

import pytest

from kith import Kith
from kith.errors import InvalidArgumentError
from tests.sources.support import CASES, SAMPLES
from tests.support import said


def everything(kith):
    """All that a home shows, less the ids that each home makes for itself."""
    conversations = {
        c.id: replace(c, id="", first_title="", participants=sorted(c.participants))
        for c in kith.conversations.list()
    }
    messages = list(kith.messages.list())
    texts = {m.id: m.text for m in messages}
    names = {p.id: p.name for p in kith.people.list()}
    shown = [
        replace(
            m,
            id="",
            conversation_id=conversations[m.conversation_id],
            sender_id=m.sender_id and m.sender_id.partition("account_")[0],
            person_id=None if m.is_me else names.get(m.person_id),
            reply_to=texts.get(m.reply_to),
        )
        for m in messages
    ]
    people = [(p.private, p.messages, sorted((p.name, *p.other_names))) for p in kith.people.list()]
    return shown, sorted(people)


@pytest.mark.parametrize("format_name", ["jsonl", "chatlab"])
def test_an_export_of_every_sample_imports_again_without_loss(kith, files, tmp_path, format_name):
    for case in CASES:
        kith.imports.add(SAMPLES / case["file"], me=case["owner"], timezone="Asia/Tokyo")
    kith.imports.add(
        files.chat_records("2025-03-14T22:00:00", ("", True, "a"), ("21:00", False, "b"))
    )
    kith.people.merge("Teo Marsh", "Anouk")
    kith.people.rename("Anouk", "Teo and Anouk")
    kith.people.set_private("妈妈")
    kith.conversations.set_private("Chor")

    exported = kith.exports.write(tmp_path / "out", format=format_name)

    with Kith(tmp_path / "other") as other:
        assert (
            other.imports.add(tmp_path / "out").added == exported.messages == kith.stats().messages
        )
        assert everything(other) == everything(kith)
    before = everything(kith)
    assert kith.imports.add(tmp_path / "out").added == 0
    assert everything(kith) == before


def test_an_export_of_one_person_holds_nobody_elses_group_messages(kith, files, tmp_path):
    direct, group = (
        "09:00 Teo: hello\n09:01 Nora: hi",
        "10:00 Ida: mine\n10:01 Teo: his\n10:02 Nora: x",
    )
    kith.imports.add(files.whatsapp(direct), files.whatsapp(group), me="Nora")

    kith.exports.write(tmp_path / "teo.jsonl", person="Teo")

    assert "Ida" not in (tmp_path / "teo.jsonl").read_text(encoding="utf-8")
    with Kith(tmp_path / "other") as other:
        other.imports.add(tmp_path / "teo.jsonl")
        assert said(other) == ["Teo: hello", "Nora: hi", "Teo: his"]
        assert sorted(one.is_group for one in other.conversations.list()) == [False, True]


def test_other_tools_can_read_an_export_without_kiths_own_key(kith, files, tmp_path):
    kith.imports.add(files.jsonl("09:00 Teo: hello\n09:01 Nora: 你好"), me="Nora")
    kith.exports.write(tmp_path / "a.jsonl")
    kith.exports.write(tmp_path / "a.json", format="chatlab")
    rows = list(map(json.loads, (tmp_path / "a.jsonl").read_bytes().splitlines()))
    document = json.loads((tmp_path / "a.json").read_bytes())
    for row in (*rows, *document["messages"]):
        del row["kith"]

    for number, path in enumerate((files.records(rows), files.write("a.json", document))):
        with Kith(tmp_path / f"home{number}") as other:
            other.imports.add(path, me="Nora")
            assert [(m.timestamp[11:16], m.text) for m in other.messages.list()] == [
                ("09:00", "hello"),
                ("09:01", "你好"),
            ]


def test_a_title_cannot_steer_the_path_and_no_file_is_replaced_unasked(kith, files, tmp_path):
    kith.imports.add(files.chatlab("09:00 Nora: hi", name="../../evil"), me="Nora")

    (written,) = kith.exports.write(tmp_path / "out", format="chatlab").files

    (path,) = (tmp_path / "out").iterdir()
    assert str(path) == written
    assert sys.platform == "win32" or stat.S_IMODE(path.stat().st_mode) == 0o600
    with pytest.raises(InvalidArgumentError, match="--force"):
        kith.exports.write(tmp_path / "out", format="chatlab")


def test_an_export_neither_replaces_the_store_nor_takes_an_empty_name_for_everyone(kith, files):
    kith.imports.add(files.whatsapp("09:00 Teo: hello\n09:01 Nora: hi"), me="Nora")

    with pytest.raises(InvalidArgumentError, match="own files"):
        kith.exports.write(kith.home / "kith.sqlite3", overwrite=True)
    with pytest.raises(InvalidArgumentError, match="empty"):
        kith.exports.write(files.folder / "x.jsonl", person="")
