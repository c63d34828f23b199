"""Each thing that the ranking knows, in a chat where nothing else would decide."""

from datetime import UTC, datetime, timedelta

import pytest

from kith import Kith
from kith.recall import periods
from kith.store import search_index
from kith.text import zones

NOW = datetime(2025, 9, 10, 12, tzinfo=UTC)


@pytest.fixture
def kith(tmp_path):
    with Kith(tmp_path / "home", clock=lambda: NOW) as opened:
        opened.config.set("timezone", "UTC")
        yield opened


@pytest.fixture
def chat(kith, files):
    """Each line is `YYYY-MM-DD Name: text`. Lines of one day are a minute apart."""

    def store(text, name="a"):
        rows = []
        for number, line in enumerate(filter(None, map(str.strip, text.split("\n")))):
            day, (sender, words) = line[:10], line[11:].split(": ", 1)
            rows.append(
                (datetime.fromisoformat(f"{day}T09:00Z") + timedelta(minutes=number), sender, words)
            )
        kith.imports.add(files.jsonl(rows, conversation=name), me="Nora", observer=True)

    return store


def best(kith, question, count=1):
    return [one.historical_quote for one in kith.recall(question, limit=count).results]


@pytest.mark.parametrize(
    ("question", "first", "last"),
    [
        ("in May 2023", "2023-05-01", "2023-05-31"),
        ("on 3 May, 2023", "2023-05-03", "2023-05-03"),
        ("on 21.01.2024", "2024-01-21", "2024-01-21"),
        ("last summer", "2025-06-01", "2025-08-31"),
        ("last winter", "2024-12-01", "2025-02-28"),
        ("the last week of August 2023", "2023-08-25", "2023-08-31"),
        ("in 2022", "2022-01-01", "2022-12-31"),
        ("yesterday", "2025-09-09", "2025-09-09"),
        ("上个月", "2025-08-01", "2025-08-31"),
        ("去年夏天", "2024-06-01", "2024-08-31"),
        ("2023年5月", "2023-05-01", "2023-05-31"),
        ("上周", "2025-09-01", "2025-09-07"),
    ],
)
def test_a_period_is_read_from_a_question(question, first, last):
    now = int(NOW.timestamp() * 1000)
    (period,) = periods.named_in(f"{question.lower()}?", now, UTC, now).periods

    assert (zones.iso(period.since)[:10], zones.iso(period.until - 1)[:10]) == (first, last)


@pytest.mark.parametrize(
    "question",
    ["may i fall?", "31.02.2024", "0000年夏天", "9999年冬天", "last week of 2099", "。", "5月32号"],
)
def test_no_date_however_odd_is_a_fault(kith, chat, question):
    chat("2025-01-01 Bo: hello")

    assert best(kith, question) == []


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What did Bo cook in May 2023?", "I cooked a curry"),
        ("What did Bo cook last month?", "I cooked a stew"),
        ("What did Bo cook in January?", "I cooked a pie"),
        ("What did Bo cook on 2 March 2024?", "I cooked a soup last Saturday"),
        ("Bo上个月做了什么", "I cooked a stew"),
    ],
)
def test_the_time_in_a_question_picks_among_like_messages(kith, chat, question, answer):
    chat("""
        2023-01-05 Bo: I cooked a pie
        2023-05-20 Bo: I cooked a curry
        2024-03-04 Bo: I cooked a flan today
        2024-03-07 Bo: I cooked a soup last Saturday
        2025-08-12 Bo: I cooked a stew
        2025-09-09 Bo: I cooked a cake
    """)

    assert best(kith, question) == [answer]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What did Bo buy?", "I bought a kayak"),
        ("Does Bo have pets?", "Our rabbit chews everything"),
        ("How was the roadtrip?", "That road trip was long"),
        ("装修预算是多少", "裝修預算三十萬"),
        ("誰對花生過敏", "我花生过敏"),
        ("她的家乡在哪", "我老家是绵阳的"),
    ],
)
def test_other_forms_scripts_and_related_words_are_found(kith, chat, question, answer):
    said = [
        *("I bought a kayak", "Our rabbit chews everything", "That road trip was long"),
        *("裝修預算三十萬", "我花生过敏", "我老家是绵阳的"),
    ]
    chat("\n".join(f"2025-01-0{day} Bo: {text}" for day, text in enumerate(said, 1)))

    assert best(kith, question) == [answer]


def test_someone_is_known_by_the_name_that_they_are_greeted_with(kith, chat):
    chat("""
        2025-01-01 Nora: Hey Kiki!
        2025-01-02 Katharina: I am allergic to nuts
        2025-01-03 Nora: I am allergic to cats
        2025-01-04 Nora: thanks Kiki
    """)

    assert best(kith, "What is Kiki allergic to?") == ["I am allergic to nuts"]


@pytest.mark.parametrize(
    ("question", "first", "second"),
    [
        ("住在绵阳的那个人是做什么的", "我表妹住在绵阳", "表妹当老师"),
        ("How is the new flat?", "The new flat is in Elmwood", "So quiet here in Elmwood"),
    ],
)
def test_a_name_in_the_first_result_leads_to_the_second(kith, chat, question, first, second):
    chat(f"2025-01-01 Bo: {first}\n2025-01-05 Bo: nothing much\n2025-01-09 Bo: {second}")

    assert best(kith, question, 2) == [first, second]


def test_each_of_two_questions_gets_its_answer_and_an_aside_counts_for_little(kith, chat):
    said = ["天气真好适合散步", "散步真舒服天气也好", "合同周五签", "瓷砖订的灰色"]
    chat("\n".join(f"2025-01-0{day} Bo: {text}" for day, text in enumerate(said, 1)))

    assert set(best(kith, "今天天气真好，想去散步。合同哪天签？另外瓷砖呢？", 2)) == set(said[2:])


def test_a_repeated_message_does_not_crowd_out_another_answer(kith, chat):
    lines = [f"2025-01-0{day} Bo: I play tennis" for day in range(2, 8)]
    chat("\n".join(["2025-01-01 Bo: I play the odd game of chess as well", *lines]))

    assert len(set(best(kith, "What does Bo play?", 2))) == 2


def test_a_private_message_moves_no_result_of_an_agents(kith, chat):
    chat("2025-01-01 Ann: who has the submarine keys?\n2025-01-01 Bo: me\n2025-01-01 Cy: hi")
    assert "me" in best(kith, "submarine keys", 3)
    kith.people.set_private("Ann")

    with Kith(kith.home, for_agent=True) as agent:
        assert best(agent, "submarine keys", 3) == []


@pytest.fixture
def busy(kith, files, monkeypatch):
    """Two words are in half of the messages each, and together only in the oldest."""
    monkeypatch.setattr("kith.recall.best._SMALL_ARCHIVE", 0)
    said = [
        "invoice ferry",
        "zeppelin",
        *(f"{word} {n}" for n in range(1500) for word in ("invoice", "ferry")),
    ]
    start = datetime(2024, 1, 1, tzinfo=UTC)
    rows = [
        (start + timedelta(hours=4 * number, minutes=minute), sender, text)
        for number, text in enumerate(said)
        for minute, sender in enumerate(("Bo", "Nora"))
    ]
    kith.imports.add(files.jsonl(rows), me="Nora")


def test_common_words_are_not_read_to_their_end_and_are_still_found_together(
    kith, busy, monkeypatch
):
    listed, newest = [], search_index.newest
    monkeypatch.setattr(search_index, "newest", lambda *a: listed.append(newest(*a)) or listed[-1])

    assert best(kith, "the invoice for the ferry") == ["invoice ferry"]
    assert (
        kith.style.search("invoice ferry").results[0].historical_quote.user_message
        == "invoice ferry"
    )
    assert kith.style.similar("ferry zeppelin").results[0].historical_quote.incoming == "zeppelin"
    assert max(map(len, listed)) < 1000


def test_a_time_reaches_messages_beyond_the_newest_of_a_common_word(kith, busy):
    (found,) = kith.recall("invoice in February 2024", limit=1).results

    assert (found.timestamp[:7], "invoice" in found.historical_quote) == ("2024-02", True)
