import random
from datetime import UTC, datetime, timedelta

import pytest

from kith import Kith
from kith.errors import BusyError, InvalidArgumentError
from kith.mcp.upkeep import Upkeep
from kith.store import database
from kith.style import profile_files
from kith.types import PushedMessage
from tests.support import said

NOON = "2025-03-14T12:00:00+00:00"


def message(key, text="hello", **more):
    address = {} if "group" in more or "group_id" in more else {"person": "Ann"}
    return PushedMessage(external_id=str(key), text=text, **address | more)


def statuses(kith, *batch):
    return [one.status for one in kith.messages.push(batch).receipts]


def test_a_late_retry_with_no_timestamp_gives_the_same_ids_and_adds_nothing(tmp_path):
    moments = [datetime(2025, 3, 14, tzinfo=UTC)]
    batch = [message(1, " two\r\nlines\0 "), message(2, "mine", is_me=True)]
    with Kith(tmp_path / "h", clock=lambda: moments[-1]) as kith:
        first = kith.messages.push(batch)
        moments.append(moments[0] + timedelta(hours=3))
        kith.people.rename("Ann", "Annie")
        second = kith.messages.push(batch)

        assert (first.added, second.added, second.duplicates) == (2, 0, 2)
        assert [r.message_id for r in first.receipts] == [r.message_id for r in second.receipts]
        assert [(m.text, m.is_me) for m in kith.messages.list()] == [
            (" two\r\nlines\0 ", False),
            ("mine", True),
        ]


@pytest.mark.parametrize("timestamp", [None, NOON])
def test_two_messages_with_one_text_both_stay(kith, timestamp):
    text = "please send the quotation again"
    for keys in ([1], [2], [3, 4]):
        kith.messages.push([message(key, text, timestamp=timestamp) for key in keys])

    assert [m.external_id for m in kith.messages.list()] == ["1", "2", "3", "4"]


def test_an_id_with_another_text_is_a_conflict_and_the_first_text_stays(kith):
    batch = message(1, "first"), message(1, "first"), message(1, "second")

    assert statuses(kith, *batch) == ["added", "duplicate", "conflict"]
    assert statuses(kith, message(1, "third"), message(1, person="Bob")) == ["conflict", "added"]
    assert said(kith) == ["Ann: first", "Bob: hello"]


def test_what_an_export_gave_is_not_doubled(kith, files):
    kith.imports.add(files.whatsapp("12:00 Ann: hello\n12:01 Me: hi"), me="Me")
    batch = message(1, timestamp=NOON), message(2, timestamp=NOON)

    assert statuses(kith, *batch) == ["duplicate", "added"]
    assert statuses(kith, *batch) == ["duplicate", "duplicate"]
    assert len(kith.conversations.list()) == 1


def test_a_near_name_is_a_new_contact_and_account_ids_keep_namesakes_apart(kith):
    batch = [
        message(1, person="Anna"),
        message(1, person="Anne"),
        message(1, person="小王", account_id="a", platform="WeChat"),
        message(1, person="小王", account_id="b", platform="wechat"),
    ]
    people = [one.person_id for one in kith.messages.push(batch).receipts]
    renamed = message(2, person="王总", account_id="b", platform="wechat")
    unsure = kith.messages.push([renamed, message(3, person="小王")]).receipts

    assert len(set(people)) == 4
    assert unsure[0].person_id == people[3]
    assert (unsure[1].status, "account_id" in unsure[1].reason) == ("refused", True)


def test_a_group_is_begun_once_and_keeps_its_title_and_speakers(kith):
    place = {"group": "Builders", "group_id": "g1"}
    first = kith.messages.push(
        [
            message(1, person="Tom", account_id="t1", **place),
            message(2, person="Tom", account_id="t2", **place),
            message(3, is_me=True, **place),
        ]
    )
    later = kith.messages.push(
        [message(4, person="Tom", account_id="t1", group_id="g1"), message(5, group="builders")]
    )

    (group,) = kith.conversations.list()
    assert (group.title, group.is_group) == ("Builders", True)
    assert first.receipts[1].person_id != first.receipts[0].person_id == later.receipts[0].person_id
    assert [m.is_me for m in kith.messages.list()] == [False, False, True, False]
    assert later.receipts[1].status == "refused"


def test_a_bad_message_is_refused_and_the_rest_are_stored(kith):
    bad = [
        message(1, " "),
        message("", "no id"),
        message("\ud800"),
        message(3, "\ud800"),
        message(4, timestamp="whenever"),
        message(5, person=None),
        message(6, person="person_99"),
        message(7, group="conv_99", person="Ann"),
    ]

    assert statuses(kith, message(0), *bad) == ["added", *["refused"] * len(bad)]
    with pytest.raises(InvalidArgumentError, match="1 to 500"):
        kith.messages.push([message(n) for n in range(501)])


def test_a_push_does_not_bring_an_erased_person_back(kith):
    batch = message(1), message(2, person="Ann", group="Builders"), message(3, person="Bob")
    kith.messages.push([batch[0], batch[2]])
    kith.erase.person("Ann")

    assert statuses(kith, *batch) == ["withheld", "withheld", "duplicate"]
    assert said(kith) == ["Bob: hello"]


def test_a_programs_push_for_a_private_person_stays_private(kith):
    person_id = kith.messages.push([message(1)]).receipts[0].person_id
    kith.people.set_private("Ann", True)
    with Kith(kith.home, for_agent=True) as agent:
        receipts = agent.messages.push([message(2), message(3, person=person_id)]).receipts

        assert [(one.status, one.message_id) for one in receipts] == [
            ("added", None),
            ("refused", None),
        ]
        assert said(agent) == []
    assert len(said(kith, person="Ann")) == 2


def test_any_overlapping_batches_store_each_message_once(kith):
    chance = random.Random(7)
    every = [
        message(
            n,
            chance.choice(["ok", "好的", "see you at the showroom"]),
            person=chance.choice(["Ann", "Bob"]),
            is_me=chance.random() < 0.3,
            timestamp=chance.choice([None, NOON]),
            **chance.choice([{}, {"group": "Builders"}]),
        )
        for n in range(60)
    ]
    for _ in range(12):
        assert kith.messages.push(chance.choices(every, k=9)).not_stored == 0
    kith.messages.push(every)

    stored = sorted((m.external_id, m.text, m.is_me) for m in kith.messages.list())
    assert stored == sorted((one.external_id, one.text, one.is_me) for one in every)


def test_files_that_cannot_be_refreshed_do_not_fail_a_stored_message(kith, monkeypatch, caplog):
    kith.messages.push([message(1, "my first words", is_me=True)])
    kith.style.analyze()
    written = []

    def busy(*arguments):
        raise BusyError("another process is writing")

    monkeypatch.setattr(profile_files, "write", busy)
    assert statuses(kith, message(2, "more of mine", is_me=True)) == ["added"]
    assert "not up to date" in caplog.text

    monkeypatch.setattr(profile_files, "write", lambda home, profiles: written.append(home))
    kith.catch_up()
    kith.catch_up()
    assert written == [kith.home]


def test_a_running_server_finishes_an_erasure_that_a_reader_held_up(kith, monkeypatch):
    monkeypatch.setattr(database, "_SCRUB_WAIT_SECONDS", 0)
    kith.messages.push([message(1, "periwinkle"), message(2, person="Bob")])
    reader = kith.messages.list()
    next(reader)
    assert kith.erase.person("Ann").pending
    reader.close()

    def is_on_disk():
        return any(b"periwinkle" in one.read_bytes() for one in kith.home.glob("kith.sqlite3*"))

    assert is_on_disk()
    Upkeep(kith).take_turn()
    assert not is_on_disk()
