import pytest

from kith import Kith
from kith.errors import AmbiguousNameError, NoMessageOfMineError

NORA_AND_TEO = "09:00 Nora: shall we take the ferry\n09:01 Teo: gladly, on Saturday"


def mine(kith, **filters):
    return [m.sender for m in kith.messages.list(**filters) if m.is_me]


def test_without_a_message_of_mine_no_home_is_made_and_the_senders_are_listed(tmp_path, files):
    with Kith(tmp_path / "new") as kith, pytest.raises(NoMessageOfMineError) as raised:
        kith.imports.add(files.whatsapp(NORA_AND_TEO), me="Norah")

    assert raised.value.senders == ("Nora", "Teo")
    assert "Nora, Teo" in str(raised.value)
    assert not (tmp_path / "new").exists()


def test_without_a_message_of_mine_an_existing_store_is_unchanged(kith, files):
    kith.imports.add(files.whatsapp(NORA_AND_TEO), me="Nora")
    before = kith.stats(), kith.people.list(), kith.imports.list()

    with pytest.raises(NoMessageOfMineError):
        kith.imports.add(files.whatsapp("10:00 Ida: hello\n10:01 Kit: hi"))

    assert (kith.stats(), kith.people.list(), kith.imports.list()) == before


def test_an_observer_may_import_a_chat_of_others(kith, files):
    result = kith.imports.add(files.whatsapp(NORA_AND_TEO), observer=True)

    assert (result.added, result.owner_messages_matched, mine(kith)) == (2, 0, [])


def test_the_name_given_once_is_a_default_for_later_imports(kith, files):
    kith.imports.add(files.whatsapp(NORA_AND_TEO), me="nora")
    kith.imports.add(files.whatsapp("10:00 Ida: hello\n10:01 Nora: hi"))

    assert mine(kith) == ["Nora", "Nora"]


def test_the_name_given_binds_that_import_only(kith, files):
    kith.imports.add(files.jsonl(NORA_AND_TEO, "a"), me="Nora")
    kith.imports.add(files.jsonl("10:00 Nora: I am another Nora\n10:01 Ida: hi", "b"), me="Ida")

    assert (mine(kith, conversation="a"), mine(kith, conversation="b")) == (["Nora"], ["Ida"])


def test_importing_again_with_the_right_name_corrects_a_wrong_one_and_undo_reverts(kith, files):
    kith.imports.add(files.whatsapp(NORA_AND_TEO), me="Teo")

    assert kith.imports.add(files.whatsapp(NORA_AND_TEO), me="Nora").added == 0
    assert mine(kith) == ["Nora"]

    kith.imports.undo("last")
    assert mine(kith) == ["Teo"]


def test_the_formats_own_mark_needs_no_name_and_beats_a_default(kith, files):
    kith.config.set_name("Teo")
    kith.imports.add(files.chatlab(NORA_AND_TEO, ownerId="id_Nora"))

    assert mine(kith) == ["Nora"]


def test_a_name_that_two_accounts_bear_is_not_guessed(kith, files):
    rows = [
        {"sender": "Sam", "sender_id": n, "text": "hi", "timestamp": 1741942800} for n in (1, 2)
    ]

    with pytest.raises(AmbiguousNameError, match=r"Sam \(1\), Sam \(2\)"):
        kith.imports.add(files.records(rows), me="Sam")
    kith.imports.add(files.records(rows), me="2")

    assert [m.is_me for m in kith.messages.list()] == [False, True]


def test_configured_names_are_per_platform_where_one_is_given(kith, files):
    kith.config.set_name("Nora")
    kith.config.set_name("Teo", platform="whatsapp")
    kith.imports.add(files.whatsapp(NORA_AND_TEO), files.jsonl("10:00 Nora: a\n10:01 Teo: b"))

    assert (mine(kith, platform="whatsapp"), mine(kith, platform="json")) == (["Teo"], ["Nora"])


@pytest.mark.parametrize("first_by", ["flag", "setting"])
def test_a_new_name_changes_who_is_me_without_importing_again(kith, files, first_by):
    if first_by == "setting":
        kith.config.set_name("Teo")
    kith.imports.add(files.whatsapp(NORA_AND_TEO), me="Teo" if first_by == "flag" else ())

    kith.config.set_name("Nora")

    assert mine(kith) == ["Nora"]
    assert kith.search("ferry", author="me").total == 1
    assert kith.conversations.list()[0].title == "Teo"
    kith.imports.add(files.whatsapp(NORA_AND_TEO))
    assert mine(kith) == ["Nora"]


def test_an_alias_adds_to_who_is_me(kith, files):
    kith.imports.add(files.whatsapp(NORA_AND_TEO + "\n09:02 N (work): me again"), me="Nora")
    kith.config.add_alias("N (work)")

    assert mine(kith) == ["Nora", "N (work)"]
    assert not kith.conversations.list()[0].is_group


def test_a_name_that_was_given_by_mistake_is_no_default_after_the_correction(kith, files):
    kith.imports.add(files.whatsapp(NORA_AND_TEO), me="Teo")
    kith.people.set_me("Nora")

    kith.imports.add(files.whatsapp("20 09:00 Teo: a\n09:01 Ida: b\n09:02 Nora: c"))

    assert mine(kith) == ["Nora", "Nora"]


def test_an_owner_whom_the_file_does_not_name_takes_the_given_name(kith, files):
    path = files.chat_records(
        "2025-03-14T22:00:00", ("21:00", False, "在吗"), ("21:02", True, "在")
    )

    assert kith.imports.add(path, me="林舟").warnings[1:] == ()
    assert kith.imports.add(path).added == 0
    assert mine(kith) == ["林舟"]
