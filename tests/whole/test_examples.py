"""The manual's commands are run, page by page and in order, on a copy of the demo's home.

A new example that names a person, an id or a file needs it in `stage.py`.
"""

import re
import shutil
from pathlib import Path

import pytest
import typer

from kith import Kith
from tests.models.mock import MockEndpoint
from tests.whole import examples, parrot, stage, terminal
from tests.whole.fonts import has_chinese_font

#: Only parsed: these run until they are stopped, need a desktop or a phone, or download.
CANNOT_RUN = re.compile(
    r"(--home \S+ )?(serve|web|import --watch|capture (screen|android)|model prepare)\b"
)
DRAWS = re.compile(r"--png|--output \S+\.png")


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    """A home remembers where it wrote, so every copy goes back to where this was built."""
    root = tmp_path_factory.mktemp("examples")
    (root / "stage/here").mkdir(parents=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kith.screens.pixels.read", stage.read_screen)
        stage.build(root / "stage/home", root / "stage/here", root / "scratch")
    return shutil.copytree(root / "stage", root / "pristine")


class Shell:
    def __init__(self, pristine, monkeypatch, model):
        self._pristine, self._patch, self._model = pristine, monkeypatch, model
        self._stage = pristine.with_name("stage")
        monkeypatch.setattr("kith.screens.pixels.read", stage.read_screen)
        monkeypatch.setenv("KITH_HOME", str(self._stage / "home"))
        for name in ("HOME", "USERPROFILE", "XDG_CONFIG_HOME", "PERSONAMCP_HOME"):
            monkeypatch.setenv(name, str(self._stage / "here"))
        self.start_afresh()

    def start_afresh(self):
        self._patch.chdir(self._pristine)
        shutil.rmtree(self._stage)
        shutil.copytree(self._pristine, self._stage)
        self._patch.chdir(self._stage / "here")

    def run(self, example):
        typed = " ".join(example.arguments)
        if CANNOT_RUN.match(typed) or (DRAWS.search(typed) and not has_chinese_font()):
            parse(example.arguments)
            if typed.startswith("model prepare"):
                with Kith() as kith:
                    kith.config.set("embedding_url", self._model.url)
            return
        done = terminal.kith(
            *(word for one in example.arguments for word in self._expanded(one)),
            stdin=stage.PASTED if "-" in example.arguments else "y\n",
            as_persona=example.program == "persona",
        )
        assert done.code == 0, f"{example.program} {typed}\n{done.err}"

    def _expanded(self, word):
        """No example reaches beyond the stage and the stand-in for a model."""
        if re.match("https?://", word):
            return [self._model.url]
        if word.startswith("/"):
            return [self._stage / word.lstrip("/")]
        return sorted(Path().glob(word)) if word.startswith("*") else [word]


def parse(arguments):
    """Down to the last subcommand, whose options are checked too. Nothing is invoked."""
    command, context, rest = terminal.parser(), None, list(arguments)
    while hasattr(command, "commands"):
        context = command.make_context("kith", rest, parent=context)
        _, command, rest = command.resolve_command(context, context._protected_args + context.args)
    command.make_context("kith", rest, parent=context)


@pytest.mark.parametrize("page", examples.PAGES, ids=lambda page: page.name)
def test_every_command_on_the_page_succeeds(page, pristine, monkeypatch):
    with MockEndpoint(parrot.reply) as model:
        shell = Shell(pristine, monkeypatch, model)
        for block in examples.blocks(page.read_text(encoding="utf-8")):
            for example in block:
                shell.run(example)
            if any("erase" in one.arguments for one in block):
                shell.start_afresh()


def test_commands_are_found_however_a_block_has_them():
    page = """
```sh
KEY=1 kith search 'a > b' --limit 1 > found.txt   # kith help
claude mcp add kith -- kith serve
cp "$(dirname "$(kith skill-path)")" there
echo hi | persona style \\
    check
```
```text
kith COMMAND
$ kith stats
```
"""
    assert [[" ".join(one.arguments) for one in block] for block in examples.blocks(page)] == [
        ["search a > b --limit 1", "serve", "skill-path", "style check"],
        ["stats"],
    ]


@pytest.mark.parametrize("wrong", ["capture androyd", "serve --tool all", "model prepare a b"])
def test_a_command_that_is_only_parsed_is_refused_if_it_is_wrong(wrong):
    with pytest.raises(typer.TyperException):
        parse(wrong.split())
