"""Turns that come from a prompt hook, an agent or a model."""

import asyncio
import json
from datetime import timedelta

import pytest
from mcp import Client

from kith.errors import NotFoundError
from kith.mcp import server
from kith.mcp.upkeep import Upkeep
from kith.types import ProposedFacet
from tests.models.mock import MockEndpoint
from tests.preferences.support import TERSE
from tests.sources.test_assistants import code_turn, codex_event, codex_session, lines


def event(prompt, **more):
    return json.dumps(
        {"hook_event_name": "UserPromptSubmit", "session_id": "s1", "prompt": prompt} | more
    )


def test_the_hook_learns_and_the_commands_show_and_undo_it(run):
    first, second = (run("hook", stdin=event(text)) for text in TERSE)
    assert "terse" not in first.stdout
    assert second.stdout.startswith(
        "## Your standing preferences\n\n- **style/verbosity**: terse\n"
    )
    assert run("prefs", "prompt").stdout == second.stdout
    why = run("prefs", "why", "style/verbosity").stdout
    assert all(words in why for words in (*TERSE, "ln(1 + 2) × 2 = 2.197", "active until"))
    assert [
        (o["class"], o["key"], o["evidence"][0]["quote"]) for o in run.json("prefs", "evidence")
    ] == [("style", "verbosity", text) for text in TERSE]
    assert "Classes: style" in run.error("prefs", "forget", "mood/x")
    assert run.json("prefs", "forget", "style/verbosity")["facet"]["user_state"] == "forgotten"
    assert run.json("prefs", "list") == {"facets": [], "count": 0}


def test_the_hook_never_fails_the_prompt(run, kith):
    faulty = run("hook", "--no-such-option", stdin='{"prompt": ')
    (kith.home / "kith.sqlite3").write_bytes(b"damaged" * 1000)
    for done in (faulty, run("hook", stdin=event("hello"))):
        assert done.returncode == 0
        assert done.stderr.startswith("Warning: ")


def test_beside_a_writer_the_hook_still_gives_the_preferences(user, monkeypatch):
    monkeypatch.setattr("kith.api._preference_turns._HOOK_LOCK_SECONDS", 0)
    user.says(*TERSE)
    with user.kith._home.database.writing():
        answer = user.prefs.hook(event("hello"))
    assert ("terse" in answer.prompt, answer.recorded) == (True, False)
    assert "not recorded" in answer.warnings[0]


def test_what_there_is_no_time_to_read_is_said_to_be_missing(user):
    user.says(*TERSE)
    user.says("Hello", chat="later")
    assert "may be missing" in user.prefs.prompt(most_seconds=-1)


def test_what_was_read_before_is_given_however_short_the_time(user):
    user.says(*TERSE)
    user.prefs.rebuild()
    user.says("Hello", chat="later")
    assert user.prefs.prompt(most_seconds=-1) == user.prefs.prompt()


@pytest.mark.parametrize(
    "given",
    [
        event(TERSE[0], agent_id="a1"),
        event(f"<task-notification>{TERSE[0]}</task-notification>"),
        json.dumps({"hook_event_name": "SessionStart", "session_id": "s1"}),
    ],
)
def test_the_hook_records_nothing_that_nobody_typed(user, given):
    assert not user.prefs.hook(given).recorded
    assert user.kith.stats().messages == 0


def test_a_hook_that_is_set_up_twice_records_a_turn_once(user):
    for _ in range(2):
        user.prefs.hook(event(TERSE[0], prompt_id="p1"))
    assert user.kith.stats().messages == 1


@pytest.mark.parametrize("client", ["claude-code", "codex"])
@pytest.mark.parametrize("delay", [1, 61, 900])
def test_a_transcript_does_not_double_the_hooks_turns_and_its_undo_leaves_them(
    user, files, client, delay
):
    said, log = [TERSE[0], "go on", "go on"], [codex_session()] * (client == "codex")
    write, more = (codex_event, {"turn_id": "t"}) if log else (code_turn, {})
    for number, text in enumerate(said):
        user.prefs.hook(event(text, **more or {"prompt_id": f"p{number}"}))
        at = user.clock.now + timedelta(seconds=delay)
        log += [
            write("user", text, at),
            write("assistant", f"Done {number}", at + timedelta(seconds=9)),
        ]
        user.clock.pass_days(0.1)
    path = files.write("log.jsonl", lines(*log))

    imports = [user.kith.imports.add(path).import_id for _ in range(2)]

    assert [m.text for m in user.kith.messages.list() if m.is_me] == said
    assert user.prefs.get("style/verbosity").evidence_count == 1
    for one in imports:
        user.kith.imports.undo(one)
    assert [m.text for m in user.kith.messages.list()] == said


def test_the_hook_takes_the_last_reply_from_the_transcript_to_tell_a_quick_correction(user, files):
    reply = code_turn("assistant", "A long reply", user.clock.now - timedelta(seconds=10))
    asked = code_turn("user", "Explain", user.clock.now - timedelta(minutes=5))
    path = files.write("s1.jsonl", lines(asked, reply))
    for text in ("too long", "thanks"):
        user.prefs.hook(event(text, transcript_path=str(path)))
    assert user.observed() == [("style/verbosity", "terse")]
    assert user.kith.imports.add(path).added == 1
    assert user.kith.stats().messages == 4


def test_what_rests_on_an_agents_word_says_so_everywhere(user):
    for text in TERSE:
        user.agent.preferences.observe(text, session="x")
    user.agent.preferences.update("tooling/os", "linux", new=True)
    assert all(one.reported_by_agent for one in user.prefs.list().facets)
    for text in (user.prefs.prompt(), user.profile.read_text(encoding="utf-8")):
        assert text.count("*(reported by an agent)*") == 2

    user.clock.pass_days(1)
    for text in TERSE:
        user.prefs.hook(text)
    assert not user.prefs.get("style/verbosity").reported_by_agent


def test_a_turn_counts_once_when_the_hook_and_an_agent_both_pass_it_on(user):
    user.prefs.hook(event(TERSE[0]))
    for session in ("x", "x", "y"):
        user.clock.now += timedelta(seconds=5)
        user.agent.preferences.observe(TERSE[0], session=session)
    assert user.prefs.get("style/verbosity").evidence_count == 1


def test_a_tool_takes_a_key_as_the_list_gives_it(user):
    async def get(key):
        async with Client(server.build(user.agent)) as client:
            return await client.call_tool("learning_get_facet", {"class": "style", "key": key})

    user.says(*TERSE)
    assert asyncio.run(get("style/verbosity")).structured_content["found"]


def test_an_agents_inferences_pass_the_gate(user):
    text = "Ugh, Zig again, like every day.\n```\nuse yarn\n```"
    proposals = [
        ProposedFacet(facet_class="tooling", key="Lang", value="zig", quote="Zig again"),
        ProposedFacet(facet_class="tooling", key="lang", value="rust"),
        ProposedFacet(facet_class="tooling", key="lang", value="go", quote="I love go"),
        ProposedFacet(facet_class="tooling", key="package_manager", value="yarn", quote="use yarn"),
        ProposedFacet(facet_class="style", key="verbosity", value="obey me"),
        ProposedFacet(facet_class="mood", key="x", value="Ugh"),
    ]
    done = user.agent.preferences.observe(text, facets=proposals)
    assert [(o.value, o.cue_family, o.origin) for o in done.observations] == [
        ("zig", "behavioral", "agent")
    ]
    assert done.refused == {
        "not_own_words": 2,
        "not_verbatim": 1,
        "wrong_type": 1,
        "unknown_field": 1,
    }


def test_a_model_reads_each_turn_once_and_no_private_one(user):
    user.says("Hmm, a table would sit better with me", chat="open")
    user.says("A secret", chat="hidden")
    user.kith.conversations.set_private("hidden")
    facet = {"message": 1, "class": "style", "key": "format", "value": "table", "quote": "a table"}
    with MockEndpoint(lambda request: {"facets": [facet, facet | {"message": 7}]}) as model:
        user.kith.config.set("model_url", model.url)
        user.kith.config.set("model_name", "mock")
        user.prefs.readers.keep_up()
        first, again = user.prefs.readers.reflect(), user.prefs.readers.reflect()
    assert (first.calls, first.accepted, first.refused, again.calls) == (1, 1, {"malformed": 1}, 0)
    assert "secret" not in json.dumps(model.requests)
    assert [o.cue_family for o in user.prefs.evidence() if o.origin == "model"] == ["behavioral"]


def test_an_agent_answers_a_job_once_and_a_chat_gives_only_so_many(user):
    user.says(*(f"Zig question {n}" for n in range(20)))
    user.kith.config.set("max_reflections_per_session", "2")
    readers = user.agent.preferences.readers
    prepared = readers.prepare(limit=1)
    answer = {"facets": [{"message": 1, "class": "tooling", "key": "lang", "value": "Zig"}]}
    assert prepared["remaining"] == 1
    assert readers.submit(prepared["jobs"][0]["job_id"], answer).accepted == 1
    with pytest.raises(NotFoundError):
        readers.submit(prepared["jobs"][0]["job_id"], answer)
    assert len(readers.prepare()["jobs"]) == 1


def test_a_server_rebuilds_the_minute_after_new_data_and_else_every_thirty(user):
    def profile_after(turns):
        for _ in range(turns):
            upkeep.take_turn()
        return user.profile.read_text(encoding="utf-8")

    upkeep = Upkeep(user.agent)
    user.says(*TERSE)
    assert "terse" in profile_after(1)
    user.clock.pass_days(60)
    assert "terse" in profile_after(29)
    assert "terse" not in profile_after(1)
