"""The commands, and the options that come before them."""

from pathlib import Path
from typing import Annotated

import typer

from kith.cli import (
    adding,
    asking,
    browsing,
    capturing,
    contacts,
    erasing,
    finding,
    groups,
    importing,
    insights,
    models,
    people,
    preferences,
    replies,
    running,
    seats,
    settings,
    sharing,
    upkeep,
    voice,
    web,
)

app = typer.Typer(
    help="Memory of people, from your chats. Everything it tells you points at what was said.",
    no_args_is_help=True,
    # Plain help prints in a third of the time, and a traceback must not show private text.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib import metadata

        print(metadata.version("kith-memory"))
        raise typer.Exit


@app.callback()
def _global_options(
    context: typer.Context,
    home: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where Kith keeps its data. [default: $KITH_HOME]"),
    ] = None,
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    context.obj.home = home


_IN_ORDER = (
    importing, capturing, adding, finding, asking, voice, preferences, contacts, insights, replies,
    groups, models, browsing, people, sharing, erasing, upkeep, settings, running, web, seats,
)  # fmt: skip
for module in _IN_ORDER:
    app.add_typer(module.commands)
