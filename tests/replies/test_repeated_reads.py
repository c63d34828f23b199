"""A process that stays open works out again only what has changed, and is never stale."""

import pytest

from kith import Kith
from kith.api import _due
from kith.contacts.desk import Desk
from tests.replies.support import talk


@pytest.fixture
def kith(kith):
    kith.config.set("contact_schema", "renovation")
    talk(kith, "我家在杭州，还没交房 / 预算20万 / 能先量房吗？", "王姐", days_ago=3)
    talk(kith, "房子120平，已经交房了 / >我明天把报价发你", "老李", days_ago=4)
    return kith


def views(kith):
    return kith.contacts.cards(), kith.replies.due(), kith.replies.due(on="2025-03-20")


def test_a_new_message_has_only_its_own_contact_read_again(kith, monkeypatch):
    kith.contacts.cards(), kith.replies.due()
    read = []

    def watch(owner, name):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *both: read.append(both[1].name) or real(*both))

    watch(Desk, "claims")
    watch(_due._Reader, "_talk")
    kith.contacts.cards(), kith.replies.due()
    assert read == []

    talk(kith, "预算加到25万", "王姐", days_ago=1)
    kith.contacts.cards(), kith.replies.due()

    assert set(read) == {"王姐"}


CHANGES = {
    "a message": lambda kith, clock: talk(kith, "已经交房了，预算25万 / >好", "王姐", days_ago=1),
    "an older message": lambda kith, clock: talk(kith, "房子89平", "王姐", days_ago=30),
    "a field": lambda kith, clock: kith.contacts.set("王姐", "stage", "施工中"),
    "a verdict": lambda kith, clock: kith.contacts.judge("王姐", "no"),
    "a merge": lambda kith, clock: kith.people.merge("王姐", "老李"),
    "a name": lambda kith, clock: kith.people.rename("王姐", "王女士"),
    "privacy": lambda kith, clock: kith.people.set_private("王姐"),
    "an erasure": lambda kith, clock: kith.erase.message("msg_2"),
    "the zone": lambda kith, clock: kith.config.set("timezone", "Pacific/Kiritimati"),
    "the schema": lambda kith, clock: kith.config.set("contact_schema", "personal"),
    "a day": lambda kith, clock: clock.advance(days=1),
    "the clock set back": lambda kith, clock: clock.advance(days=-1),
}


@pytest.mark.parametrize("change", CHANGES)
def test_what_was_kept_agrees_with_a_fresh_process_after(change, kith, agent, clock):
    before = views(agent)
    views(kith), agent.replies.due(), kith.replies.due()

    CHANGES[change](kith, clock)

    for used in (kith, agent):
        with Kith(kith.home, for_agent=used is agent, clock=clock) as fresh:
            assert used.replies.due() == fresh.replies.due()
            assert views(used) == views(fresh)
    assert views(agent) != before
