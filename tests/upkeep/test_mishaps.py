"""Short, seeded runs of the scripts that kill real processes and race real servers."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="they fork")


def script(name, *arguments):
    argv = [sys.executable, "-m", f"benchmarks.{name}", *arguments]
    project = Path(__file__).parents[2]
    done = subprocess.run(argv, cwd=project, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_no_kill_full_disk_or_read_only_home_loses_or_doubles_anything():
    table = script("mishaps", "--kills", "18", "--rooms", "1", "--size", "40")

    assert [line.split(" | ")[1] for line in table.splitlines()[2:]] == ["2"] * 9


def test_moving_in_is_done_once_wherever_it_is_killed():
    assert "| move-in |" in script(
        "mishaps", "move-in", "--kills=0", "--rooms=0", "--every=1", "--size=10"
    )


def test_servers_answer_while_an_import_holds_the_lock():
    assert "stood still" in script("beside_servers", "300")
