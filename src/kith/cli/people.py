"""`people` and its subcommands."""

from typing import TYPE_CHECKING

import typer

from kith.cli import output
from kith.cli.browsing import NOTHING_YET, NamePart
from kith.cli.options import Json, open_kith

if TYPE_CHECKING:
    from kith import types

commands = typer.Typer()
people = typer.Typer(help="List the people in your chats.")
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
