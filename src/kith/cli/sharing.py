"""`private` and `export`: what may leave Kith."""

import sys
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kith.cli import output
from kith.cli.options import ConversationFilter, Force, Json, PersonFilter, open_kith
from kith.cli.output import counted

if TYPE_CHECKING:
    from kith import types

commands = typer.Typer()


@commands.command()
def private(
    context: typer.Context,
    person: Annotated[
        str | None,
        typer.Option(metavar="P", help="Your chats with them, and their messages in groups."),
    ] = None,
    conversation: Annotated[str | None, typer.Option(metavar="C", help="By title or id.")] = None,
    off: Annotated[bool, typer.Option("--off", help="Show it to them again.")] = False,
    as_json: Json = False,
) -> None:
    """Hide a person or conversation from agents and models. With neither, list what is hidden."""
    if off and not (person or conversation):
        raise typer.BadParameter("--off needs --person or --conversation")
    kith = open_kith(context)
    if person:
        kith.people.set_private(person, not off)
    if conversation:
        kith.conversations.set_private(conversation, not off)
    people = [one for one in kith.people.list() if one.private]
    conversations = [one for one in kith.conversations.list() if one.private]
    rows = [(one.id, one.name) for one in people] + [(one.id, one.title) for one in conversations]
    output.show(
        {"people": people, "conversations": conversations},
        as_json,
        lambda _: output.table(("Id", "Private"), rows, empty="Nothing is private."),
    )


@commands.command()
def export(
    context: typer.Context,
    destination: Annotated[
        str,
        typer.Argument(metavar="[DEST]", help="A file, or for ChatLab a folder; - prints it."),
    ] = "-",
    format_name: Annotated[
        Literal["jsonl", "chatlab"], typer.Option("--format", help="Both import without loss.")
    ] = "jsonl",
    person: PersonFilter = None,
    conversation: ConversationFilter = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write out everything, or what concerns one person or conversation."""
    if as_json and destination == "-":
        raise typer.BadParameter("--json reports on an export to a file; name DEST")

    def render(done: "types.Exported") -> None:
        place = done.files[0] if len(done.files) == 1 else counted(len(done.files), "file")
        chats = counted(done.conversations, "conversation")
        output.line(f"Wrote {counted(done.messages, 'message')} of {chats} to {place}.")

    done = open_kith(context).exports.write(
        sys.stdout.buffer if destination == "-" else destination,
        format=format_name,
        person=person,
        conversation=conversation,
        overwrite=force,
    )
    if done.files:
        output.show(done, as_json, render)
