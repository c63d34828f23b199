"""Runs the real command line inside this process, which saves starting Python for each command."""

import io
import sys
from functools import cache
from typing import NamedTuple
from unittest import mock

import typer

from kith.cli.app import app


class Done(NamedTuple):
    code: int
    out: str
    err: str


class _Stream(io.TextIOWrapper):
    def __init__(self, content=b"", *, is_terminal=False):
        super().__init__(io.BytesIO(content), encoding="utf-8", newline="\n")
        self.isatty = lambda: is_terminal

    def written(self):
        self.flush()
        return self.buffer.getvalue().decode()


@cache
def parser():
    return typer.main.get_command(app)


def kith(*arguments, stdin="", on_terminal=False, as_persona=False):
    from kith import cli

    out, err = _Stream(is_terminal=on_terminal), _Stream()
    streams = {"stdin": _Stream(stdin.encode()), "stdout": out, "stderr": err}
    with (
        mock.patch.multiple(sys, argv=["kith", *map(str, arguments)], **streams),
        mock.patch("kith.cli.app.app", parser()),
        mock.patch("gc.set_threshold"),
    ):
        try:
            code = (cli.main_as_persona if as_persona else cli.main)()
        except SystemExit as stop:
            code = stop.code
    return Done(code or 0, out.written(), err.written())
