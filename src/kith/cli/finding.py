"""`brief`, `recall` and `search`."""

from typing import Annotated, Literal

import typer

from kith.cli import output
from kith.cli.options import (
    ConversationFilter,
    Json,
    Limit,
    PersonFilter,
    PlatformFilter,
    SchemaName,
    Since,
    Until,
    as_persona,
    open_kith,
    renderer,
)

commands = typer.Typer()

# A query may begin with a hyphen, as -5 or -_- do.
FREE_TEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


@commands.command()
def brief(
    context: typer.Context,
    person: Annotated[str, typer.Argument(help="A name or id.")],
    about: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Add what they said on this subject.")
    ] = None,
    budget: Annotated[
        int, typer.Option(min=1, metavar="CHARS", help="The most characters, counted as JSON.")
    ] = 6000,
    schema: SchemaName = None,
    as_json: Json = False,
) -> None:
    """Tell what is known of a person, with where they said it."""
    kith = open_kith(context)
    found = kith.brief(person, about=about, budget=budget, schema=schema)
    output.show(found, as_json, renderer(kith).brief)


@commands.command(context_settings=FREE_TEXT)
def recall(
    context: typer.Context,
    question: Annotated[str, typer.Argument(help="In plain Chinese or English.")],
    person: PersonFilter = None,
    conversation: ConversationFilter = None,
    platform: PlatformFilter = None,
    since: Since = None,
    until: Until = None,
    limit: Limit = 10,
    explain: Annotated[bool, typer.Option("--explain", help="Show why each ranks.")] = False,
    as_json: Json = False,
) -> None:
    """Find the messages that answer a question."""
    kith = open_kith(context)
    found = kith.recall(
        question,
        person=person,
        conversation=conversation,
        platform=platform,
        since=since,
        until=until,
        limit=limit,
        explain=explain,
    )
    if not (as_json or found.results or any(one.messages for one in kith.conversations.list())):
        output.line(f"{kith.home} holds no messages yet. Bring chats in with `kith import`.")
        return
    output.show(found, as_json, renderer(kith).recall)


@commands.command(context_settings=FREE_TEXT)
def search(
    context: typer.Context,
    query: Annotated[str, typer.Argument(help='Words and "quoted phrases"; all must match.')],
    author: Annotated[
        Literal["me", "them", "anyone"], typer.Option("--from", help="Who said it.")
    ] = "anyone",
    person: PersonFilter = None,
    conversation: ConversationFilter = None,
    platform: PlatformFilter = None,
    since: Since = None,
    until: Until = None,
    limit: Annotated[
        int | None, typer.Option(metavar="N", help="At most this many results. [default: 20]")
    ] = None,
    as_json: Json = False,
) -> None:
    """Find and count the messages that have these words."""
    kith = open_kith(context)
    if as_persona(context):
        if author != "anyone" or conversation or since or until:
            raise typer.BadParameter("those filters are for `kith search`")
        limit = 5 if limit is None else limit
        output.json_value(kith.style.search(query, person=person, platform=platform, limit=limit))
        return
    found = kith.search(
        query,
        author=author,
        person=person,
        conversation=conversation,
        platform=platform,
        since=since,
        until=until,
        limit=20 if limit is None else limit,
    )
    output.show(found, as_json, renderer(kith).search)
