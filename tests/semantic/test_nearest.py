import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kith.recall import passages, quantising
from kith.store.rows import Row


def row(text, kind="text"):
    return Row(1, 1, 1, 0, 0, None, "unknown", None, kind, text, None, None, 0, None, False, False)


@given(st.integers(0, 2**32), st.integers(32, 1536))
def test_a_byte_a_dimension_keeps_cosines_within_a_hundredth(seed, dimensions):
    exact = quantising.unit(np.random.default_rng(seed).normal(size=(8, dimensions)))

    rough = quantising.unpacked([quantising.packed(exact)], dimensions)

    assert np.abs(rough @ exact.T - exact @ exact.T).max() < 0.01


def test_a_message_is_embedded_whole_and_by_its_sentences():
    text = "Hi! We finally moved to the coast last week. 孩子下个月就要上小学一年级了。Bye."

    assert passages.of(row(text), text) == [
        text,
        "Hi! We finally moved to the coast last week.",
        "孩子下个月就要上小学一年级了。 Bye.",
    ]
    assert passages.of(row("ok"), "ok") == ["ok"]
    assert passages.of(row("photo", "media"), "photo") == []


@given(
    st.lists(st.sampled_from(["a", "字", "。", ". ", "\n", " ", "👍", "é"])), st.integers(1, 3000)
)
def test_any_text_gives_few_and_short_passages(pieces, times):
    text = "".join(pieces) * times

    found = passages.of(row(text), text)

    assert len(found) <= 18
    assert all(part.strip() and len(part) <= 1_600 for part in found)
    assert bool(found) == bool(text.strip())


@pytest.fixture
def crowd(kith, server, files, monkeypatch):
    """More messages than the shortlist holds, on two shelves, with the puppies far apart."""
    monkeypatch.setattr("kith.recall.meaning._SHORTLIST", 20)
    kith.imports.add(files.whatsapp("09:00 Bo: puppy\n09:01 Nora: first"), me="Nora")
    photos = [
        {"sender": "Nora", "text": " ", "timestamp": 1_741_000_000 + n, "conversation_id": "photos"}
        for n in range(4_100)
    ]
    kith.imports.add(files.records(photos), me="Nora")
    chat = [
        f"{n // 60:02}:{n % 60:02} Cy: hound w{n}\n{n // 60:02}:{n % 60:02}:30 Nora: r{n}"
        for n in range(200)
    ]
    kith.imports.add(files.jsonl("\n".join([*chat, "20 09:00 Cy: vehicle\n09:01 Nora: last"])))
    kith.semantic.index()


def test_the_scan_of_signs_finds_the_nearest_and_filters_before_it_cuts(kith, crowd):
    def best(message, **filters):
        return kith.style.similar(message, **filters).results[0].historical_quote.user_reply

    assert (best("car"), best("dog"), best("dog", person="Cy")[0]) == ("last", "first", "r")
    assert best("hound w77", person="Bo") == "first"
