import json

import pytest

from kith.types import LiveMessage
from tests.models.mock import MockEndpoint, Reply

CHAT = """
09:00 Nora: Where are you living now? I pay 900 for mine
09:01 Maya Lin: I moved to Leeds, rent is 1,200 for two rooms
09:02 Maya Lin: call 13800138000 about the rent
"""
OTHER = "15 10:00 Teo: My rent in York is awful\n10:01 Nora: poor you"
CHINESE = "10:00 林舟: 房租多少？\n10:01 张三: 房租两千五，周五交"
QUESTION = "Where does Maya live, and what is the rent?"


class Model(MockEndpoint):
    """Says `statements`: each a text with citations of (words in the message, speaker, quote)."""

    def __init__(self):
        super().__init__(self._answer)
        self.statements, self.meanwhile = [], lambda: None

    @property
    def material(self):
        return self.requests[-1]["messages"][1]["content"]

    def _answer(self, request):
        if reply := self.meanwhile():
            return reply
        lines = list(map(json.loads, self.material.split("\n")))[1:]

        def cited(words, speaker, quote):
            number = next((line["n"] for line in lines if words in line["text"]), 99)
            return {"message": number, "speaker": speaker, "quote": quote}

        return {
            "statements": [
                {"text": text, "citations": [cited(*one) for one in citations]}
                for text, *citations in self.statements
            ]
        }


@pytest.fixture
def chat(kith, files):
    kith.imports.add(files.whatsapp(CHAT), files.whatsapp(OTHER, "other.txt"), me="Nora")


@pytest.fixture
def model(kith, chat, monkeypatch):
    monkeypatch.setattr("kith.models.client.sleep", lambda seconds: None)
    with Model() as running:
        kith.config.set("model_url", running.url)
        kith.config.set("model_name", "reader")
        yield running


LEEDS = ("Leeds", "Maya Lin", "I moved to Leeds")
MINE = ("900", "Nora", "I pay 900")
YORK = ("York", "Teo", "My rent in York")


def test_an_answer_comes_with_the_words_that_it_rests_on(kith, model):
    model.statements = [("Maya lives in Leeds.", LEEDS)]

    answered = kith.ask(QUESTION)

    assert (answered.status, answered.answer) == ("answered", "Maya lives in Leeds.")
    (evidence,) = answered.statements[0].evidence
    assert (evidence.sender, evidence.quote) == ("Maya Lin", "I moved to Leeds")
    assert evidence.quote in kith.messages.get(evidence.message_id).text
    (use,) = kith.jobs.usage()
    assert (use.task, use.calls, use.accepted) == ("ask", 1, 1)


@pytest.mark.parametrize(
    "statement",
    [
        ("Her rent is 1200 for 2 rooms.", LEEDS),
        ("She pays twelve hundred, which is one reason to share.", LEEDS),
        ("On 14 March 2025 at 09:01, Maya said “I moved to Leeds.”", LEEDS),
        ("Maya's move came before 2025-03-14.", LEEDS),
        ("Maya told you that she's in Leeds, and it's two rooms.", LEEDS),
        ('Maya said "moved to Leeds", and you said "I pay 900".', LEEDS, MINE),
        ("她3月14日说房租一共一千二，十分贵。", LEEDS),
        ("Maya is in Leeds and Teo in York.", LEEDS, YORK),
    ],
    ids=lambda statement: statement[0],
)
def test_a_fair_statement_passes_in_any_wording(kith, model, statement):
    model.statements = [statement]

    assert kith.ask(QUESTION).answer == statement[0]


@pytest.mark.parametrize(
    ("reason", "statement"),
    [
        ("no_such_message", ("She lives in Hull.", ("Hull", "Maya Lin", "Hull"))),
        ("no_such_message", ("She lives in Hull.",)),
        ("no_such_message", ("Leeds, then Hull.", LEEDS, ("Hull", "Maya Lin", "Hull"))),
        ("not_verbatim", ("She lives in Leeds.", ("Leeds", "Maya Lin", "I live in Leeds"))),
        ("not_verbatim", ("She lives in Leeds.", ("Leeds", "Maya Lin", " "))),
        ("not_verbatim", ('She said "I love Leeds".', LEEDS)),
        ("not_verbatim", ("She called it 'a dump'.", LEEDS)),
        ("wrong_speaker", ("She pays 900.", ("900", "Maya Lin", "I pay 900"))),
        ("wrong_speaker", ("Maya said that the rent is 900.", MINE)),
        ("wrong_speaker", ("According to Maya, it is 900.", MINE)),
        ("wrong_speaker", ('Maya wrote "I pay 900".', LEEDS, MINE)),
        ("wrong_speaker", ('"I pay 900," said Maya.', LEEDS, MINE)),
        ("wrong_speaker", ("Maya lives in York.", YORK)),
        ("not_in_quote", ("Her rent is 1,300.", LEEDS)),
        ("not_in_quote", ("Her rent is 900.", LEEDS)),
        ("not_in_quote", ("She has three rooms.", LEEDS)),
        ("not_in_quote", ("She has 14 rooms.", LEEDS)),
        ("not_in_quote", ("Her rent is 1200k.", LEEDS)),
        ("not_in_quote", ("She moved on 2025-03-02.", LEEDS)),
        ("not_in_quote", ("她的房租是一千五。", LEEDS)),
        ("malformed", (" ", LEEDS)),
    ],
    ids=lambda one: one if isinstance(one, str) else one[0],
)
def test_what_the_messages_do_not_bear_out_is_dropped_and_counted(kith, model, reason, statement):
    model.statements = [statement, ("Maya lives in Leeds.", LEEDS)]

    answered = kith.ask(QUESTION)

    assert (answered.answer, answered.refused) == ("Maya lives in Leeds.", {reason: 1})


def test_a_numeral_in_a_name_is_no_figure_and_chinese_speech_has_a_speaker(kith, model, files):
    kith.imports.add(files.whatsapp(CHINESE, "zh.txt"), me="林舟")
    rent = ("两千五", "张三", "房租两千五")
    model.statements = [("张三说房租是2500元。", rent), ("林舟说房租两千五。", rent)]

    answered = kith.ask("房租多少？")

    assert (answered.answer, answered.refused) == ("张三说房租是2500元。", {"wrong_speaker": 1})


def test_a_word_is_not_taken_for_someone_of_that_name(kith, model, files):
    chat = "15 09:00 Will: rent is due\n09:01 Nora: I know"
    kith.imports.add(files.whatsapp(chat, "will.txt"))
    model.statements = [("Maya will stay in Leeds.", LEEDS), ("Will stays in Leeds.", LEEDS)]

    assert kith.ask(QUESTION).answer == "Maya will stay in Leeds."


def test_a_forward_is_cited_as_a_forward_and_never_as_their_words(kith, model):
    kith.messages.add("Teo", LiveMessage(text="Rent strike\non Monday", kind="forward"))
    label = "someone unknown, forwarded by Teo"
    model.statements = [
        ("A strike is planned.", ("strike", "Teo", "Rent strike")),
        ("Teo said that there is a strike.", ("strike", label, "Rent strike")),
        ("Teo forwarded news of a strike.", ("strike", label, "strike on Monday")),
    ]

    answered = kith.ask("rent strike?")

    assert answered.refused == {"wrong_speaker": 2}
    assert answered.statements[0].evidence[0].quote == "strike\non Monday"


def test_it_says_so_when_the_chats_do_not_answer(kith, model):
    assert kith.ask("What is Maya's rent deposit?").status == "not_in_chats"
    assert kith.ask("zebra?").status == "not_in_chats"
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    "reply",
    [
        Reply(status=500),
        Reply("Leeds, I think"),
        {"answer": "Leeds"},
        {"statements": ["Leeds", {"text": 3}]},
    ],
)
def test_when_the_model_fails_the_evidence_is_shown(kith, model, reply):
    model.meanwhile = lambda: reply

    answered = kith.ask(QUESTION)

    assert (answered.status, answered.answer, len(answered.warnings)) == ("evidence_only", None, 1)
    assert "Leeds" in answered.results[0].historical_quote


def test_the_model_is_shown_only_the_filters_chats_and_nothing_private_or_unmasked(kith, model):
    kith.ask("rent?", person="Teo")
    assert "Leeds" not in model.material
    kith.people.set_private("Teo")
    kith.config.set("mask", "on")

    answered = kith.ask("rent? 13900139000")

    assert "call [phone]" in model.material
    assert not any(hidden in model.material for hidden in ("York", "Teo", "1380", "1390"))
    assert "private chats were left out" in answered.warnings[0]


def test_of_a_private_person_the_user_gets_the_evidence_and_the_model_nothing(kith, model):
    kith.people.set_private("Teo")

    answered = kith.ask("rent?", person="Teo")

    assert (answered.status, model.requests) == ("evidence_only", [])
    assert "York" in answered.results[0].historical_quote


def test_what_is_erased_while_the_model_reads_is_neither_cited_nor_shown(kith, model):
    def erase():
        assert not kith.erase.message("msg_2").pending

    model.statements, model.meanwhile = [("Maya lives in Leeds.", LEEDS)], erase

    answered = kith.ask(QUESTION)

    assert (answered.status, "erased" in answered.warnings[0]) == ("evidence_only", True)
    assert "Leeds" not in str(answered)


def test_the_material_is_bounded_and_what_found_no_room_is_told(kith, model, files):
    long = "\n".join(f"{day} 09:00 Bo: rent {day} {'and so on ' * 110}" for day in range(1, 29))
    kith.imports.add(files.whatsapp(f"{long}\n09:01 Nora: ok", "long.txt"))

    answered = kith.ask("rent?", person="Bo", limit=28)

    assert len(model.material) < 15_000
    assert "did not fit" in answered.warnings[0]


def test_the_command_prints_the_answer_its_quotes_and_what_was_dropped(model, run):
    model.statements = [("Maya lives in Leeds.", LEEDS), ("It costs 5.", LEEDS)]

    assert run("ask", QUESTION).stdout.splitlines() == [
        "Maya lives in Leeds.",
        "  2025-03-14 09:01  Maya Lin: I moved to Leeds…  [msg_2]",
        "Dropped 1 statement that the messages did not bear out (not in quote).",
    ]


def test_with_no_model_the_command_shows_the_evidence(chat, run):
    shown = run("ask", QUESTION).stdout

    assert shown.startswith("No model is set up.")
    assert "> Maya Lin: I moved to Leeds" in shown
    assert run.json("ask", QUESTION, "--until", "2025-03-01")["status"] == "not_in_chats"
