"""`serve` and `demo`."""

import shlex
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from kith.cli import output
from kith.cli.options import Json, open_kith, renderer

commands = typer.Typer()


@commands.command()
def serve(context: typer.Context) -> None:
    """Serve the memory to an agent, as MCP on standard input and output."""
    from kith.mcp import server

    server.build(open_kith(context, for_agent=True)).run("stdio")


@commands.command()
def demo(
    context: typer.Context,
    keep: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the demo's home here, to explore it.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Try Kith on invented chats, in a scratch home. Yours is not touched."""
    from kith import demo
    from kith.api.kith import Kith

    home = keep or context.with_resource(tempfile.TemporaryDirectory(prefix="kith-demo-"))
    kith = context.with_resource(Kith(home))
    tour = demo.run(kith)
    if as_json:
        output.show(tour, True, print)
        return
    render, stats = renderer(kith), kith.stats()
    output.line(
        f"Imported {stats.messages} messages of {stats.conversations} invented chats "
        f"({', '.join(stats.platforms)})."
    )
    _command("brief", tour.brief.person, "--about", tour.about)
    render.brief(tour.brief)
    for question, found in tour.recalls.items():
        _command("recall", question, "--limit", str(len(found.results)))
        render.recall(found)
    output.line()
    if keep:
        output.line(f"Explore it: kith --home {shlex.quote(str(keep))} people")
    output.line("Your own chats: kith import FILE --me YOUR_NAME")


def _command(*words: str) -> None:
    output.line()
    output.line("$ kith " + " ".join(f'"{w}"' if " " in w else w for w in words), bold=True)
