"""`contact`: cards, corrections, the context for a reply, verdicts, the funnel and hand-over."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kith.cli import contact_views, output
from kith.cli.finding import FREE_TEXT
from kith.cli.options import (
    Force,
    Json,
    Person,
    PlatformFilter,
    SchemaName,
    open_kith,
    renderer,
)
from kith.errors import InputError

if TYPE_CHECKING:
    from kith import types

commands = typer.Typer()
contact = typer.Typer(
    help="Facts about contacts, with their words as evidence.", no_args_is_help=True
)
commands.add_typer(contact, name="contact")

FieldName = Annotated[str, typer.Argument(metavar="FIELD", help="Its name or label.")]
Where = Annotated[
    list[str] | None,
    typer.Option(metavar="COND", help="As city=杭州, 'budget>20万', '!area' or verdict=follow."),
]
ActiveSince = Annotated[
    str | None, typer.Option("--since", metavar="DATE", help="Only those in touch since this day.")
]
Groups = Annotated[bool, typer.Option("--groups", help="Also those met only in groups.")]
Author = Annotated[str | None, typer.Option(metavar="NAME", help="[default: your name]")]


@contact.command()
def show(
    context: typer.Context, person: Person, schema: SchemaName = None, as_json: Json = False
) -> None:
    """Show a contact's facts, with their words and how far to trust each."""
    kith = open_kith(context)
    card = kith.contacts.card(person, schema=schema)
    output.show(card, as_json, lambda _: contact_views.card(card, renderer(kith)))


@contact.command("list")
def list_cards(
    context: typer.Context,
    where: Where = None,
    sort: Annotated[
        str | None,
        typer.Option(metavar="FIELD", help="Or name, last_message or facts; -FIELD descends."),
    ] = None,
    reliability: Annotated[
        Literal["high", "medium", "low"] | None,
        typer.Option(case_sensitive=False, help="Count only facts at least this reliable."),
    ] = None,
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="Part of the name.")] = None,
    platform: PlatformFilter = None,
    since: ActiveSince = None,
    groups: Groups = False,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N.")] = None,
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write a .csv or .xlsx; - prints CSV.")
    ] = None,
    force: Force = False,
    schema: SchemaName = None,
    as_json: Json = False,
) -> None:
    """List contacts with their facts. Each --where must hold."""
    if as_json and out == "-":
        raise typer.BadParameter("--json and --out - both want standard output")
    contacts = open_kith(context).contacts
    found = contacts.cards(
        schema=schema,
        where=where or (),
        reliability=reliability,
        name=name,
        platform=platform,
        since=since,
        with_groups=groups,
        sort=sort,
    )
    cards = found[:limit]
    destination = sys.stdout.buffer if out == "-" else out
    if destination is not None:
        path = contacts.write_table(cards, destination, schema=schema, overwrite=force)
        if path and not as_json:
            output.line(f"Wrote {output.counted(len(cards), 'contact')} to {path}.")
    if as_json:
        output.json_array(cards)
    elif destination is None:
        contact_views.table(cards, contacts.describe(schema), len(found), is_filtered=bool(where))


@contact.command("set", context_settings=FREE_TEXT)
def set_field(
    context: typer.Context,
    person: Person,
    field: FieldName,
    value: Annotated[str, typer.Argument(help="As you would write it: 20-25万, 三室两厅.")],
    schema: SchemaName = None,
    as_json: Json = False,
) -> None:
    """Set a field. That holds until you lift it; what they say later is shown beside it."""
    kith = open_kith(context)
    card = kith.contacts.set(person, field, value, schema=schema)
    output.show(card, as_json, lambda _: contact_views.card(card, renderer(kith)))


@contact.command()
def unset(
    context: typer.Context,
    person: Person,
    field: FieldName,
    lift: Annotated[
        bool, typer.Option("--lift", help="Undo set or unset, so that their own words count.")
    ] = False,
    schema: SchemaName = None,
    as_json: Json = False,
) -> None:
    """Empty a field. That holds until you lift it."""
    kith = open_kith(context)
    card = (kith.contacts.lift if lift else kith.contacts.unset)(person, field, schema=schema)
    output.show(card, as_json, lambda _: contact_views.card(card, renderer(kith)))


@contact.command("context")
def reply_context(
    context: typer.Context,
    person: Person,
    seen: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="JSON array of {text, is_me} just read; - is stdin."),
    ] = None,
    schema: SchemaName = None,
    as_json: Json = False,
) -> None:
    """Print what to know before replying: the latest talk, a summary and the facts."""
    found = open_kith(context).contacts.context(person, seen=_seen(seen), schema=schema)
    output.show(found, as_json, lambda _: output.line(found.prompt))
    output.warn(filter(None, [found.summary.problem]))


def _seen(source: str | None) -> "list[types.LiveMessage]":
    import msgspec

    from kith.types import LiveMessage

    if source is None:
        return []
    try:
        text = sys.stdin.read() if source == "-" else Path(source).read_text(encoding="utf-8-sig")
        return msgspec.json.decode(text, type=list[LiveMessage])
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"is no JSON array of messages: {error}", file=source) from None


@contact.command()
def verdict(
    context: typer.Context,
    person: Person,
    judgement: Annotated[
        str | None, typer.Argument(metavar="[VERDICT]", help="follow, later or no.")
    ] = None,
    reason: Annotated[list[str] | None, typer.Option(metavar="TEXT", help="Why.")] = None,
    evidence: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="A message that shows it.")
    ] = None,
    author: Author = None,
    as_json: Json = False,
) -> None:
    """Record whether they are worth following up. Without VERDICT, show the history."""
    if judgement is None and (reason or evidence or author):
        raise typer.BadParameter("give the verdict: follow, later or no")
    kith = open_kith(context)
    if judgement is None:
        found = kith.contacts.verdicts(person)
    else:
        grounds = {"reasons": reason or (), "evidence": evidence or ()}
        found = kith.contacts.judge(person, judgement, author=author, **grounds)

    def render(found: "types.Verdicts") -> None:
        output.line(f"{found.person}  ({found.person_id})", bold=True)
        for one in found.verdicts:
            renderer(kith).verdict(one)
        if not found.verdicts:
            output.line("No verdict yet.")

    output.show(found, as_json, render)


@contact.command()
def funnel(
    context: typer.Context,
    where: Where = None,
    platform: PlatformFilter = None,
    since: ActiveSince = None,
    groups: Groups = False,
    schema: SchemaName = None,
    as_json: Json = False,
) -> None:
    """Count the contacts, those who have spoken, and those of whom each fact is known."""
    kith = open_kith(context)
    found = kith.contacts.funnel(
        schema=schema, where=where or (), platform=platform, since=since, with_groups=groups
    )
    output.show(found, as_json, lambda _: contact_views.funnel(found, renderer(kith)))


@contact.command()
def handover(
    context: typer.Context,
    person: Person,
    out: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Write a .md to read, or a .json for `kith import`."),
    ] = None,
    received: Annotated[
        bool, typer.Option("--received", help="Show the last pack that a colleague gave you.")
    ] = False,
    author: Author = None,
    force: Force = False,
    schema: SchemaName = None,
    as_json: Json = False,
) -> None:
    """Make the pack that a colleague needs to take a contact over."""
    contacts = open_kith(context).contacts
    if received:
        pack = contacts.received(person, schema=schema)
    else:
        pack = contacts.handover(person, schema=schema, author=author)
    paths = [contacts.write_handover(pack, one, overwrite=force) for one in out or ()]
    text = f"Wrote {', '.join(map(str, paths))}." if paths else pack.markdown.rstrip()
    output.show(pack, as_json, lambda _: output.line(text))


@contact.command()
def schemas(context: typer.Context, as_json: Json = False) -> None:
    """List the schemas and their fields."""
    kith = open_kith(context)
    in_use = kith.contacts.describe()
    found = [one for one in kith.contacts.schemas() if one.name != in_use.name]
    output.show([in_use, *found], as_json, contact_views.schemas)
