import json
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from kith import Kith
from kith.errors import AmbiguousNameError, InvalidArgumentError, KithError, NotFoundError
from kith.style import corpus, measures

CASUAL = ["yep on my way", "lol ok", "nah im good", "ya see u there", "omw lol", "sure thing"]
THEIRS = ["Are you coming to the pier?", "Shall we get dinner?", "Certainly, I will be there."]
FORMAL = ["Thank you for the update.", "I will send the report today.", "Please see the invoice."]


def talk(files, other, pairs, start=1, conversation=None):
    """Each pair is their message and my answer, a day apart."""
    rows = []
    for day, (incoming, reply) in enumerate(pairs):
        moment = datetime(2025, 1, 1, tzinfo=UTC) + timedelta(days=start + day)
        rows += [(moment, other, incoming), (moment + timedelta(seconds=30), "Me", reply)]
    return files.jsonl(rows, conversation or other)


def profile_of(kith, files, *texts):
    kith.imports.add(talk(files, "Alex", [("hm", text) for text in texts]), me="Me")
    return kith.style.profile().profile


def counts(items):
    return {one.text: one.count for one in items}


@pytest.fixture
def voice(kith, files):
    alex = talk(files, "Alex", [(THEIRS[n % 3], CASUAL[n % 6]) for n in range(48)])
    boss = talk(files, "Boss", [(THEIRS[n % 3], FORMAL[n % 3]) for n in range(21)], start=60)
    kith.imports.add(alex, boss, me="Me")
    return kith.style


def test_chinese_is_measured_in_words_marks_particles_and_codes(kith, files):
    texts = [
        "王姐您好，明天一起吃饭吧～",
        "明天下雨呀[捂脸][捂脸]",
        "好的。先这样，晚安！",
        "你好像不开心？哈哈",
    ]
    profile = profile_of(kith, files, *texts)

    assert counts(profile.common_words)["明天"] == 2
    assert "捂脸" not in counts(profile.common_words)
    marks = profile.punctuation_per_message
    assert [marks[mark] for mark in "，。？！～"] == [0.5, 0.25, 0.25, 0.25, 0.25]
    assert counts(profile.sentence_final_particles) == {"吧": 1, "呀": 1}
    assert counts(profile.emoji_codes) == {"[捂脸]": 2}
    assert (counts(profile.greetings), counts(profile.signoffs)) == ({"您好": 1}, {"晚安": 1})
    assert (profile.greeting_fraction, profile.signoff_fraction) == (0.25, 0.25)


def test_emoji_are_whole_graphemes(kith, files):
    profile = profile_of(kith, files, "👨‍👩‍👧👍🏽", "🇨🇳 1️⃣", "❤️ ©2025", "plain 1")

    assert set(counts(profile.common_emoji)) == {"👨‍👩‍👧", "👍🏽", "🇨🇳", "1️⃣", "❤️"}
    assert (profile.emoji_per_message, profile.emoji.messages_fraction) == (1.25, 0.75)


def test_code_switching_is_measured_for_any_two_scripts(kith, files):
    texts = [
        "这个deadline太紧",
        "давай zoom",
        "مرحبا 你好",
        "東京で会う",
        "看 https://example.org/a",
    ]
    switching = profile_of(kith, files, *texts).code_switching

    assert counts(switching.pairs) == {"Han+Latin": 1, "Cyrillic+Latin": 1, "Arabic+Han": 1}
    assert switching.messages_fraction == 0.6


def test_what_an_app_wrote_is_not_my_writing(kith, files):
    profile = profile_of(kith, files, "Liked a message", "This message was deleted.", "real words")

    assert (profile.message_count, kith.stats().interactions) == (1, 1)
    assert kith.style.search("deleted liked").results == ()


def test_similar_finds_chinese_and_leaves_out_stop_words_and_repeats(kith, files):
    pairs = [("明天晚上一起吃饭吗？", "好呀")] * 3
    pairs += [("你到了吗", "到了"), ("what is the plan", "no idea"), ("how are you?", "fine")]
    kith.imports.add(talk(files, "Alex", pairs), me="Me")

    def incoming(message):
        return [one.historical_quote.incoming for one in kith.style.similar(message).results]

    assert incoming("明天一起吃饭吗") == ["明天晚上一起吃饭吗？"]
    assert incoming("what is the weather") == incoming("is the") == incoming("是吗") == []
    assert incoming("How are you") == ["how are you?"]


def test_what_sets_me_apart_comes_with_counts_and_a_slip_is_no_habit(kith, files):
    pairs = [(THEIRS[n % 3], CASUAL[n % 6]) for n in range(36)] + [("hm", "teh teh teh teh Alex")]
    kith.imports.add(talk(files, "Alex", pairs), me="Me")

    apart = kith.style.profile().profile.distinctive

    assert asdict(apart.words[0]) == {
        "text": "lol",
        "count": 12,
        "of": 37,
        "other_count": 0,
        "other_of": 37,
    }
    assert "teh" not in counts(apart.words)
    assert counts(apart.habits)["start with a capital"] == 0


def test_the_writing_context_says_how_i_differ_with_this_person_and_only_once(voice):
    found = voice.writing_context("Shall we get dinner?", person="Boss")

    differences = found.relationship_style.differences
    assert counts(differences.habits)["end with a full stop"] == 21
    assert {one.person for one in found.examples} == {"Boss"}
    shown = json.dumps(asdict(found))
    assert shown.count("mean_characters") == 1
    assert len(shown) < 7000


def test_nobody_elses_examples_stand_in(voice):
    found = voice.writing_context("Shall we get dinner?", person="Stranger")

    assert (found.examples, found.style_profile.message_count) == ((), 0)
    with pytest.raises(NotFoundError):
        voice.check("hi", person="Stranger")


def test_two_people_of_one_name_on_one_platform_are_not_pooled(kith, files):
    for number in (1, 2):
        kith.imports.add(talk(files, "Alex", [("a", "b")], number * 9, f"c{number}"), me="Me")
    kith.people.split("Alex")

    with pytest.raises(AmbiguousNameError):
        kith.style.person("Alex")


def test_a_draft_is_scored_and_told_what_to_change(voice):
    stiff = "Certainly, I will be there; thank you very much for the kind invitation to dinner."
    own, foreign, empty = voice.check(["ya lol omw", stiff, ""], person="Alex")

    assert own.score > 0.5 > foreign.score > empty.score
    assert any(
        "times your usual length to Alex (15 words against 2.5)" in r for r in foreign.reasons
    )
    assert any("0% of your messages to Alex end with a full stop" in r for r in foreign.reasons)
    assert (
        voice.check(FORMAL[0], person="Boss")[0].score
        > voice.check(FORMAL[0], person="Alex")[0].score
    )


def test_a_chinese_draft_is_told_about_its_full_stop(kith, files):
    profile_of(kith, files, *["好呀", "在路上了", "哈哈行", "等我一下哈"] * 5)

    own, stiff = kith.style.check(["行呀等我", "好的，我已经收到您的消息。"])

    assert own.score > stiff.score
    assert "0% of your messages end with 。 (0 of 20); this one does" in stiff.reasons


def test_profiles_and_their_files_follow_every_change(kith, files, voice):
    def in_the_file():
        profiles = json.loads((kith.home / "persona-profile.json").read_bytes())["profiles"]
        return {scope: profile["message_count"] for scope, profile in profiles.items()}

    assert voice.analyze().profiles == 3
    kith.imports.add(talk(files, "Alex", [("new", "zyxqvark")], start=-400))
    kith.conversations.set_context("Boss", "business")
    assert voice.person("Alex").profile.message_count == 49
    assert in_the_file() == {
        "global": 70,
        "context:business": 21,
        "person:alex": 49,
        "person:boss": 21,
    }

    kith.erase.person("Alex")

    assert in_the_file() == {"global": 21, "context:business": 21, "person:boss": 21}
    assert not any(b"zyxqvark" in path.read_bytes() for path in kith.home.iterdir())
    kith.people.set_me("Boss")
    assert "shall" in counts(voice.profile().profile.common_words)


def test_what_was_saved_gives_the_same_profile_as_reading_afresh(kith, files, voice, tmp_path):
    voice.profile()
    late = talk(files, "Alex", [("one more", "ok ok")], start=20)
    kith.imports.add(late)
    kith.exports.write(tmp_path / "all.jsonl")

    with Kith(kith.home) as reopened, Kith(tmp_path / "fresh") as fresh:
        fresh.imports.add(tmp_path / "all.jsonl")
        assert reopened.style.summary().profile == fresh.style.summary().profile
        assert reopened.stats().interactions == fresh.stats().interactions


def test_a_large_home_keeps_its_figures_and_its_commonest_words(kith, voice, tmp_path, monkeypatch):
    exact = voice.profile().profile
    kith.exports.write(tmp_path / "all.jsonl")
    monkeypatch.setattr(corpus, "SMALL_HOME", 0)
    monkeypatch.setattr(corpus, "_MOST_WORDS", 5)

    with Kith(tmp_path / "large") as large:
        large.imports.add(tmp_path / "all.jsonl")
        pruned = large.style.profile().profile

    assert (pruned.length, pruned.common_words[0]) == (exact.length, exact.common_words[0])
    assert len(pruned.common_words) == 10
    monkeypatch.undo()
    with Kith(tmp_path / "large") as small_again:
        assert small_again.style.profile().profile == exact


def test_a_private_chat_is_in_no_profile_or_example_that_an_agent_gets(kith, voice):
    kith.people.set_private("Boss")

    with Kith(kith.home, for_agent=True) as agent:
        found = agent.style.writing_context("Shall we get dinner?")

    assert found.style_profile.message_count == 48
    assert {one.person for one in found.examples} == {"Alex"}


def test_the_benchmark_counts_misses_and_sees_only_the_past(voice):
    cases = []

    def every_other(case):
        cases.append(case)
        return "滚开别烦我" if len(cases) % 2 else None

    scored = voice.benchmark(provider=every_other)

    assert (scored.candidate_source, scored.holdout_interactions, scored.misses) == (
        "every_other",
        14,
        7,
    )
    assert scored.metrics_with_misses["character_overlap"] == 0
    assert scored.gain_over_random["style_similarity_score"] < 0
    assert max(one.timestamp for case in cases for one in case.examples) < scored.cutoff
    assert voice.benchmark().gain_over_random["character_overlap"] > 0


def test_unrelated_texts_have_no_overlap():
    assert measures.compare("好的没问题", "滚开别烦我")["character_overlap"] == 0
    assert measures.compare("好的没问题", "好的没问题")["character_overlap"] == 1


def test_without_my_writing_there_is_nothing_to_analyze_or_check(kith):
    for attempt in (kith.style.analyze, kith.style.benchmark, lambda: kith.style.check("hi")):
        with pytest.raises(InvalidArgumentError):
            attempt()


def test_the_command_line_checks_a_draft_a_line_and_finds_the_skill(run, voice):
    checks = run.json("style", "check", stdin="ya lol omw\nPlease see the attached report.\n")

    assert [sorted(one) for one in checks] == [["reasons", "score"]] * 2
    assert checks == json.loads(
        json.dumps(
            [asdict(one) for one in voice.check(["ya lol omw", "Please see the attached report."])]
        )
    )
    assert "name: write-like-me" in Path(run("skill-path").stdout.strip()).read_text("utf-8")


def test_a_private_member_of_a_group_is_in_no_count_reason_or_benchmark_case(kith, files):
    turns = ["Mum: my biopsy result", "Me: oh mum", "Bob: lunch then", "Me: sure"]
    script = "".join(
        f"{day} 09:0{n} {turn}\n" for day in range(1, 16) for n, turn in enumerate(turns)
    )
    kith.imports.add(files.jsonl(script), me="Me")
    assert "biopsy" in str(kith.style.check("biopsy"))
    kith.people.set_private("Mum")
    cases = []

    kith.style.benchmark(provider=cases.append)

    assert {case.incoming for case in cases} == {"lunch then"}
    with Kith(kith.home, for_agent=True) as agent:
        assert "biopsy" not in str(agent.style.check("biopsy"))
        assert "mum" not in counts(agent.style.profile().profile.distinctive.words)
        assert (agent.stats().interactions, kith.stats().interactions) == (15, 30)


def test_a_masked_secret_is_in_no_profile(kith, files):
    profile_of(kith, files, *["password: correcthorse"] * 4)
    markdown = Path(kith.style.analyze().markdown_path)
    assert "correcthorse" in markdown.read_text(encoding="utf-8")

    kith.config.set("mask", "on")

    assert "correcthorse" not in markdown.read_text(encoding="utf-8")


def test_links_blobs_and_look_alike_greetings_are_not_my_style(kith, files):
    texts = ["see https://example.org/watch"] * 10 + [
        "a" * 5000,
        "你好烦啊",
        "在不在意都行",
        "[红包]",
    ]
    profile = profile_of(kith, files, *texts)

    assert set(counts(profile.distinctive.words)) == {"see"}
    assert (profile.greetings, profile.emoji_codes) == ((), ())
    assert len(str(profile)) < 5000


def test_nonsense_does_not_pass_for_me(kith, files):
    profile_of(kith, files, *CASUAL * 20)

    (checked,) = kith.style.check("asdfgh qwerty zzkx")

    assert checked.score < 0.3
    assert "it has no word that is usual for you" in checked.reasons


def test_one_name_on_two_platforms_has_one_profile_in_the_file(kith, files):
    script = "".join(f"{day} 09:00 Alex: hi {day}\n09:01 Me: yo\n" for day in range(13, 25))
    kith.imports.add(files.whatsapp(script), files.chatlab(script.replace("09:", "15:")), me="Me")

    profiles = json.loads(Path(kith.style.analyze().json_path).read_bytes())["profiles"]

    assert (
        profiles["person:alex"]["message_count"]
        == kith.style.person("alex").profile.message_count
        == 24
    )


def test_a_provider_that_fails_is_reported(voice):
    for provider in (lambda case: 5, lambda case: case.nothing):
        with pytest.raises(KithError, match="the provider"):
            voice.benchmark(provider=provider)


def test_prompts_to_an_assistant_are_no_part_of_my_voice_until_given_a_context(kith, files):
    kith.imports.add(files.jsonl("09:00 Bo: lunch?\n09:01 Nora: yep"), me="Nora")
    prompts = files.jsonl("10:00 Nora: Refactor the parser.\n10:01 AI: Done.", conversation="ai")
    kith.imports.add(prompts, me="Nora", assistant=True)
    assert kith.style.profile().profile.message_count == 1

    kith.conversations.set_context("ai", "prompts")
    assert kith.style.profile().profile.message_count == 2
