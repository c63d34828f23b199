import random
from dataclasses import replace
from itertools import permutations

import pytest

from kith.groups.threads import Line, untangle
from tests.groups.threads_cases import CASES, one_to_one, read_chat


def threads_of(script):
    lines, names, _ = read_chat(script)
    return untangle(lines, names)


def assert_as_labelled(script):
    lines, names, labels = read_chat(script)
    numbers = list(dict.fromkeys(labels))
    assert untangle(lines, names).thread_of == [numbers.index(label) for label in labels]


def addressed_by(text, name):
    lines = [Line(1, "something"), Line(2, text)]
    return untangle(lines, {1: [name], 2: ["Zed"]}).addressed[1]


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.stem)
def test_three_quarters_of_a_labelled_chat_fall_in_the_right_thread(case):
    lines, names, labels = read_chat(case.read_text(encoding="utf-8"))
    assert one_to_one(labels, untangle(lines, names).thread_of) >= 0.75 * len(lines)


def test_the_score_is_that_of_the_best_pairing():
    chance = random.Random(1)
    for _ in range(100):
        labels, found = ([chance.randrange(4) for _ in range(16)] for _ in range(2))
        assert one_to_one(labels, found) == max(
            sum(pairing[label] == thread for label, thread in zip(labels, found, strict=True))
            for pairing in permutations(range(4))
        )


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("mossy_oak: try it", "mossy_oak"),
        ("MOSSYOAK try it", "mossy_oak"),
        ("mosy_oak, try it", "mossy_oak"),
        ("quillfaether: try it", "Quillfeather"),
        ("quill: try it", "Quillfeather"),
        ("feather: try it", "QuillFeather"),
        ("[kit]: try it", "[kit]"),
        ("thanks dan", "dan42"),
        ("hey Priya how was it", "Priya Shah"),
        ("could @Priya Shah have a look", "Priya Shah"),
        ("Will, are you coming", "Will Ortiz"),
        ("José: hola", "José Núñez"),
        ("这个问 @大熊🐻\u2005就行", "大熊🐻"),
        ("@🌙\u2005在吗", "🌙"),
        ("@张伟看一下", "张伟"),
        ("张哥这个怎么弄", "张伟"),
        ("張總早", "张伟"),
        ("谢谢老张[抱拳]", "产品-张伟"),
        ("建国你来一下", "周建国"),
        ("乐乐妈，外套找到了", "乐乐妈妈"),
        ("Kevin你来吗", "Kevin"),
    ],
)
def test_a_name_addresses_its_bearer_however_it_is_written(text, name):
    assert addressed_by(text, name) == (1,)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("will do", "Will Ortiz"),
        ("mark it as done", "Mark"),
        ("alt+f4 closes it", "altice"),
        ("write to sales@priya.example", "Priya"),
        ("see https://example.com/priya", "Priya"),
        ("I saw Priya at the station", "Priya"),
        ("that one is Priya's", "Priya"),
        ("@Annabelle hello", "Ann"),
        ("昨天看到张伟在加班", "张伟"),
        ("昨天看到Kevin在加班", "Kevin"),
        ("李哥在吗", "张伟"),
        ("Zed: note to self", "Ann"),
    ],
)
def test_a_word_an_address_or_talk_about_someone_addresses_nobody(text, name):
    assert addressed_by(text, name) == ()


def test_a_shared_surname_means_the_one_who_spoke_last():
    names = dict(enumerate([["张伟"], ["张磊"], ["张强"], ["张军"], ["张勇"], ["张涛"], ["何静"]]))
    lines = [Line(1, "在"), Line(0, "到了"), Line(6, "张哥快来")]
    assert untangle(lines, names).addressed[2] == (0,)


def test_a_mention_marked_by_the_source_needs_no_name():
    lines = [Line(1, "Anyone got a drill?"), Line(2, "Anyone for lunch?")]
    threads = untangle([*lines, Line(3, "in my shed", mentions=(1,))], {})
    assert (threads.parent, threads.addressed[2]) == ([None, None, 0], (1,))
    assert not any(threads.is_certain)


def test_a_reply_link_outweighs_every_other_sign():
    lines = [Line(1, "Anyone got a drill?"), Line(2, "Anyone for lunch?")]
    threads = untangle([*lines, Line(3, "Bo: lunch, yes", reply_to=0)], {2: ["Bo"]})
    assert threads.groups() == [[0, 2], [1]]
    assert threads.is_certain == [False, False, True]


@pytest.mark.parametrize("link", [-1, 1, 7])
def test_a_link_to_no_earlier_line_is_no_link(link):
    threads = untangle([Line(1, "ok"), Line(2, "Anyone for lunch?", reply_to=link)], {})
    assert (threads.parent[1], threads.is_certain[1]) == (None, False)


@pytest.mark.parametrize(
    "quote", ["有人知道南门几点关吗", "有人知道南门几...", "有人知道南门 几点…"]
)
def test_a_quote_finds_its_line_even_when_cut_short(quote):
    threads = threads_of(f"""
        a 09:00 何静|有人知道南门几点关吗
        b 15:00 林涛|大家晚上吃什么
        a 15:01 大熊|「{quote}」十点
    """)
    assert (threads.parent[2], threads.is_certain[2]) == (0, True)


@pytest.mark.parametrize("text", ["好的", "[图片]"])
def test_a_quote_that_fits_several_lines_is_not_certain(text):
    threads = threads_of(f"""
        a 09:00 何静|{text}
        b 15:00 林涛|{text}
        b 20:00 大熊|「{text}」这是什么
    """)
    assert (threads.parent[2], threads.is_certain[2]) == (1, False)


def test_fragments_and_stickers_stay_with_their_burst():
    assert_as_labelled("""
        a 10:00 何静|大家周末去哪玩
        a 10:00 大熊|在家躺着
        b 10:01 林涛|请问打印机怎么连
        b 10:01 林涛|[图片]
        b 10:01 林涛|一直这样
        b 10:02 林涛|[动画表情]
    """)


def test_each_agreement_answers_the_proposal_and_not_the_agreement_before_it():
    threads = threads_of("""
        a 10:00 何静|建议把周会改到周四
        a 10:01 大熊|+1
        a 10:01 林涛|+1
        a 10:02 张伟|[动画表情]
    """)
    assert threads.parent == [None, 0, 0, 0]


def test_a_sign_up_list_is_one_thread_until_it_starts_again():
    assert_as_labelled(r"""
        a 08:00 何静|#接龙\n羽毛球\n1. 何静
        b 12:00 林涛|有人带伞了吗
        a 12:01 大熊|#接龙\n羽毛球\n1. 何静\n2. 大熊
        a 19:00 林涛|#接龙\n羽毛球\n1. 何静\n2. 大熊\n3. 林涛
        c 99:00 何静|#接龙\n羽毛球\n1. 何静
        c 99:30 张伟|#接龙\n羽毛球\n1. 何静\n2. 张伟
    """)


def test_a_question_waits_for_its_answer_but_a_long_silence_ends_a_thread():
    assert_as_labelled("""
        a 08:00 何静|谁有三脚架
        a 09:30 大熊|我有
        b 20:00 大熊|今晚月亮特别圆
    """)


def test_a_subject_is_taken_up_again_by_its_words():
    assert_as_labelled("""
        a 08:00 Ann|The boiler thermostat is broken
        b 12:00 Bo|Anyone for lunch?
        b 12:01 Cy|yes
        a 12:02 Di|new thermostat for the boiler comes tomorrow
    """)


def test_later_thanks_show_whom_a_line_was_for():
    assert_as_labelled("""
        a 10:00 Ann|Anyone know a plumber?
        b 10:00 Bo|Anyone know a dentist?
        a 10:01 Cyrus|try Hill Street
        a 10:01 Ann|thanks Cyrus
    """)


def test_a_greeting_does_not_gather_what_its_speaker_says_later():
    assert_as_labelled("""
        a 08:00 Ann|Morning all
        a 08:01 Bo|morning
        b 08:03 Cyrus|is the hall booked for the repair cafe?
        b 08:04 Bo|yes
        b 08:05 Ann|great
    """)


def test_a_term_that_is_in_no_dictionary_holds_a_thread_together():
    assert_as_labelled("""
        a 10:00 阿凯|请问尾钩歪了能自己掰吗
        b 10:01 青柠|有没有人一起订队服
        b 10:02 老周|队服算我一件
        a 10:03 大鹏|尾钩得用专门的工具
    """)


def test_a_bot_answers_the_line_before_it():
    said = "Tomorrow will be cloudy, with a high of twelve degrees and a light wind from the west"
    assert untangle([Line(1, "/weather"), Line(2, said, kind="bot")], {}).parent == [None, 0]


def test_no_lines_make_no_threads():
    assert untangle([], {}).groups() == []


@pytest.mark.parametrize("seed", range(20))
def test_any_lines_make_trees_in_which_notices_are_alone(seed):
    chance = random.Random(seed)
    pool, names, _ = read_chat(chance.choice(CASES).read_text(encoding="utf-8"))
    texts = [line.text for line in pool] + ["", " ", "@", "1.\n2.", "@" * 999, "\ud83d"]
    lines = [
        replace(
            chance.choice(pool),
            text=chance.choice(texts),
            at=chance.choice([None, chance.randrange(-(10**7), 10**7)]),
            kind=chance.choice(["text", "text", "media", "notice", "forward", "bot"]),
            reply_to=chance.choice([None, None, chance.randrange(-5, 90)]),
            mentions=chance.choice([(), (), (chance.randrange(12),)]),
            quoted=chance.choice(["", "", chance.choice(texts)]),
        )
        for _ in range(80)
    ]
    names |= {10: ["", "@", "…"], 11: []}
    threads = untangle(lines, names)
    assert threads == untangle(lines, names)
    for number, (first, *rest) in enumerate(threads.groups()):
        assert (threads.thread_of[first], threads.parent[first]) == (number, None)
        for index in rest:
            assert threads.parent[index] < index
            assert threads.thread_of[threads.parent[index]] == number
            assert "notice" not in (lines[index].kind, lines[first].kind)
