import pytest

from kith import Kith
from kith.errors import ModelError
from kith.recall import first_person, fusion
from tests.models.mock import Reply


def quotes(found):
    return [one.historical_quote for one in found.results]


def test_a_message_is_found_with_no_word_in_common_and_across_languages(kith, indexed):
    for question in ("Any vehicle?", "车"):
        found = kith.recall(question, explain=True)

        assert (found.retrieval_mode, found.relevance) == ("semantic", "good")
        assert quotes(found)[0] == "My car broke down"
        assert found.results[0].reasons["meaning"] > 0
    assert vars(found.coverage) == {
        "eligible_messages": 11,
        "indexed_messages": 11,
        "partial_index": False,
    }


def test_one_sentence_of_a_long_message_is_enough(kith, server, files):
    rest = " ".join(f"Then there was thing{n} and other{n} and more{n}." for n in range(40))
    chat = f"09:00 Bo: {rest} By the way we have a new puppy now.\n2 09:00 Nora: hello"
    kith.imports.add(files.whatsapp(chat), me="Nora")
    kith.semantic.index()

    assert [one.sender for one in kith.recall("狗").results] == ["Bo"]


def test_what_is_near_nothing_finds_nothing(kith, indexed):
    found = kith.recall("quantum chromodynamics")

    assert (found.retrieval_mode, found.relevance, found.results) == ("semantic", "none", ())


@pytest.mark.parametrize(
    ("filters", "best"),
    [
        ({"person": "Teo"}, "Our hound ran off"),
        ({"conversation": "Maya"}, "We adopted a puppy"),
        ({"since": "2025-03-02"}, "Our hound ran off"),
        ({"until": "2025-03-02"}, "We adopted a puppy"),
    ],
)
def test_filters_apply_before_the_nearest_are_chosen(kith, indexed, monkeypatch, filters, best):
    monkeypatch.setattr("kith.recall.meaning._SHORTLIST", 1)

    assert quotes(kith.recall("狗", limit=1, **filters)) == [best]


def test_the_best_match_by_words_stays_first_while_it_has_no_vector(kith, indexed):
    kith.messages.add("Teo", "The dog licence came")

    found = kith.recall("dog licence", limit=1, explain=True)

    assert quotes(found) == ["The dog licence came"]
    assert "not indexed yet" in found.results[0].reasons
    assert (found.coverage.eligible_messages, found.coverage.partial_index) == (12, True)


def test_what_a_model_could_not_read_gets_the_worth_of_its_place():
    assert fusion.for_all({1: 0.5, 2: 3.0, 4: 1.0}, 6) == [3.0, 0.5, 3.0, 0.5, 1.0, 0.5]


def test_a_failing_model_falls_back_to_words_and_says_why(kith, server, indexed):
    server.behave = lambda request: Reply(status=503)

    found = kith.recall("weather")

    assert (found.retrieval_mode, quotes(found)[0]) == ("lexical", "The weather is awful")
    assert "is down or loading" in found.problem
    assert len(server.requests) == 1


def test_a_query_does_not_wait_for_a_writer_to_restock_a_shelf(kith, indexed):
    kith.erase.message(kith.search("hound").results[0].id)

    with kith._home.database.writing():
        assert quotes(kith.recall("狗"))[0] == "We adopted a puppy"


def test_a_private_message_changes_no_score_that_an_agent_gets(tmp_path, files, server):
    def seen_by_an_agent(secret):
        chat = f"09:00 Ida: {secret}\n09:01 Bo: our hound is ill\n09:02 Nora: oh dear"
        with Kith(tmp_path / secret) as kith, Kith(kith.home, for_agent=True) as agent:
            kith.config.set("embedding_url", server.url)
            kith.imports.add(files.whatsapp(chat), me="Nora")
            kith.semantic.index()
            kith.people.set_private("Ida")
            return agent.recall("狗 医", explain=True)

    found = seen_by_an_agent("puppy physician")

    assert quotes(found)[0] == "our hound is ill"
    assert found == seen_by_an_agent("nothing much")
    assert found.coverage.eligible_messages == 2


@pytest.mark.parametrize(
    ("question", "names", "reworded"),
    [
        ("Where did Maya Lin take her dog?", [("maya", "lin")], "Where did I take my dog?"),
        ("What is MAYA’s job?", [("maya",)], "What is my job?"),
        ("When did Bo and Ida meet in Boston?", [("bo",), ("ida",)], "When did we meet in Boston?"),
        ("When did I meet Ida?", [("ida",)], "When did I meet you?"),
        ("王姐的预算是多少", [("王", "姐")], "我的预算是多少"),
        ("Where is her dog?", [], "Where is her dog?"),
    ],
)
def test_a_question_is_embedded_as_its_subject_would_put_it(question, names, reworded):
    assert first_person.reworded(question, names) == reworded


class Judge:
    """A reranker that likes what has the word "deposit"."""

    def __init__(self):
        self.read, self.error = [], None

    def score(self, question, passages):
        if self.error:
            raise self.error
        self.read += passages
        return [10.0 if "deposit" in passage else -10.0 for passage in passages]


@pytest.fixture
def judge(kith, files, monkeypatch):
    chat = """
    1 09:00 Bo: flat rent, flat rent
    2 09:00 Nora: the rent and a deposit, and all the other things that go with them
    3 09:00 Bo: rent 房租很贵
    """
    kith.imports.add(files.whatsapp(chat), me="Nora")
    monkeypatch.setattr("kith.api._meaning.reranker", lambda home, settings: judge)
    return (judge := Judge())


def test_the_reranker_reorders_english_results_and_is_not_shown_chinese_ones(kith, judge):
    found = kith.recall("What is the flat rent?", explain=True)

    assert found.reranked
    assert "deposit" in quotes(found)[0]
    assert found.results[0].score == pytest.approx(sum(found.results[0].reasons.values()), abs=0.05)
    assert "rent 房租很贵" in quotes(found)
    assert len(judge.read) == 2


def test_a_chinese_question_is_not_reranked(kith, judge):
    assert not kith.recall("rent 是多少？").reranked
    assert judge.read == []


def test_a_failing_reranker_leaves_the_order_as_it_was(kith, judge):
    judge.error = ModelError("no weights")

    found = kith.recall("What is the flat rent?")

    assert (found.reranked, found.problem) == (False, "no weights")
    assert quotes(found)[0] == "flat rent, flat rent"
