import json
from datetime import timedelta
from pathlib import Path

import pytest

from kith import Kith
from kith.errors import InputError
from tests.captures.support import holds
from tests.contacts.support import START, talk, values, yuan

ILLNESS = "我老公在做化疗所以装修不着急"
CHAT = f">房子在哪 / 余杭 / >预算多少 / 25w左右 / {ILLNESS}"


@pytest.fixture
def colleague(tmp_path):
    with Kith(tmp_path / "colleague", clock=lambda: START + timedelta(days=40)) as opened:
        opened.config.set("contact_schema", "renovation")
        yield opened


def pack_of(kith):
    path = kith.home.parent / "pack.json"
    pack = kith.contacts.handover("王姐", author="小周")
    return Path(kith.contacts.write_handover(pack, path, overwrite=True)).read_bytes()


def test_a_pack_is_imported_by_a_colleague_as_a_document(kith, tmp_path):
    talk(kith, "房子在杭州，预算20万 <b>|x / >周六量房可以吗？")
    kith.contacts.judge("王姐", "follow", reasons=["预算够"], author="小周")
    pack = kith.contacts.handover("王姐", author="小周")
    path = kith.contacts.write_handover(pack, tmp_path / "王姐.json")

    assert [one.quote for one in pack.open_questions.ours] == ["周六量房可以吗？"]
    assert r"\<b\>\|x" in pack.markdown
    assert "<b>" not in pack.markdown
    with Kith(tmp_path / "colleague") as other:
        other.config.set("contact_schema", "renovation")
        assert [other.imports.add(path).added for _ in range(2)] == [1, 0]
        card = other.contacts.card("王姐")
        budget = card.facts["budget"]
        assert (budget.evidence, budget.reliability.source) == ((), "document")
        assert "预算20万" in budget.documents[0].quote
        assert (card.verdict.author, card.verdict.reasons) == ("小周", ("预算够",))
        assert "房子在杭州" in other.contacts.context("王姐").summary.text
        assert other.contacts.received("王姐").markdown == pack.markdown

        other.messages.add("王姐", "预算加到25万")
        assert values(other.contacts.card("王姐")) == {"city": "杭州", "budget": yuan(250_000)}
        other.erase.person("王姐")
        assert other.imports.add(path).added == 0


def test_a_pack_goes_through_the_gate_too(kith, files):
    talk(kith, "房子在杭州 120平")
    path = kith.contacts.write_handover(kith.contacts.handover("王姐"), files.folder / "a.json")
    pack = json.loads(Path(path).read_text("utf-8"))
    pack["person"], pack["card"]["facts"]["area"]["value"] = "新客户", "很大"
    kith.imports.add(files.write("b.json", pack))

    assert values(kith.contacts.card("新客户")) == {"city": "杭州"}
    with pytest.raises(InputError, match="not a whole hand-over pack"):
        kith.imports.add(files.write("c.json", {"kith_handover": 1}))


def test_a_pack_with_a_time_that_is_none_is_refused_with_its_place(kith, colleague):
    talk(kith, CHAT)
    kith.contacts.judge("王姐", "later")
    pack = json.loads(pack_of(kith))
    pack["verdicts"][0]["decided_at"] = "上周"

    with pytest.raises(InputError, match=r"verdicts\[0\].decided_at"):
        colleague.imports.add(json.dumps(pack).encode())


def test_a_newer_pack_takes_the_place_of_the_older_one(kith, colleague):
    talk(kith, CHAT)
    kith.contacts.set("王姐", "budget", "40万")
    colleague.imports.add(pack_of(kith))
    with Kith(kith.home, clock=lambda: START + timedelta(days=11)) as later:
        later.contacts.unset("王姐", "city")
        later.contacts.lift("王姐", "budget")
        colleague.imports.add(pack_of(later))

    assert values(colleague.contacts.card("王姐")) == {"budget": yuan(250_000)}


def test_a_colleagues_notes_are_in_the_context_and_are_passed_on(kith, colleague):
    talk(kith, CHAT)
    kith.messages.add_note("王姐", "只在晚上接电话")
    colleague.imports.add(pack_of(kith))

    for found in (colleague.contacts.context("王姐"), colleague.contacts.handover("王姐")):
        assert [one.quote for one in found.notes] == ["只在晚上接电话"]


def test_no_pack_brings_an_erased_person_back(kith):
    talk(kith, CHAT)
    pack = pack_of(kith)
    kith.erase.person("王姐")

    assert (kith.imports.add(pack).added, holds(kith, "王姐")) == (0, False)


@pytest.mark.parametrize("is_imported_first", [True, False])
@pytest.mark.parametrize("words", [ILLNESS, "25w左右"])
def test_an_erased_message_is_in_no_pack(kith, words, is_imported_first):
    talk(kith, CHAT)
    pack, message = pack_of(kith), next(one for one in kith.messages.list() if one.text == words)
    if is_imported_first:
        kith.imports.add(pack)
    assert holds(kith, words)
    kith.erase.message(message.id)
    kith.imports.add(pack)

    assert not holds(kith, words)
    assert holds(kith, "Handed over by 小周")


def test_a_fresh_pack_keeps_no_words_from_before_the_retention_period(kith, colleague):
    talk(kith, CHAT)
    talk(kith, "我家是120平的三室", start=START + timedelta(days=9))
    colleague.config.set("retention_days", "35")
    colleague.imports.add(pack_of(kith))

    assert set(colleague.contacts.card("王姐").facts) == {"area", "layout"}
    assert not holds(colleague, ILLNESS)
