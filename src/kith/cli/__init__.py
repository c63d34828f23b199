"""The command line: parse, call the API, render."""

import io
import os
import sys

from kith.errors import KithError


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")

    from kith.cli.app import app
    from kith.cli.output import printable

    try:
        app(prog_name="kith")
    except KithError as error:
        print(f"Error: {printable(' '.join(str(error).splitlines()))}", file=sys.stderr)
        sys.exit(1)
    except BrokenPipeError:
        # As under `| head`. Python would report it again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
