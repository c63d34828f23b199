import pytest

from kith.sources import registry
from tests.sources.support import CASES, SAMPLES, read

READY = ("01", "02", "03", "04", "05", "06", "07", "08", "31", "32", "33")


@pytest.mark.parametrize(
    "case", [case for case in CASES if case["file"].startswith(READY)], ids=lambda c: c["file"][:22]
)
def test_sample_is_detected_and_gives_exactly_its_texts(case):
    result = read(SAMPLES / case["file"])
    assert result.formats == {case["format"]} <= set(registry.format_names())
    assert result.texts == case["texts"]
