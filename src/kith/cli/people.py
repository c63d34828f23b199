"""`people` and its subcommands."""

from typing import TYPE_CHECKING, Annotated

import typer

from kith.cli import output
from kith.cli.browsing import NOTHING_YET, NamePart
from kith.cli.options import Json, Person, open_kith

if TYPE_CHECKING:
    from kith import types

commands = typer.Typer()
people = typer.Typer(help="List the people in your chats, and say who is who.")
commands.add_typer(people, name="people")


@people.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context, name: NamePart = None, as_json: Json = False) -> None:
    if context.invoked_subcommand is None:
        list_people(context, name, as_json)


@people.command("list")
def list_people(context: typer.Context, name: NamePart = None, as_json: Json = False) -> None:
    """List the people, those who wrote most first."""

    def render(found: "list[types.Person]") -> None:
        rows = [
            (
                one.id,
                one.name + (" (you)" if one.is_me else " (private)" if one.private else ""),
                ", ".join(one.other_names[:3]),
                ", ".join(dict.fromkeys(account.platform for account in one.accounts)),
                one.messages,
                (one.last_message_at or "")[:10],
            )
            for one in found
        ]
        headings = ("Id", "Name", "Also", "Platforms", "Messages", "Last")
        output.table(headings, rows, empty="Nobody has that name." if name else NOTHING_YET)

    output.show(open_kith(context).people.list(name=name), as_json, render)


@people.command()
def show(context: typer.Context, person: Person, as_json: Json = False) -> None:
    """Show a person's accounts, and the names that they have had."""
    kith = open_kith(context)

    def render(found: "types.Person") -> None:
        titles = {one.id: one.title for one in kith.conversations.list()}
        _render_summary(found)
        output.line()
        accounts = [
            (a.id, a.platform, a.name, a.external_id or f"in {titles.get(a.conversation_id or '')}")
            for a in found.accounts
        ]
        output.table(("Id", "Platform", "Name", "Known by"), accounts, empty="")
        output.line()
        names = [
            (n.name, n.platform, (n.first_message_at or "")[:10], (n.last_message_at or "")[:10])
            for n in found.name_history
        ]
        output.table(("Wrote as", "On", "From", "To"), names, empty="")

    output.show(kith.people.get(person), as_json, render)


@people.command()
def merge(
    context: typer.Context,
    person: Person,
    others: Annotated[list[str], typer.Argument(help="Who else is the same person.")],
    as_json: Json = False,
) -> None:
    """Make two or more people one. `split` undoes it."""
    output.show(open_kith(context).people.merge(person, *others), as_json, _render_summary)


@people.command()
def split(
    context: typer.Context,
    person: Person,
    account: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Split this account off.")
    ] = None,
    conversation: Annotated[
        str | None, typer.Option(metavar="C", help="Split off their account in this conversation.")
    ] = None,
    platform: Annotated[
        str | None, typer.Option(metavar="NAME", help="Split off their accounts on this platform.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Part people who were taken for one. With no option, part all the accounts."""

    def render(found: "list[types.Person]") -> None:
        for one in found:
            _render_summary(one)

    parted = open_kith(context).people.split(
        person, accounts=account or (), conversation=conversation, platform=platform
    )
    output.show(parted, as_json, render)


@people.command()
def rename(context: typer.Context, person: Person, name: str, as_json: Json = False) -> None:
    """Give someone your own name for them. Their earlier names still find them."""
    output.show(open_kith(context).people.rename(person, name), as_json, _render_summary)


@people.command()
def me(context: typer.Context, person: Person, as_json: Json = False) -> None:
    """Say that this person is you, not whoever was taken for you in their chats."""
    output.show(open_kith(context).people.set_me(person), as_json, _render_summary)


@people.command()
def suggest(context: typer.Context, as_json: Json = False) -> None:
    """List people who may be one person. Nothing is merged."""

    def render(found: "list[types.Suggestion]") -> None:
        for one in found:
            why = "only the same name" if one.strength == "hint" else f"{one.reason} {one.shared}"
            output.line(f"{' and '.join(one.names)}: {why}", bold=True)
            for said in one.evidence:
                output.line(f"  {said.sender}: {' '.join(said.quote.split())}  [{said.message_id}]")
            output.line(f"  kith people merge {' '.join(one.person_ids)}")
        if not found:
            output.line("No two people share a phone number, an address, an id or a name.")

    output.show(open_kith(context).people.suggest(), as_json, render)


def _render_summary(person: "types.Person") -> None:
    also = f", also {', '.join(person.other_names)}" if person.other_names else ""
    output.line(
        f"{person.name} ({person.id}{', you' if person.is_me else ''}{also}): "
        f"{output.counted(len(person.accounts), 'account')}, "
        f"{output.counted(person.messages, 'message')}"
    )
