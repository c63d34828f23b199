from dataclasses import asdict

import pytest

from kith import Kith
from kith.errors import NotFoundError

DIRECT = "09:00 Teo: my diagnosis came back today\n09:01 Nora: how is the diagnosis"
GROUP = (
    "10:00 Ida: boat news please\n10:01 Teo: the diagnosis of the boat is rot\n10:02 Nora: boat, oh"
)


@pytest.fixture
def agent(kith, files):
    kith.imports.add(files.whatsapp(DIRECT), files.whatsapp(GROUP), me="Nora")
    with Kith(kith.home, for_agent=True) as opened:
        yield opened


def all_it_shows(agent):
    found = agent.search("boat")
    results = [
        found,
        agent.search("diagnosis"),
        agent.search(","),
        *agent.recall("boat diagnosis").results,
        agent.messages.around(found.results[0].id),
        agent.stats(),
        *(agent.brief(person.id, about="boat diagnosis") for person in agent.people.list()),
        *agent.people.list(),
        *agent.conversations.list(),
        *agent.messages.list(),
    ]
    return str(list(map(asdict, results)))


def test_a_private_person_is_in_nothing_that_an_agent_sees(kith, agent):
    assert "diagnosis" in all_it_shows(agent)
    theirs = kith.search("rot").results[0].id

    kith.people.set_private("Teo")

    assert "diagnosis" not in all_it_shows(agent)
    assert "Teo" not in all_it_shows(agent)
    assert agent.stats().messages == 2
    assert kith.search("diagnosis").total == 3
    for attempt in (lambda: agent.brief("Te"), lambda: agent.messages.around(theirs)):
        with pytest.raises(NotFoundError) as raised:
            attempt()
        assert "Teo" not in str(raised.value)

    kith.people.set_private("Teo", False)
    assert agent.search("diagnosis").total == 3


def test_a_private_conversation_hides_only_itself(kith, agent):
    kith.conversations.set_private("Teo")

    assert [hit.historical_quote[-3:] for hit in agent.search("diagnosis").results] == ["rot"]
    assert agent.brief("Teo").my_last_words == ()


def test_numbers_are_masked_for_agents_in_texts_and_in_names(kith, agent, files):
    kith.imports.add(files.whatsapp("20 09:00 +44 7700 900123: boat: 13800138000\n09:01 Nora: ok"))
    assert "13800138000" in all_it_shows(agent)

    kith.config.set("mask", "on")

    shown = all_it_shows(agent)
    assert "boat: [phone]" in shown
    assert "13800138000" not in shown
    assert "900123" not in shown
    with pytest.raises(NotFoundError, match=r"mean: \[phone\]"):
        agent.brief("7700")
    assert kith.search("13800138000").results[0].historical_quote == "boat: 13800138000"


def test_a_later_export_of_a_private_conversation_is_private_too(kith, agent, files):
    name = "WhatsApp Chat with Family.txt"
    kith.imports.add(files.whatsapp("20 09:00 Mum: hi\n09:01 Dad: hi\n09:02 Nora: hi", name))
    kith.conversations.set_private("Family")

    kith.imports.add(files.whatsapp("25 09:00 Mum: the biopsy\n09:02 Nora: oh", name))

    assert (kith.search("biopsy").total, agent.search("biopsy").total) == (1, 0)
