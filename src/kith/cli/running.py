"""`serve` and `demo`."""

import tempfile
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from kith.cli import contact_views, output, voice
from kith.cli.options import Json, as_persona, open_kith, renderer

commands = typer.Typer()


@commands.command()
def serve(
    context: typer.Context,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Leave out the tools that write.")
    ] = False,
    tools: Annotated[
        str | None,
        typer.Option(
            metavar="SETS",
            help="Just these, with commas: memory, voice, preferences (the default three), people, "
            "contacts, replies, groups, reading; or all.",
        ),
    ] = None,
) -> None:
    """Serve the memory to an agent, as MCP on standard input and output."""
    from kith import config
    from kith.mcp import server, upkeep

    kith = open_kith(context, for_agent=True, may_be_new=True)
    if as_persona(context) and not config.is_set_up(kith.home):
        kith.init()
        output.warn([f"{kith.home} was not set up, and is now; it holds no chats yet"])
    kith.semantic.load_libraries()
    if as_persona(context):
        server.build_as_personamcp(kith).run("stdio")
        return
    sets = config.tool_sets(",".join(kith.config.get().tool_sets) if tools is None else tools)
    with nullcontext() if read_only else upkeep.running(kith):
        server.build(kith, read_only=read_only, sets=sets).run("stdio")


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
        output.json_value(tour)
        return
    render, stats = renderer(kith), kith.stats()
    output.line(
        f"Imported {stats.messages} messages of {stats.conversations} invented chats "
        f"({', '.join(stats.platforms)})."
    )
    _command("brief", tour.brief.person, "--about", tour.about)
    render.brief(tour.brief)
    _command("contact", "list", *(word for one in tour.where for word in ("--where", one)))
    contact_views.table(tour.cards, kith.contacts.describe(), len(tour.cards), is_filtered=True)
    _command("group", "digest", tour.group, "--date", tour.day)
    output.line(tour.digest.rstrip())
    for question, found in tour.recalls.items():
        _command("recall", question, "--limit", str(len(found.results)))
        render.recall(found)
    for draft, checked in tour.drafts.items():
        _command("style", "check", draft)
        voice.render_check(checked)
    output.line()
    if keep:
        output.line(f"Explore it: kith --home {_quoted(str(keep))} people")
    output.line("Your own chats: kith import FILE --me YOUR_NAME")


def _command(*words: str) -> None:
    output.line()
    output.line("$ kith " + " ".join(map(_quoted, words)), bold=True)


def _quoted(word: str) -> str:
    """In double quotes, which every shell knows."""
    return f'"{word}"' if set(word) & set(" '&();<>|") else word
