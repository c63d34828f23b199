import pytest

from tests.sources.support import CASES, SAMPLES


@pytest.fixture(params=CASES, ids=lambda case: case["file"].partition("/")[0])
def case(request):
    return request.param


def test_sample_is_detected_and_gives_exactly_its_texts(kith, case):
    result = kith.imports.add(SAMPLES / case["file"], me=case["owner"])

    texts = [m for m in kith.messages.list() if m.kind == "text"]
    assert result.format == case["format"]
    assert [[m.sender, m.timestamp[:16], m.text] for m in texts] == case["texts"]
    assert not any("--me" in warning for warning in result.warnings)


def test_sample_imported_again_adds_nothing(kith, case):
    first = kith.imports.add(SAMPLES / case["file"], me=case["owner"])
    before = list(kith.messages.list()), kith.people.list(), kith.conversations.list()

    again = kith.imports.add(SAMPLES / case["file"])

    assert (again.added, again.duplicates) == (0, first.added + first.duplicates)
    assert (list(kith.messages.list()), kith.people.list(), kith.conversations.list()) == before


def test_all_samples_in_one_home_stay_apart(kith):
    for case in CASES:
        kith.imports.add(SAMPLES / case["file"], me=case["owner"])

    stored = [
        [m.sender, m.timestamp[:16], m.text] for m in kith.messages.list() if m.kind == "text"
    ]
    assert sorted(stored) == sorted(text for case in CASES for text in case["texts"])
