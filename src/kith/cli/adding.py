"""`add`: one live message, or a note."""

import sys
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kith.cli import output
from kith.cli.finding import FREE_TEXT
from kith.cli.options import Json, open_kith

if TYPE_CHECKING:
    from kith import types

commands = typer.Typer()


@commands.command(context_settings=FREE_TEXT)
def add(
    context: typer.Context,
    person: Annotated[str, typer.Argument(help="Whom the chat is with; in a group, who spoke.")],
    text: Annotated[str, typer.Argument(help="The words; - reads them from standard input.")],
    author: Annotated[Literal["them", "me"], typer.Option("--from", help="Who said it.")] = "them",
    note: Annotated[
        bool, typer.Option("--note", help="A remark of your own on them, which nobody said.")
    ] = False,
    at: Annotated[
        str | None, typer.Option(metavar="TIME", help="As 2025-03-14 09:30. [default: now]")
    ] = None,
    external_id: Annotated[
        str | None, typer.Option("--id", help="The platform's id, so that a repeat adds nothing.")
    ] = None,
    conversation: Annotated[
        str | None, typer.Option(metavar="C", help="[default: your latest chat with them]")
    ] = None,
    platform: Annotated[str | None, typer.Option(metavar="NAME", help="Such as wechat.")] = None,
    new: Annotated[
        bool, typer.Option("--new", help="A new contact, however like a known name.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Append a message that was just said, or a note on someone."""
    from kith.types import LiveMessage

    if note and (conversation or platform or external_id or new):
        raise typer.BadParameter("--note goes with --at alone")
    text = sys.stdin.read().rstrip("\r\n") if text == "-" else text
    messages = open_kith(context).messages
    if note:
        added = messages.add_note(person, text, timestamp=at)
    else:
        is_me = author == "me" or (conversation is not None and person.lower() in ("me", "我"))
        said = LiveMessage(text=text, is_me=is_me, timestamp=at, external_id=external_id)
        speaker = None if conversation and is_me else person
        added = messages.add(speaker, said, conversation=conversation, platform=platform, new=new)

    def render(added: "types.Added") -> None:
        about = f"{added.person} ({added.person_id})" if added.person_id else added.conversation_id
        if added.duplicate:
            output.line(f"That is stored already, for {about}.")
        elif added.message_id:
            output.line(f"Added {added.message_id} for {about}.")
        else:
            output.line("Nothing was stored: it is erased, or past the retention period.")

    output.show(added, as_json, render)
