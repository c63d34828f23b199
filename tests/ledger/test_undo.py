import pytest

from kith.errors import NotFoundError
from tests.support import said

CHAT = "09:00 Teo: Bring gloves on Saturday\n09:01 Nora: I certainly will\n"


def test_undo_leaves_nothing_of_the_import(kith, files):
    result = kith.imports.add(files.whatsapp(CHAT), me="Nora")

    undone = kith.imports.undo(result.import_id)

    assert (undone.removed, undone.kept) == (2, 0)
    assert kith.imports.list() == kith.people.list() == kith.conversations.list() == []
    assert kith.search("gloves").total == 0


def test_messages_that_another_import_holds_stay(kith, files):
    first = kith.imports.add(files.whatsapp("08:00 Teo: morning\n" + CHAT), me="Nora")
    kith.imports.add(files.whatsapp(CHAT))

    undone = kith.imports.undo(first.import_id)

    assert (undone.removed, undone.kept) == (1, 2)
    assert [m.is_me for m in kith.messages.list()] == [False, True]


@pytest.mark.parametrize(("undone", "left"), [(0, "a hat"), (1, "gloves")])
def test_undo_withdraws_that_imports_reading(kith, files, undone, left):
    edited = CHAT.replace("gloves on Saturday", "a hat on Saturday <This message was edited>")
    tail = "09:02 Teo: see you at the pier"
    results = [kith.imports.add(files.whatsapp(text + tail), me="Nora") for text in (CHAT, edited)]
    assert results[1].updated == 1

    kith.imports.undo(results[undone].import_id)

    assert said(kith)[0] == f"Teo: Bring {left} on Saturday"
    assert kith.search("hat").total + kith.search("gloves").total == kith.search(left).total == 1


def test_an_import_with_the_wrong_day_and_month_can_be_redone(kith, files):
    path = files.write("chat.txt", "3/4/25, 09:00 - Nora: hello\n3/5/25, 09:00 - Teo: hi\n")
    guessed = kith.imports.add(path, me="Nora")
    assert "--month-first" in guessed.warnings[0]
    assert [m.timestamp[:10] for m in kith.messages.list()] == ["2025-04-03", "2025-05-03"]

    kith.imports.undo(guessed.import_id)
    redone = kith.imports.add(path, me="Nora", date_order="mdy")

    assert redone.warnings == ()
    assert [m.timestamp[:10] for m in kith.messages.list()] == ["2025-03-04", "2025-03-05"]


def test_ids_are_never_used_again(kith, files):
    def ids():
        everything = (*kith.messages.list(), *kith.conversations.list(), *kith.imports.list())
        return {one.id for one in (*everything, kith.people.get("Teo"))}

    kith.imports.add(files.whatsapp(CHAT), me="Nora")
    before = ids()
    kith.imports.undo("last")
    kith.imports.add(files.whatsapp(CHAT), me="Nora")

    assert before.isdisjoint(ids())


def test_an_unknown_import_is_an_error(kith):
    with pytest.raises(NotFoundError, match="imports list"):
        kith.imports.undo("import_9")
