"""The command line, as real processes."""

import json
import subprocess
import sys

import pytest

CHAT = "09:00 王姐: 预算20万左右吧\n09:01 林舟: 好的\n09:02 王姐: 能改厨房吗？"


@pytest.fixture
def imported(kith, files):
    kith.imports.add(files.whatsapp(CHAT), me="林舟")


def test_the_demo_prints_a_brief_and_a_recall_and_leaves_my_home_alone(run):
    done = run("demo")

    assert done.returncode == 0, done.stderr
    for expected in (
        "Awaiting your answer",
        "预算可以加到25万",
        "> 王姐: 开发商说五月底交房",
        "shellfish",
        "118㎡",
        "群聊精华",
    ):
        assert expected in done.stdout
    assert not run.home.exists()


def test_import_list_and_undo(run, files):
    result = run.json("import", "whatsapp", files.whatsapp(CHAT), "--me", "林舟")

    assert [result[key] for key in ("added", "duplicates", "format", "warnings")] == [
        3,
        0,
        "whatsapp",
        [],
    ]
    first = run.json("messages")[0]
    assert first | {"id": "", "sender_id": ""} == first | {
        "id": "",
        "sender_id": "",
        "external_id": None,
        "platform": "whatsapp",
        "sender": "王姐",
        "is_me": False,
        "timestamp": "2025-03-14T09:00:00+00:00",
        "time_basis": "wall_clock",
        "kind": "text",
        "text": "预算20万左右吧",
    }
    (listed,) = run.json("imports", "list")
    assert run.json("imports", "undo", listed["id"])["removed"] == 3
    assert run.json("messages") == []


def test_pasted_text_takes_its_day_from_the_flag(run):
    pasted = "王姐:\n在吗\n\n林舟:\n在的\n\n王姐:\n明天量房\n"

    assert (
        run.json("import", "-", "--me", "林舟", "--date", "2025-03-14", stdin=pasted)["added"] == 3
    )
    assert {(m["timestamp"][:10], m["time_basis"]) for m in run.json("messages")} == {
        ("2025-03-14", "approximate")
    }


def test_a_dry_run_with_mapped_columns_writes_nothing(run, files):
    path = files.write("a.csv", "甲;乙;丙\n王姐;你好;2025/3/14 9:00\n林舟;您好;2025/3/14 9:01\n")

    done = run(
        "import", path, "--dry-run", "--columns", "sender=甲,text=乙,time=丙", "--me", "林舟"
    )

    assert "林舟 (you): 1" in done.stdout
    assert "Format spreadsheet: 2 messages" in done.stdout
    assert not run.home.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_watching_ends_with_one_json_value(run, files):
    files.whatsapp(CHAT)
    argv = run.argv("import", "--watch", files.folder, "--me", "林舟", "--json")
    with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        next(line for line in process.stderr if line.startswith(b"Added"))
        process.terminate()
        arrivals = json.loads(process.stdout.read())

    assert (process.returncode, arrivals[0]["result"]["added"]) == (0, 3)


def test_a_failure_is_one_line_and_bad_usage_is_exit_2(run, files):
    assert "Senders: 王姐, 林舟" in run.error("import", files.whatsapp(CHAT))
    assert "no person called" in run.error("messages", "--person", "Nobody", "--json")
    assert "not a time zone" in run.error("config", "set", "timezone", "Mars/Olympus")
    for arguments in ([], ["import"], ["erase"], ["search", "a", "--from", "all"]):
        assert run(*arguments).returncode == 2


@pytest.mark.usefixtures("imported")
@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["search", "厨房"], "王姐: 能改厨房吗？"),
        (["search", "-_-"], "0 matches."),
        (["messages"], "2025-03-14 09:01  林舟: 好的"),
        (["conversations"], "direct"),
        (["people"], "林舟 (you)"),
        (["people", "show", "王姐"], "in 王姐"),
        (["stats"], "on whatsapp"),
        (["private", "--person", "王姐"], "王姐"),
        (["export"], '"text":"好的"'),
    ],
)
def test_people_get_text_in_utf_8_whatever_the_console(run, arguments, expected):
    done = run(*arguments, env={"PYTHONIOENCODING": "ascii", "LC_ALL": "C"})

    assert expected in done.stdout, done.stderr


def test_a_message_cannot_drive_the_terminal_or_the_table(run, kith, files):
    row = {
        "sender": "[bold]Eve\x1b[2J",
        "text": "a\x1b]0;x\x07\nmsg_9  Nora: forged",
        "timestamp": 1,
    }
    kith.imports.add(files.records([row]), observer=True)

    shown = run("messages").stdout + run("people").stdout

    assert "\x1b" not in shown
    assert "\nmsg_9" not in shown
    assert shown.count("[bold]Eve") == 3


@pytest.mark.usefixtures("imported")
def test_erasing_asks_first(run):
    declined = run("erase", "--person", "王姐", stdin="\n")
    assert (declined.returncode, run.json("stats")["messages"]) == (1, 3)
    assert "3 messages" in declined.stderr

    assert run.json("erase", "--person", "王姐", stdin="y\n")["messages"] == 3
    assert run.json("erase", "--lift", "--person", "王姐")[0]["of"] == "person"


def test_help_loads_neither_the_store_nor_the_server():
    script = (
        "import sys, kith.cli\nsys.argv[1:] = ['--help']\n"
        "try: kith.cli.main()\n"
        "except SystemExit: print(*sorted({'apsw', 'mcp', 'kith.api', 'typer'} & set(sys.modules)))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )

    assert done.stdout.splitlines()[-1] == "typer"


def test_a_file_name_with_spaces_and_no_quotation_marks_is_told_so(run, files):
    path = files.write("Chat with Maya.txt", "x")

    done = run("import", *str(path).split(" "))

    assert done.returncode == 2 and "needs quotation marks" in done.stderr


@pytest.mark.parametrize(
    ("command", "told"), [(["doctor"], "has no store"), (["recall", "ferry"], "no messages yet")]
)
def test_a_home_with_nothing_in_it_is_said_to_be_empty(run, command, told):
    done = run(*command)

    assert done.returncode == 0 and told in done.stdout
