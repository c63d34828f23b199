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
    Since,
    Until,
    open_kith,
    renderer,
)

commands = typer.Typer()

# A query may begin with a hyphen, as -5 or -_- do.
_FREE_TEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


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
    as_json: Json = False,
) -> None:
    """Tell what is known of a person, with where they said it."""
    kith = open_kith(context)
    output.show(kith.brief(person, about=about, budget=budget), as_json, renderer(kith).brief)


@commands.command(context_settings=_FREE_TEXT)
def recall(
    context: typer.Context,
    question: Annotated[str, typer.Argument(help="In plain Chinese or English.")],
    person: PersonFilter = None,
    conversation: ConversationFilter = None,
    platform: PlatformFilter = None,
    since: Since = None,
    until: Until = None,
    limit: Limit = 10,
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
    )
    output.show(found, as_json, renderer(kith).recall)


@commands.command(context_settings=_FREE_TEXT)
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
    limit: Limit = 20,
    as_json: Json = False,
) -> None:
    """Find and count the messages that have these words."""
    kith = open_kith(context)
    found = kith.search(
        query,
        author=author,
        person=person,
        conversation=conversation,
        platform=platform,
        since=since,
        until=until,
        limit=limit,
    )
    output.show(found, as_json, renderer(kith).search)
