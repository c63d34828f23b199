"""Nothing depends on the system, its shell or the console's encoding."""

import ast
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from kith import config
from kith.cli import systems
from kith.replies import channel
from kith.text.filenames import safe_part

PACKAGE = Path(systems.__file__).parents[1]
CHAT = "09:00 王姐: 预算20万 🙂\n09:01 林舟: 好的\n09:02 小满: 能改厨房吗？"
STRICT = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
STRICT |= {"PYTHONWARNDEFAULTENCODING": "1", "PYTHONWARNINGS": "default::EncodingWarning"}
POSIX_ONLY = {"fcntl", "grp", "pty", "pwd", "resource", "termios", "tty"}


@pytest.mark.parametrize(
    ("encoding", "command", "expected"),
    [
        ("cp1252", "search 预算", "王姐: 预算20万 🙂"),
        ("gbk", "add 王姐 - --json", '"person": "王姐"'),
        ("ascii", "group digest 装修群 --date 2025-03-14 --out 简报", "-装修群"),
    ],
)
def test_chinese_gets_through_whatever_the_encoding(
    kith, files, run, tmp_path, encoding, command, expected
):
    kith.imports.add(files.chatlab(CHAT, name="装修群", type="group"), me="林舟")

    done = subprocess.run(
        run.argv(*command.split()),
        input="周六见 🙂".encode(),
        capture_output=True,
        cwd=tmp_path,
        env=os.environ | STRICT | {"PYTHONIOENCODING": encoding},
        check=False,
    )

    warned = [line for line in done.stderr.decode().splitlines() if "EncodingWarning" in line]
    assert (done.returncode, [one for one in warned if one.startswith(str(PACKAGE))]) == (0, [])
    assert expected in (done.stdout + done.stderr).decode()
    assert kith.search("周六见").total == command.startswith("add")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, every name is Unicode")
def test_a_file_whose_name_is_not_utf8_is_imported(kith, files):
    path = files.whatsapp(CHAT, name=os.fsdecode("WhatsApp Chat with 王姐.txt".encode("gbk")))

    assert kith.imports.add(path.parent, me="林舟").added == 3
    assert kith.imports.add(path, me="林舟").added == 0
    assert json.dumps([one.paths for one in kith.imports.list()], ensure_ascii=False).encode()


def test_a_files_name_keeps_only_what_the_locale_can_write(monkeypatch):
    monkeypatch.setattr(sys, "getfilesystemencoding", lambda: "gbk")

    assert safe_part("王姐🙂") == "王姐_"


def test_on_windows_wildcards_stand_for_files_and_a_message_stays_as_typed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("[LINE] b.txt", "[LINE] a.txt", "x"):
        (tmp_path / name).touch()
    message = ["add", "?", "%PATH% $PATH *", "*"]

    assert systems.as_a_shell_would(message) == message
    assert systems.as_a_shell_would(["--home", "~/k", "import", "[LINE]*", "*.png"]) == [
        *("--home", f"{Path.home()}/k", "import", "[LINE] a.txt", "[LINE] b.txt", "*.png")
    ]


def test_on_windows_a_send_command_keeps_its_backslashes():
    command = r'"C:\Program Files\post.exe" --to=\\host\a#1 --as="a b"'

    assert channel.split(command, on_windows=True) == [
        *(r"C:\Program Files\post.exe", r"--to=\\host\a#1", "--as=a b")
    ]
    assert channel.split(r"post a\ b", on_windows=False) == ["post", "a b"]


def test_a_file_is_replaced_although_someone_is_reading_it(tmp_path):
    config.write_whole(path := tmp_path / "config.json", b"old")
    with path.open("rb") as reader:
        threading.Timer(0.05, reader.close).start()
        config.write_whole(path, b"new")

    assert [one.read_bytes() for one in tmp_path.iterdir()] == [b"new"]


def test_no_module_needs_posix_or_leaves_an_encoding_to_the_locale():
    faults = []
    for path in PACKAGE.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        if any(word in source for word in ("_text(", *POSIX_ONLY)):
            faults += (f"{path.name}:{one.lineno}" for one in unportable(ast.parse(source)))

    assert faults == []
    assert len(list(unportable(ast.parse("import pwd\np.read_text()\np.write_text(t)")))) == 3


def unportable(module):
    for node in module.body:
        if isinstance(node, ast.Import) and POSIX_ONLY & {one.name for one in node.names}:
            yield node
    for node in ast.walk(module):
        name = getattr(node.func, "attr", "") if isinstance(node, ast.Call) else ""
        position = {"read_text": 1, "write_text": 2}.get(name)
        if position and len(node.args) < position and "encoding" not in str(ast.dump(node)):
            yield node
