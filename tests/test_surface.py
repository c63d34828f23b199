import pytest

from tests import surface


@pytest.fixture(scope="module")
def today():
    return set(surface.facts())


@pytest.fixture(scope="module")
def recorded():
    return set(surface.RECORD.read_text(encoding="utf-8").splitlines())


def test_nothing_that_programs_rely_on_has_gone_or_changed(today, recorded):
    assert sorted(recorded - today) == [], "a program written for an earlier release would break"


def test_nothing_becomes_public_by_accident(today, recorded):
    assert sorted(today - recorded) == [], "if these are meant, run: python -m tests.surface"
