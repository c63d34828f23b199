from collections import Counter
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kith.preferences import scoring
from kith.preferences.decisions import Decision, Decisions
from kith.preferences.observation import CLASSES, Observation, Sign, digest
from kith.text.stamps import DAY

NOW = 1000 * DAY
_ids = count(1)


def seen(facet, times, cue="explicit", days_ago=0, value="v"):
    return [
        Observation(
            facet, Sign(value, cue, 0.5, "test"), "rule", next(_ids), NOW - days_ago * DAY - n, "q"
        )
        for n in range(times)
    ]


def beliefs(observations, *decisions):
    return scoring.beliefs(observations, Decisions((NOW, one) for one in decisions), NOW)


@pytest.mark.parametrize(
    ("evidence", "stability", "state"),
    [
        (seen("style/verbosity", 1), 1.386, "provisional"),
        (seen("style/verbosity", 2, days_ago=7), 1.554, "active"),
        (seen("channel/primary", 4, "recurrence", days_ago=7), 0.483, "candidate"),
        (seen("style/verbosity", 1, days_ago=28), 0.347, "dropped"),
        (seen("style/verbosity", 1, days_ago=-5), 1.386, "provisional"),
    ],
)
def test_stability_is_as_in_the_worked_examples(evidence, stability, state):
    (belief,) = beliefs(evidence)
    assert (round(belief.stability, 3), belief.state) == (stability, state)


def test_each_value_is_scored_on_its_own_evidence_and_a_loser_can_catch_up():
    terse = seen("style/verbosity", 3, days_ago=14, value="terse")
    (belief,) = beliefs(terse + seen("style/verbosity", 3, "behavioral", value="detailed"))
    assert (belief.score.value, round(belief.stability, 3)) == ("terse", 1.386)
    assert [(one.value, round(one.stability, 3)) for one in belief.rivals] == [("detailed", 0.970)]

    (belief,) = beliefs(terse + seen("style/verbosity", 8, "behavioral", value="detailed"))
    assert (belief.score.value, belief.state) == ("detailed", "active")


def test_a_tie_goes_to_the_first_in_the_alphabet():
    tied = seen("tooling/editor", 2, value="zed") + seen("tooling/editor", 2, value="vim")
    assert beliefs(tied)[0].score.value == "vim"


@pytest.mark.parametrize(
    ("cue", "needed"), [("explicit", 2), ("structural", 5), ("behavioral", 8), ("recurrence", 12)]
)
def test_so_many_fresh_pieces_make_a_facet_active(cue, needed):
    states = [beliefs(seen("goal/g", n, cue))[0].state for n in (needed - 1, needed)]
    assert states == ["provisional", "active"]


def test_past_its_budget_a_class_overflows_into_one_pool_of_five():
    crowd = [o for n in range(8) for name in ("goal", "veto") for o in seen(f"{name}/k{n}", 2 + n)]
    found = beliefs(crowd)
    assert Counter(one.state for one in found) == {"active": 6, "provisional": 5, "candidate": 5}
    assert [b.facet for b in found if b.state == "active"][:3] == ["goal/k7", "goal/k6", "goal/k5"]


def test_pins_use_up_the_budget_and_are_never_demoted():
    pins = [
        Decision(action="pin", origin="user", marks=(digest(name),), value="v", name=name)
        for name in (f"goal/p{n}" for n in range(4))
    ]
    states = [one.state for one in beliefs(seen("goal/learned", 9), *pins)]
    assert states == ["active"] * 4 + ["provisional"]


def test_a_facet_falls_out_of_its_state_when_it_is_said_to():
    evidence = seen("tooling/editor", 3)
    end = beliefs(evidence)[0].score.falls_below(1.5)
    states = [scoring.beliefs(evidence, Decisions(), end + ms)[0].state for ms in (-1000, 1000)]
    assert states == ["active", "provisional"]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(CLASSES), st.sampled_from("ab"), st.sampled_from([*scoring.WEIGHT])
        )
    )
)
def test_no_single_message_makes_a_facet_active_whoever_reads_it(signs):
    observations = [
        Observation(f"{name}/{key}", Sign("v", cue, 1, "test"), "rule", 1, NOW, f"quote {n}")
        for n, (name, key, cue) in enumerate(signs)
    ]
    assert all(one.state != "active" for one in beliefs(observations))
