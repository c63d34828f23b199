import pytest

from kith.types import LiveMessage
from tests.models.mock import Reply


def replies(similar):
    return [one.historical_quote.user_reply for one in similar.results]


def test_an_interaction_is_found_with_no_word_in_common_and_in_another_language(kith, indexed):
    for message in ("dinner?", "饭"):
        found = kith.style.similar(message)

        assert (found.retrieval_mode, replies(found)) == ("semantic", ["gladly"])
        assert (found.eligible_interactions, found.indexed_interactions) == (5, 5)
        assert not found.partial_index


def test_the_score_is_the_cosine_and_far_ones_are_dropped(kith, indexed):
    assert [one.score for one in kith.style.similar("The weather is awful").results] == [
        pytest.approx(1, abs=0.001)
    ]
    assert kith.style.similar("quantum").results == ()


def test_filters_apply_before_the_limit(kith, indexed):
    assert replies(kith.style.similar("We adopted a dog", limit=1)) == ["send pictures"]
    assert replies(kith.style.similar("We adopted a dog", person="Teo", limit=1)) == ["oh no"]


def test_a_run_of_messages_is_one_interaction(kith, server, files):
    chat = "09:00 Bo: my puppy\n09:01 Bo: needs a physician\n09:02 Nora: poor thing"
    kith.imports.add(files.whatsapp(chat), me="Nora")
    kith.semantic.index()

    (found,) = kith.style.similar("dog doctor").results

    assert found.historical_quote.incoming == "my puppy\nneeds a physician"
    assert found.score > 0.85


def test_a_partial_index_does_not_hide_what_came_after_it(kith, indexed):
    kith.messages.add("Maya", "That dog next door barked and howled all through the night again")
    kith.messages.add("Maya", LiveMessage(text="earplugs", is_me=True))

    found = kith.style.similar("dog", limit=2)

    assert (found.eligible_interactions, found.indexed_interactions) == (6, 5)
    assert (found.partial_index, found.retrieval_mode) == (True, "semantic")
    assert replies(found)[1] == "earplugs"


def test_chats_with_no_vector_are_searched_by_words_without_the_model(kith, server, chats):
    kith.semantic.index(limit=8)
    server.requests.clear()

    found = kith.style.similar("hound", person="Teo")

    assert (found.retrieval_mode, replies(found), server.requests) == ("lexical", ["oh no"], [])


def test_a_failing_model_falls_back_to_words_and_says_why(kith, server, indexed):
    server.behave = lambda request: Reply(status=401)

    found = kith.style.writing_context("supper")

    assert (found.retrieval_mode, len(found.examples)) == ("lexical", 1)
    assert "KITH_EMBEDDING_KEY" in found.problem


def test_the_writing_context_has_the_examples_and_their_coverage(kith, indexed):
    found = kith.style.writing_context("dinner?", person="Maya")

    assert (found.retrieval_mode, found.coverage.indexed_interactions) == ("semantic", 3)
    assert found.examples[0].historical_quote.user_reply == "gladly"


def test_an_agent_gets_nothing_of_a_chat_that_was_hidden_after_indexing(kith, indexed, agent):
    kith.people.set_private("Maya")

    found = agent.style.similar("dog")

    assert (replies(found), found.indexed_interactions) == (["oh no"], 2)
    assert agent.stats().embeddings == 2


def test_the_benchmark_retrieves_by_meaning_from_before_its_cutoff_only(kith, server, files):
    asked = ["puppy", *(f"subject{n}" for n in range(7)), "hound", "dog"]
    said = ["woof", *["fine"] * 7, "woof", "not from before"]
    days = enumerate(zip(asked, said, strict=True), 1)
    chat = "\n".join(f"{day} 09:00 Bo: {one}\n09:01 Nora: {other}" for day, (one, other) in days)
    kith.imports.add(files.whatsapp(chat), me="Nora")
    kith.semantic.index()

    scored = kith.style.benchmark(limit=1)

    assert scored.retrieval_modes == ("semantic",)
    assert scored.metrics["embedding_similarity"] == scored.metrics["style_similarity_score"] == 1
