"""Kith as `persona`, beside the real PersonaMCP 0.1.0, which `make test` installs."""

import asyncio
import hashlib
import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from kith import Kith

REAL = Path(__file__).parents[2] / ".tools" / "personamcp" / "bin" / "persona"
OURS = Path(sys.executable).with_name("persona")

pytestmark = pytest.mark.skipif(not REAL.exists(), reason="run `make test` to install PersonaMCP")

WORDS = "hey hi the you ferry lol idk sooo don't well-known nu mâine bye OK Nice".split()  # noqa: SIM905
ENDINGS = ["", "", ".", "?", "!", "!!!", ", right", ": 42", "; fine. Sure", " 😂", " ❤"]
GAPS = [1, 20, 60, 61, 299, 300, 301, 7200, 7201]
# Tied counts are listed in another order, and the fixed sentences are Kith's own.
RANKED = ("common_words", "common_phrases", "repeated_vocabulary", "repeated_character_signals")
WORDED = (
    "note",
    "tone",
    "spelling",
    "trust_notice",
    "writer_instructions",
    "limitations",
    "status",
)


def conversations():
    chance = random.Random(7)
    for number, others in enumerate((["Alex"], ["Bea"], ["Alex", "Cy"])):
        # Across the end of a period, so that sums of several are compared.
        moment, sender, rows = 54 * 365 * 86400 - 150_000 + number, "Me", []
        for index in range(220):
            moment += chance.choice(GAPS if chance.random() < 0.5 else [3])
            sender = (
                sender
                if chance.random() < 0.6 or 30 < index < 42
                else chance.choice(["Me", *others])
            )
            text = " ".join(chance.choices(WORDS, k=chance.randint(1, 9))) + chance.choice(ENDINGS)
            tag = "".join(chr(97 + int(digit)) for digit in f"{number}{index:03}")
            text = text if sender == "Me" else f"{text} tag{tag}x marker"
            rows.append(
                {"sender": sender, "timestamp": moment, "text": "" if index % 37 == 5 else text}
            )
        yield {"id": f"c{number}", "title": f"Chat {number}", "messages": rows} | (
            {"context": "business"} if number == 1 else {}
        )


class Program:
    def __init__(self, path, home):
        self.argv = [str(path), "--home", str(home)]
        self.home = home

    def run(self, *arguments):
        argv = [*self.argv, *map(str, arguments)]
        return subprocess.run(argv, input="", capture_output=True, encoding="utf-8", check=False)

    def __call__(self, *arguments):
        done = self.run(*arguments)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout) if done.stdout[:1] in "[{" else done.stdout

    def tools(self, calls):
        async def main():
            server = StdioServerParameters(command=self.argv[0], args=[*self.argv[1:], "serve"])
            async with Client(server, mode="legacy") as client:
                listed = (await client.list_tools()).tools
                results = [await client.call_tool(name, arguments) for name, arguments in calls]
                return client.server_info.name, listed, results

        return asyncio.run(main())


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    folder = tmp_path_factory.mktemp("both")
    (folder / "chats.json").write_text(json.dumps({"conversations": list(conversations())}))
    (folder / "WhatsApp Chat with Dee.txt").write_text(
        "03/04/2025, 09:00 - Dee: lunch at noon marker\n03/04/2025, 09:00 - Dee joined\n"
        "03/04/2025, 09:01 - Me: yes\nplease\n03/04/2025, 09:02 - Dee: <Media omitted>\n"
    )
    programs = Program(REAL, folder / "real"), Program(OURS, folder / "ours")
    for program in programs:
        program("init")
        program("config", "set-name", "Me")
        program.imports = [
            program("import", "json", folder / "chats.json"),
            program("import", "json", folder / "chats.json"),
            program("import", "whatsapp", folder / "WhatsApp Chat with Dee.txt"),
        ]
        program("analyze")
    return programs


def assert_covers(ours, real, path="$"):
    """Every key of theirs is there, with the same value."""
    key = path.rpartition(".")[2]
    if key in (*WORDED, "id", "conversation_id", "score"):
        assert type(ours) is type(real), path
    elif key in RANKED:
        assert [one["count"] for one in ours] == [one["count"] for one in real], path
        untied = [one for one in real if one["count"] > real[-1]["count"]]
        assert all(one in ours for one in untied), path
    elif isinstance(real, dict):
        for name, value in real.items():
            assert_covers(ours[name], value, f"{path}.{name}")
    elif isinstance(real, list):
        assert len(ours) == len(real), path
        for index, value in enumerate(real):
            assert_covers(ours[index], value, f"{path}[{index}]")
    else:
        assert ours == real, path


def test_imports_and_profile_files_have_the_same_numbers(both):
    real, ours = both
    files = [json.loads((one.home / "persona-profile.json").read_bytes()) for one in both]

    assert_covers(ours.imports, real.imports)
    assert files[1]["profiles"].keys() == files[0]["profiles"].keys()
    assert_covers(files[1], files[0])
    headings = [
        line
        for line in (real.home / "persona.md").read_text("utf-8").split("\n")
        if line[:1] == "#"
    ]
    assert set(headings) <= set((ours.home / "persona.md").read_text("utf-8").split("\n"))


@pytest.mark.parametrize(
    "arguments",
    [
        ["stats", "--json"],
        ["conversations"],
        ["config", "show"],
        ["person", " ALEX "],
        ["person", "Nobody"],
        ["search", "please zebra"],
        ["search", "ferry", "--person", "Nobody"],
        ["similar", "noon", "--platform", "whatsapp"],
        ["writing-context", "lunch", "--person", "dee"],
        ["writing-context", "zebra", "--context", "business"],
    ],
    ids=" ".join,
)
def test_a_command_gives_the_same_json(both, arguments):
    real, ours = both

    assert_covers(ours(*arguments), real(*arguments))


def test_every_interaction_is_paired_alike(both):

    real, ours = both
    db = sqlite3.connect(real.home / "persona.sqlite3")
    pairs = db.execute(
        "SELECT incoming, user_reply, person, timestamp FROM interactions"
    ).fetchall()
    db.close()

    with Kith(ours.home) as kith:
        assert kith.stats().interactions == len(pairs) > 50
        for incoming, *rest in pairs:
            (found,) = kith.style.similar(incoming.split()[-2]).results
            quote = found.historical_quote
            assert [quote.incoming, quote.user_reply, found.person, found.timestamp] == [
                incoming,
                *rest,
            ]


def test_the_benchmark_splits_alike_and_keeps_its_keys(both):
    real, ours = (program("benchmark", "--limit", 10) for program in both)

    assert ours["metrics"].keys() == real.pop("metrics").keys()
    assert_covers(ours, real)


def test_the_six_tools_take_and_give_the_same(both):
    calls = [
        ("get_style_profile", {}),
        ("get_style_profile", {"context": "business"}),
        ("get_person_style", {"person": "Bea"}),
        ("search_messages", {"query": "please", "person": "", "platform": None}),
        ("find_similar_interactions", {"message": "noon"}),
        ("get_writing_context", {"message": "noon", "person": "Dee"}),
        ("get_persona_summary", {}),
        ("search_messages", {"query": "x", "limit": 21}),
        ("find_similar_interactions", {"message": " "}),
    ]
    (real_name, real_tools, real), (name, tools, ours) = (program.tools(calls) for program in both)

    def signatures(listed):
        return {
            tool.name: (
                {key: one.get("default") for key, one in tool.input_schema["properties"].items()},
                tool.input_schema.get("required"),
                tool.annotations,
            )
            for tool in listed
        }

    assert (name, signatures(tools)) == (real_name, signatures(real_tools))
    for theirs, own in zip(real, ours, strict=True):
        assert own.is_error == theirs.is_error
        assert_covers(own.structured_content, theirs.structured_content)


@pytest.mark.parametrize(
    "arguments",
    [
        ["search", " "],
        ["similar", "a", "--limit", "21"],
        ["config", "add-alias", " "],
        ["set-context", "nothing", "x"],
        ["delete-person", "Nobody", "--yes"],
        ["reset"],
        ["export-profile", os.devnull],
    ],
    ids=" ".join,
)
def test_a_failure_has_the_same_exit_code(both, arguments):
    real, ours = (program.run(*arguments).returncode for program in both)

    assert ours == real != 0


def test_a_home_that_is_not_set_up_is_refused_and_the_variable_names_the_home(tmp_path):
    assert Program(OURS, tmp_path / "new").run("stats").returncode == 1

    environment = os.environ | {"PERSONAMCP_HOME": str(tmp_path / "named")}
    subprocess.run([OURS.with_name("personamcp"), "init"], env=environment, check=True)

    assert (tmp_path / "named" / "config.json").exists()


def test_its_home_is_brought_over_and_left_untouched(both, tmp_path):

    real, _ = both
    home = Path(shutil.copytree(real.home, tmp_path / "old"))
    old, ours = Program(REAL, home), Program(OURS, home)
    old("config", "add-alias", "N", "--platform", "whatsapp")
    old("set-context", old("conversations")[0]["id"], "casual")
    old("analyze")
    commands = (["stats", "--json"], ["conversations"], ["config", "show"], ["person", "Alex"])
    expected = [old(*command) for command in commands]

    def digests():
        return {
            p.name: hashlib.sha256(p.read_bytes()).digest() for p in home.iterdir() if p.is_file()
        }

    before = digests()
    assert_covers([ours(*command) for command in commands], expected)
    for name, path in (("json", "chats.json"), ("whatsapp", "WhatsApp Chat with Dee.txt")):
        assert ours("import", name, real.home.parent / path)["added"] == 0
    erased = ours("erase", "--person", "Dee", "--yes", "--json")
    assert erased["unreached_files"] == [str(home / "persona.sqlite3")]
    assert digests() == before
