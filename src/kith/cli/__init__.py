"""The command line: parse, call the API, render."""

import gc
import os
import sys

from kith.cli import systems
from kith.errors import KithError


def main() -> None:
    _run(as_persona=False)


def main_as_persona() -> None:
    """The same application, with PersonaMCP's defaults."""
    _run(as_persona=True)


def _run(*, as_persona: bool) -> None:
    systems.use_utf8()

    # Imports and analyses make millions of short-lived objects, and hardly a cycle.
    gc.set_threshold(100_000)

    if sys.argv[1:] == ["hook"] and not sys.stdin.isatty():
        # It runs before each prompt, and needs none of the other commands.
        from kith.cli import hooking

        hooking.run(None, sys.stdin.read())
        return

    from kith.cli.app import app
    from kith.cli.options import Invocation
    from kith.cli.output import printable

    try:
        app(
            systems.arguments(),
            prog_name=None if as_persona else "kith",
            obj=Invocation(as_persona),
        )
    except KithError as error:
        print(f"Error: {printable(' '.join(str(error).splitlines()))}", file=sys.stderr)
        sys.exit(1)
    except OSError as error:
        if not systems.is_closed_pipe(error):
            raise
        # As under `| head`. Python would report it again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
