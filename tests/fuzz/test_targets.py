import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kith.errors import KithError
from kith.sources import registry
from tests.fuzz import seeds
from tests.fuzz.mutations import mutated
from tests.fuzz.targets import TARGETS, outcomes
from tests.sources.support import read

EXAMPLES = {"export": 250, "import": 30, "image": 100, "views": 50, "completion": 50, "message": 3}


@pytest.mark.parametrize("name", TARGETS)
def test_damaged_input_gets_a_result_or_a_refusal_with_a_cause(bench, name):
    target = TARGETS[name]
    sound = list(target.seeds(bench))
    assert any(isinstance(one, bytes) for one in outcomes(bench, target, sound[0]))

    @settings(max_examples=EXAMPLES.get(name, 6))
    @given(st.randoms(use_true_random=True))
    def check(random):
        seed = random.choice(sound)
        for one in outcomes(bench, target, seed._replace(content=mutated(seed.content, random))):
            assert isinstance(one, bytes | KithError) and str(one)

    check()


def test_every_format_has_a_seed(bench):
    formats = set()
    for seed in (*seeds.exports(), *bench.seeds("pack.json")):
        with bench.trying(seed):
            bench.file()
            formats |= read(bench.folder / seed.name.split("/")[0]).formats

    assert formats == set(registry.format_names())
