"""`erase`, `delete-person`, `delete-conversation` and `reset`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from kith.cli import output
from kith.cli.options import Json, open_kith
from kith.cli.output import counted
from kith.text.quotes import first_few

if TYPE_CHECKING:
    from kith import types
    from kith.api.erase import Confirm

commands = typer.Typer()

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]

_TITLES_SHOWN = 8


def agrees(statement: str) -> bool:
    question = f"{output.printable(statement)} Go on? [y/N] "
    print(question, end="" if sys.stdin.isatty() else "\n", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().casefold() in ("y", "yes", "是")


def asking(yes: bool) -> "Confirm":
    def confirm(plan: "types.ErasePlan") -> bool:
        titles = first_few(plan.conversations, _TITLES_SHOWN)
        whole = f", with all of {counted(len(plan.conversations), 'conversation')} ({titles})"
        what = counted(plan.messages, "message") + (whole if plan.conversations else "")
        return agrees(f"This erases {what}, for good.")

    return None if yes else confirm


@commands.command()
def erase(
    context: typer.Context,
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="With --lift: what was erased.")
    ] = None,
    person: Annotated[
        str | None,
        typer.Option(metavar="P", help="Your chats with them, and their messages in groups."),
    ] = None,
    conversation: Annotated[str | None, typer.Option(metavar="C", help="By title or id.")] = None,
    message: Annotated[str | None, typer.Option(metavar="ID", help="As in msg_12.")] = None,
    lift: Annotated[
        bool, typer.Option("--lift", help="Let imports bring it back. It restores nothing itself.")
    ] = False,
    list_: Annotated[bool, typer.Option("--list", help="List the erasures that hold.")] = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Forget a person, a conversation or a message, so that no import brings it back."""
    erase = open_kith(context).erase
    named = [one for one in (name, person, conversation, message) if one]
    if list_ and not (named or lift):
        output.show(erase.list(), as_json, _render_erasures)
    elif len(named) != 1 or list_ or (name and not lift):
        raise typer.BadParameter("give one of --person, --conversation and --message, or --list")
    elif lift:
        output.show(erase.lift(named[0]), as_json, _render_lifted)
    elif person:
        output.show(erase.person(person, confirm=asking(yes)), as_json, _render)
    elif conversation:
        output.show(erase.conversation(conversation, confirm=asking(yes)), as_json, _render)
    else:
        output.show(erase.message(named[0], confirm=asking(yes)), as_json, _render)


@commands.command()
def delete_person(
    context: typer.Context, name: str, yes: Yes = False, as_json: Json = False
) -> None:
    """Delete every conversation, groups too, with someone of this name. An import can undo it."""
    erased = open_kith(context).erase.delete_conversations_with(name, confirm=asking(yes))
    output.show(erased, as_json, _render)


@commands.command()
def delete_conversation(
    context: typer.Context, conversation: str, yes: Yes = False, as_json: Json = False
) -> None:
    """Delete a conversation. Importing it again brings it back."""
    erase = open_kith(context).erase
    erased = erase.conversation(conversation, tombstone=False, confirm=asking(yes))
    output.show(erased, as_json, _render)


@commands.command()
def reset(context: typer.Context, yes: Yes = False, as_json: Json = False) -> None:
    """Delete all chats and your names. What you erased earlier stays erased."""
    output.show(open_kith(context).erase.reset(confirm=asking(yes)), as_json, _render)


def _render(erased: "types.Erased") -> None:
    counts = [counted(erased.messages, "message")]
    counts += [counted(erased.conversations, "conversation")] if erased.conversations else []
    counts += [counted(erased.people, "person", "people")] if erased.people else []
    counts += [f"{counted(erased.quotes, 'quote')} in replies"] if erased.quotes else []
    counts += [counted(erased.requests, "reply request")] if erased.requests else []
    counts += [counted(erased.samples, "sample")] if erased.samples else []
    output.line(f"Erased {', '.join(counts)}.")
    if erased.erasure_id:
        output.line(f"Imports will leave it out, until: kith erase --lift {erased.erasure_id}")
    if erased.still_named:
        output.line()
        output.line(
            f"Still named in {counted(erased.still_named_total, 'message')} of other people "
            "(erase one with --message ID):"
        )
    for one in erased.still_named:
        output.line(f"  {one.message_id}  {one.sender}: {' '.join(one.quote.split())}")
    output.warn(
        f"Kith does not change this file, which may hold the words: {path}"
        for path in erased.unreached_files
    )
    if erased.pending:
        output.warn(
            ["another process is reading, or the disk is full; a later run wipes the bytes"]
        )


def _render_erasures(found: "list[types.Erasure]") -> None:
    rows = [(one.id, one.erased_at[:10], one.of) for one in found]
    output.table(("Id", "Day", "Of a"), rows, empty="Nothing is erased.")


def _render_lifted(lifted: "list[types.Erasure]") -> None:
    output.line(f"Lifted {', '.join(one.id for one in lifted)}. An import can bring it back now.")
