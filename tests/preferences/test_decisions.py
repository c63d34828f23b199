import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kith.errors import InvalidArgumentError, NotFoundError
from tests.preferences.support import TERSE, User

VETO = ("Never mention quokkas.", "Don't ever mention quokkas again!")


def test_a_preference_fades_unless_it_is_pinned(user):
    user.says(*TERSE, "I always use pnpm.")
    assert user.active() == {"style/verbosity": "terse"}
    assert user.prefs.pin("tooling/package_manager").stability is None
    user.clock.pass_days(365)
    assert user.active() == {"tooling/package_manager": "pnpm"}
    assert user.prefs.unpin("tooling/package_manager").state == "dropped"


def test_a_pinned_value_is_not_replaced_by_what_is_said_later(user):
    user.says("I live in Porto.")
    user.prefs.pin("identity/location")
    user.says("I live in Oslo.", "I'm based in Oslo.")
    assert user.active() == {"identity/location": "Porto"}
    assert user.prefs.update("identity/location", "Lund").user_state == "pinned"
    assert [one.value for one in user.prefs.why("identity/location").rivals] == ["Oslo", "Porto"]


def test_as_of_a_time_later_messages_are_left_out(user):
    user.says(*TERSE)
    (facet,) = user.prefs.list(at="2025-03-14T09:00:30Z").facets
    assert (facet.state, facet.evidence_count) == ("provisional", 1)


def test_an_absent_facet_can_be_forgotten_but_not_pinned(user):
    user.says(*TERSE)
    assert user.prefs.forget("style/emoji") is None
    with pytest.raises(NotFoundError, match="Did you mean: style/verbosity"):
        user.prefs.pin("style/verbose")
    with pytest.raises(NotFoundError):
        user.prefs.update("tooling/os", "linux")
    with pytest.raises(InvalidArgumentError, match="Classes: style"):
        user.prefs.forget("mood/x")


@settings(max_examples=12)
@given(
    st.lists(st.sampled_from(["undo", "rebuild", "reset", "wipe", "say", "observe"]), max_size=4)
)
def test_a_forgotten_facet_never_returns(steps):
    with tempfile.TemporaryDirectory() as folder, User(Path(folder)) as user:
        user.says(*TERSE, *VETO)
        for name in user.active():
            user.prefs.forget(name)
        actions = {
            "undo": lambda: [user.kith.imports.undo(one.id) for one in user.kith.imports.list()],
            "rebuild": user.prefs.rebuild,
            "reset": user.prefs.reset,
            "wipe": user.kith.erase.reset,
            "say": lambda: user.says("I like detailed answers.", "Never, ever mention quokkas"),
            "observe": lambda: user.agent.preferences.observe(TERSE[0]),
        }
        for step in steps:
            actions[step]()
        user.clock.pass_days(1)
        for text in (*TERSE, *VETO):
            user.prefs.observe(text)

        assert user.prefs.list().facets == ()
        assert "quokka" not in user.profile.read_text(encoding="utf-8") + user.prefs.prompt()
        assert user.agent.preferences.get("style/verbosity") is None


def test_a_forget_covers_other_wordings_and_only_the_user_lifts_it(user):
    user.says("I'm training for a half marathon.")
    user.prefs.forget("goal/half_marathon")
    user.talks([("Me", "My goal is a spring half marathon.", -600)], chat="earlier")
    assert user.prefs.list().count == 0
    assert user.prefs.unpin("goal/half_marathon").state == "active"


@pytest.mark.parametrize(
    ("forgotten", "later", "is_covered"),
    [
        ("the Berlin marathon", "the Berlin marathon in May", True),
        ("the Berlin marathon in May", "the Berlin marathon", True),
        ("the Berlin half marathon", "the Boston half marathon", False),
    ],
)
def test_a_forget_covers_other_wordings_after_its_messages_are_gone(
    user, forgotten, later, is_covered
):
    user.says(f"I'm training for {forgotten}.")
    user.prefs.forget(user.prefs.list().facets[0].key)
    user.kith.erase.reset()
    user.says(f"I'm training for {later}.", f"My goal is to finish {later}.", chat="new")
    assert bool(user.active()) != is_covered
    user.prefs.unpin(user.prefs.list(everything=True).facets[0].key)
    assert user.active()


def test_a_reset_ignores_what_was_said_before_it_even_if_imported_later(user):
    user.says(*TERSE, "I always use pnpm.")
    user.prefs.pin("tooling/package_manager")
    done = user.prefs.reset()
    assert (done.deleted, done.pinned_preserved) == (1, 1)
    user.says(*TERSE, chat="other")
    assert user.active() == {"tooling/package_manager": "pnpm"}
    user.clock.pass_days(1)
    for text in TERSE:
        user.prefs.observe(text)
    assert user.prefs.get("style/verbosity").evidence_count == 2


@pytest.mark.parametrize("decide", ["pin", "forget", "update", None])
def test_erased_words_are_in_no_byte_of_the_home_or_of_a_named_file(user, tmp_path, decide):
    user.says(*VETO)
    user.says(*TERSE, chat="other")
    user.prefs.profile.keep_in(named := tmp_path / "AGENTS.md")
    assert "quokkas" in named.read_text(encoding="utf-8")
    if decide:
        getattr(user.prefs, decide)("veto/mention_quokkas", *["no animals"] * (decide == "update"))

    assert not user.kith.erase.conversation("c").pending

    assert not [p for p in (named, *user.kith.home.iterdir()) if b"quokka" in p.read_bytes()]
    assert "terse" in named.read_text(encoding="utf-8")
    assert ("no animals" in user.prefs.prompt()) == (decide == "update")


def test_an_erasure_is_not_taken_for_a_forget(user):
    user.says(*TERSE)
    user.prefs.rebuild()
    user.kith.erase.message("msg_1")
    assert user.active() == {}
    user.says("Always be brief.")
    assert "- **verbosity**: terse" in user.profile.read_text(encoding="utf-8")


def test_private_chats_and_masking_hold_for_all_that_reaches_an_agent(user):
    user.says(*VETO, "I live in Porto.")
    user.says("Never call 13800138000.", "Don't ever call 13800138000", chat="other")
    user.prefs.pin("identity/location")
    user.kith.conversations.set_private("c")
    user.kith.config.set("mask", "on")

    shown = [user.prefs.prompt(), user.prefs.hook("hi").prompt, user.profile.read_text("utf-8")]
    for text in (*shown, repr(user.agent.preferences.list(everything=True))):
        assert "phone" in text
        assert not any(word in text for word in ("quokka", "Porto", "13800138000"))
    assert len(user.active()) == 3


def test_switched_off_it_records_nothing_and_passes_nothing_on(user):
    user.says(*TERSE)
    user.prefs.rebuild()
    user.kith.config.set("preferences_enabled", "off")
    assert user.prefs.hook("I always use pnpm").prompt == ""
    assert "terse" not in user.prefs.prompt() + user.profile.read_text(encoding="utf-8")
    assert user.kith.stats().messages == 2
    user.kith.config.set("preferences_enabled", "on")
    assert "terse" in user.profile.read_text(encoding="utf-8")
