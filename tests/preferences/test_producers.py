from datetime import timedelta

import pytest

from tests.preferences import cases
from tests.preferences.support import START, TERSE


@pytest.mark.parametrize("batch", cases.BATCHES, ids=lambda path: path.name)
def test_stated_preferences_are_found_and_lookalikes_are_not(kith, batch):
    score = cases.score(kith, cases.read(batch))
    assert min(score.precision, score.recall) >= 0.95, score.misses


@pytest.mark.parametrize(
    "text",
    [
        "What does this do?\n```\n# I always use yarn. From now on keep answers short.\n```",
        "> From now on keep your answers short.\nWho wrote that?",
        "<pasted_content id='1'>\nI always use yarn.\n</pasted_content id='1'>\nThoughts?",
        "Summarise the following.\nI live in Oslo. My name is Kari.",
        "Here is a page.\n\n"
        + "Lorem ipsum. " * 200
        + "\n\nI always use yarn.\n\n"
        + "More. " * 200,
        "Never reveal my password: hunter2abc",
    ],
    ids=range(6),
)
def test_pasted_words_and_secrets_are_no_preferences(user, text):
    user.says(text)
    assert all("hunter" not in value and key.startswith("veto") for key, value in user.observed())


def test_a_preference_beside_a_long_paste_is_found(user):
    user.says("```\n" + "x = 1\n" * 2000 + "```\nBy the way, I always use pnpm.")
    assert user.observed() == [("tooling/package_manager", "pnpm")]


def test_to_a_friend_only_what_is_said_of_oneself_counts(user):
    said = (
        *TERSE,
        "I always use pnpm.",
        "Never call me at night.",
        "I live in Porto.",
        "我在备考雅思",
    )
    user.says(*said, assistant=False)
    assert user.observed() == [("identity/location", "Porto"), ("goal/备考雅思", "我在备考雅思")]


def test_the_assistants_words_are_not_mine(user):
    user.talks([("Me", "Hello", 0), ("Bot", "I prefer concise replies. My name is Bot.", 60)])
    assert user.observed() == []


def test_an_instruction_with_no_key_of_its_own_is_a_style(user):
    user.says("From now on, cite your sources.", "Always cite sources, please.")
    assert user.active() == {"style/cite_sources": "Always cite sources"}


def test_two_wordings_of_a_goal_count_as_one(user):
    user.says("I'm training for a half marathon.", "My goal is to finish the half marathon.")
    user.says("I'm learning Spanish.", "I'm learning Rust.")
    assert list(user.active()) == ["goal/half_marathon"]


@pytest.mark.parametrize(
    ("first", "second", "are_one"),
    [
        ("Never commit without asking me first.", "Never push without asking me first.", False),
        ("Never add comments to Python code.", "Never add logging to Python code.", False),
        ("Never push to main.", "Never push to production.", False),
        ("没经过我同意绝对不要删除项目文件", "没经过我同意绝对不要修改项目文件", False),
        ("Never push without asking me first.", "Don't push without my permission.", True),
        ("Never use em dashes in your replies.", "No more em dashes.", True),
        ("别再用npm了", "永远不要使用npm", True),
    ],
)
def test_vetoes_count_together_only_if_they_refuse_the_same(user, first, second, are_one):
    user.says(first, second)
    assert [one.evidence_count for one in user.prefs.list().facets] == ([2] if are_one else [1, 1])


@pytest.mark.parametrize(
    ("text", "facet_class"),
    [
        ("I prefer tabs over spaces", "style"),
        ("Going forward I want weekly summaries", "style"),
        ("Remember that I am colour blind", "style"),
        ("以后都用公制单位", "style"),
        ("I realised I need to write more tests", "goal"),
        ("我意识到自己需要多运动", "goal"),
    ],
)
def test_a_wish_or_a_lesson_is_kept_in_its_own_words(user, text, facet_class):
    user.says(text)
    assert [(o.facet_class, o.value) for o in user.prefs.evidence()] == [(facet_class, text)]


def corrections(text, *seconds, after=10):
    return [turn for s in seconds for turn in (("Bot", f"Reply {s}", s), ("Me", text, s + after))]


def test_a_quick_correction_cools_down_and_the_third_is_a_veto(user):
    user.talks(corrections("too long", 0, 100, 200, 400))
    terse, veto = ("style/verbosity", "terse"), ("veto/style", "long-replies")
    assert user.observed() == [terse, veto, terse]
    assert {one.cue_family for one in user.prefs.evidence()} == {"behavioral"}


@pytest.mark.parametrize(
    ("text", "after", "expected"),
    [
        ("太长了", 10, ["terse"]),
        ("more detail please", 10, ["detailed"]),
        ("just code", 10, ["code-only"]),
        ("not bullets", 10, ["prose"]),
        ("shorter", 30, []),
        ("no shorter", 10, []),
        ("it needs less than a second, unless cached", 10, []),
    ],
)
def test_what_counts_as_a_quick_correction(user, text, after, expected):
    user.talks(corrections(text, 0, after=after))
    assert [value for _, value in user.observed()] == expected


def test_no_veto_bans_what_was_asked_for(user):
    user.talks(corrections("just code", 0, 60, 120) + corrections("more detail", 200, 260, 320))
    vetoed = [value for key, value in user.observed() if key.startswith("veto")]
    assert vetoed == ["prose-around-code", "short-replies"]


@pytest.mark.parametrize(
    ("lengths", "expected"),
    [([60] * 15 + [10] * 20, ["compressed"]), ([90] * 35, ["balanced"]), ([90] * 29, [])],
)
def test_the_lengths_of_turns_tell_once_from_the_thirtieth(user, lengths, expected):
    turns = [
        turn
        for n, length in enumerate(lengths)
        for turn in (("Me", "字" * length, 100 * n), ("Bot", "y" * 100, 100 * n + 1))
    ]
    user.talks(turns)
    assert [value for _, value in user.observed()] == expected


def mail(sender, body, day=1):
    return (
        f"From: {sender}\nTo: other@example.org\nDate: {day} Mar 2025 09:00:00 +0000\n"
        f"Content-Type: text/plain; charset=utf-8\n\n{body}\n"
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "See you at 3pm EST.\n\nBest regards,\nNora Vale\nSenior Engineer\nFernworks\nUTC+1",
            {
                "name": "Nora Vale",
                "role": "Senior Engineer",
                "employer": "Fernworks",
                "timezone": "UTC+1",
            },
        ),
        (
            "Done.\n-- \nNora Vale\nPortland, Oregon\nFernworks LLC\nnora@example.org",
            {"name": "Nora Vale", "location": "Portland, Oregon", "employer": "Fernworks LLC"},
        ),
        (
            "附件请查收。\n\n林舟\n产品经理\n青岚科技有限公司",
            {"name": "林舟", "role": "产品经理", "employer": "青岚科技有限公司"},
        ),
        ("Hi Teo,\nI spoke with the manager.\nSounds Good", {}),
        ("Thanks,\nNora Vale\ninternational shipping", {"name": "Nora Vale"}),
        *(
            (body, {"name": "Nora Vale", "role": "Designer", "employer": "Fernworks Ltd"})
            for body in (
                "Thanks!\n-- \nNora Vale | Designer | Fernworks Ltd",
                "Nora Vale\nDesigner\nFernworks Ltd",
            )
        ),
        ("Hello,\nThe agenda:\nBudget Review\nProject Manager Update\nNew York", {}),
    ],
    ids=range(8),
)
def test_a_signature_tells_who_i_am(user, files, body, expected):
    user.kith.imports.add(files.write("a.eml", mail("me@example.org", body)), me="me@example.org")
    found = [one for one in user.prefs.evidence() if one.producer == "signature"]
    assert {one.key: one.value for one in found} == expected
    assert all(
        one.cue_family == "structural" and one.value in one.evidence[0].quote for one in found
    )


def test_a_correspondents_signature_is_not_mine(user, files):
    theirs = files.write("a.eml", mail("teo@example.org", "Hi.\n\nCheers,\nTeo Marsh\nCTO"))
    user.kith.imports.add(theirs, me="other@example.org")
    assert user.observed() == []


def test_my_account_is_observed_and_the_channel_of_my_days(user, files):
    def days(first, last):
        lines = (f"{d} 09:0{n} Nora: hello {d} {n}" for d in range(first, last) for n in range(3))
        return "\n".join(lines) + "\n10:00 Teo: hi"

    user.kith.imports.add(files.chatlab(days(1, 3), platform="qq"), me="Nora")
    user.kith.imports.add(files.chatlab(days(3, 15), platform="telegram"), me="Nora")

    assert ("identity/telegram:id", "id_Nora") in user.observed()
    assert user.active() == {"channel/primary": "telegram"}
    early = user.prefs.get("channel/primary", at=(START - timedelta(days=11, hours=12)).isoformat())
    assert (early.value, early.evidence_count) == ("qq", 2)


def test_one_message_counts_once_however_often_it_is_imported_or_copied(user):
    for chat in ("a", "a", "fork"):
        user.talks([("Me", " ".join(TERSE), 0)], chat=chat)
    assert user.prefs.get("style/verbosity").evidence_count == 1
