import pytest

WANG = """
    09:00 林舟: 大概什么时候交房
    09:01 王姐: 开发商说五月底
    15 09:00 王姐: 预算20万左右吧，不含家电
    16 09:00 林舟: 好的
"""
LI = "10:00 李先生: 我的预算最多5万\n10:01 林舟: 够的"
MAYA = """
    12:00 Maya Okafor: No prawns please, I'm allergic to shellfish
    15 12:00 林舟: my cousin is allergic to cats
    16 12:00 Maya Okafor: We moved to Lisbon last spring
"""


@pytest.fixture(autouse=True)
def _chats(kith, files):
    kith.imports.add(*map(files.whatsapp, (WANG, LI, MAYA)), me="林舟")


def quotes(found):
    return [result.historical_quote for result in found.results]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("王姐的预算是多少？", "预算20万左右吧，不含家电"),
        ("李先生的预算是多少？", "我的预算最多5万"),
        ("What is Maya allergic to?", "No prawns please, I'm allergic to shellfish"),
        ("where did they move", "We moved to Lisbon last spring"),
    ],
)
def test_the_answer_comes_first(kith, question, answer):
    assert quotes(kith.recall(question))[0] == answer


def test_an_answer_that_shares_no_word_is_found_through_the_question_before_it(kith):
    assert "开发商说五月底" in quotes(kith.recall("王姐什么时候交房", limit=2))


def test_each_result_has_its_neighbours_in_order(kith):
    found = kith.recall("开发商", limit=1)

    assert [(one.position, one.sender) for one in found.results[0].context] == [
        ("before", "林舟"),
        ("after", "王姐"),
        ("after", "林舟"),
    ]
    assert (found.more, found.retrieval_mode) == (True, "lexical")


def test_a_question_with_only_a_name_gives_what_they_said(kith):
    found = kith.recall("What do I know about 王姐?")

    assert quotes(found) == ["预算20万左右吧，不含家电", "开发商说五月底"]


def test_a_filter_keeps_other_people_out(kith):
    assert {r.conversation for r in kith.recall("预算", person="李先生").results} == {"李先生"}


def test_nothing_relevant_gives_nothing(kith):
    assert kith.recall("what is the submarine for").results == ()


def test_a_question_of_which_little_was_said_is_marked_so(kith):
    found = kith.recall("Did Maya move her submarine to the Antarctic research station?")

    assert (found.relevance, "submarine" in found.unsaid) == ("weak", True)
    assert kith.recall("Where did Maya move?").relevance == "good"
    assert kith.recall("submarine").relevance == "none"


def test_the_reasons_add_up_to_the_score_and_are_printed(kith, run):
    (best,) = kith.recall("What is Maya allergic to?", limit=1, explain=True).results

    assert sum(best.reasons.values()) == pytest.approx(best.score, abs=0.05)
    assert {"words", "speaker"} <= best.reasons.keys()
    assert "speaker +" in run("recall", "What is Maya allergic to?", "--explain").stdout


def test_words_that_only_others_said_do_not_answer_for_the_person_asked_about(kith):
    found = kith.recall("李先生什么时候交房")

    assert (found.results[0].sender, found.relevance) == ("李先生", "weak")
