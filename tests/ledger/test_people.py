import pytest

from kith.errors import AmbiguousNameError, InvalidArgumentError, NotFoundError

FIRST = "09:00 Alex: are we climbing on Sunday\n09:01 Nora: yes, at ten"
SECOND = "20 09:00 Alex: your invoice is overdue\n09:01 Nora: paying today"


def others(kith):
    return sorted((p.name, len(p.accounts)) for p in kith.people.list() if not p.is_me)


def test_equal_names_from_my_address_book_start_as_one_person(kith, files):
    kith.imports.add(files.whatsapp(FIRST), files.whatsapp(SECOND), me="Nora")

    assert others(kith) == [("Alex", 2)]


def test_equal_names_on_two_platforms_or_with_two_ids_stay_apart(kith, files):
    by_id = files.chatlab(SECOND), files.chatlab(FIRST.replace("09:", "15:"), ids={"Alex": "x"})
    kith.imports.add(files.whatsapp(FIRST), *by_id, me="Nora")

    assert others(kith) == [("Alex", 1)] * 3
    with pytest.raises(AmbiguousNameError) as raised:
        kith.brief("alex")
    assert len(raised.value.candidates) == 3


def test_an_unknown_name_suggests_near_ones(kith, files):
    kith.imports.add(files.whatsapp(FIRST + "\n09:05 王姐: 好"), me="Nora")

    for typed, near in (("Alix", "Alex"), ("王", "王姐")):
        with pytest.raises(NotFoundError, match=f"Did you mean: {near}"):
            kith.people.get(typed)


def test_a_split_holds_through_another_import_and_the_first_keeps_the_id(kith, files):
    paths = files.whatsapp(FIRST), files.whatsapp(SECOND)
    kith.imports.add(*paths, me="Nora")
    before = kith.people.get("Alex").id

    climber, creditor = kith.people.split("Alex")
    kith.imports.add(*paths)

    assert climber.id == before
    assert others(kith) == [("Alex", 1), ("Alex", 1)]
    assert kith.search("invoice", person=creditor.id).total == 1
    assert kith.search("invoice", person=climber.id).total == 0


def test_a_merge_joins_platforms_keeps_both_ids_and_can_be_split_again(kith, files):
    kith.imports.add(
        files.whatsapp(FIRST), files.chatlab(SECOND.replace("Alex", "阿力")), me="Nora"
    )
    ids = [kith.people.get(name).id for name in ("Alex", "阿力")]

    merged = kith.people.merge("Alex", "阿力")

    assert [kith.people.get(one).id for one in ids] == [merged.id] * 2
    assert kith.search("invoice", person="Alex").total == 1
    kith.people.split("Alex", platform="wechat")
    assert others(kith) == [("Alex", 1), ("阿力", 1)]


def test_decisions_outlive_an_undo_and_a_redo(kith, files):
    paths = files.whatsapp(FIRST), files.chatlab(SECOND.replace("Alex", "阿力"), name="Debts")
    kith.imports.add(*paths, me="Nora")
    kith.people.merge("Alex", "阿力")
    kith.people.rename("Alex", "Alex Reyes")
    kith.conversations.set_private("Debts")

    kith.imports.undo("last")
    assert kith.people.list() == []
    kith.imports.add(*paths, me="Nora")

    assert others(kith) == [("Alex Reyes", 2)]
    assert kith.conversations.get("Debts").private


def test_a_rename_keeps_the_old_names_and_their_history(kith, files):
    kith.imports.add(files.chatlab(FIRST), me="Nora")
    kith.imports.add(files.chatlab(SECOND.replace("Alex", "Lex"), ids={"Lex": "id_Alex"}))

    renamed = kith.people.rename("Alex", "攀岩的Alex")

    assert (renamed.name, renamed.other_names) == ("攀岩的Alex", ("Lex", "Alex"))
    assert [(use.name, use.first_message_at[:10]) for use in renamed.name_history] == [
        ("Alex", "2025-03-14"),
        ("Lex", "2025-03-20"),
    ]
    assert next(iter(kith.messages.list())).sender == "Alex"


def test_another_person_can_be_made_me_or_be_added_to_me_and_taken_out_again(kith, files):
    kith.imports.add(files.whatsapp(FIRST + "\n09:02 Work phone: also me"), me="Alex")

    def mine():
        return [m.sender for m in kith.messages.list() if m.is_me]

    kith.people.set_me("Nora")
    assert mine() == ["Nora"]
    me = kith.people.merge("me", "Work phone")
    assert mine() == ["Nora", "Work phone"]
    kith.people.split("me", accounts=[a.id for a in me.accounts if a.name == "Work phone"])
    assert mine() == ["Nora"]


def test_one_account_cannot_be_split_or_merged_with_itself(kith, files):
    kith.imports.add(files.whatsapp(FIRST), me="Nora")

    for attempt in (lambda: kith.people.split("Alex"), lambda: kith.people.merge("Alex", "alex")):
        with pytest.raises(InvalidArgumentError):
            attempt()


def test_suggestions_come_from_shared_details_and_merge_nobody(kith, files):
    wechat = """
        09:00 王姐: 我的电话 138 0013 8000
        09:01 李先生: 王姐的电话是13800138000吧
        09:02 Alex: hi
        09:03 Nora: 好
    """
    whatsapp = "20 09:00 +86 138-0013-8000: hello\n09:01 Alex: hey\n09:02 Nora: hi"
    kith.imports.add(files.chatlab(wechat), files.whatsapp(whatsapp), me="Nora")

    by_phone, by_name = kith.people.suggest()

    assert (by_phone.names, by_phone.strength) == (("王姐", "+86 138-0013-8000"), "strong")
    assert [one.quote for one in by_phone.evidence] == ["我的电话 138 0013 8000"]
    assert (by_name.names, by_name.reason, by_name.strength) == (("Alex", "Alex"), "name", "hint")
    assert len(others(kith)) == 5


def test_suggestions_follow_new_and_erased_messages(kith, files):
    whatsapp = files.whatsapp("20 09:00 +86 138-0013-8000: hello\n09:02 Nora: hi")
    kith.imports.add(files.chatlab("09:00 王姐: 在吗\n09:03 Nora: 在"), whatsapp, me="Nora")
    assert kith.people.suggest() == []

    added = kith.messages.add("王姐", "我的电话 138 0013 8000")
    assert [one.reason for one in kith.people.suggest()] == ["phone"]

    kith.erase.message(added.message_id)
    assert kith.people.suggest() == []
