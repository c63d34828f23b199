"""`messages`, `show`, `conversations`, `set-context` and `stats`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from kith.cli import output
from kith.cli.options import (
    ConversationFilter,
    Json,
    PersonFilter,
    PlatformFilter,
    Since,
    Until,
    as_persona,
    open_kith,
    renderer,
)

if TYPE_CHECKING:
    from kith import types

commands = typer.Typer()

NOTHING_YET = "Nothing here yet. Try `kith import FILE --me NAME`."
NamePart = Annotated[str | None, typer.Option(metavar="TEXT", help="Only names that hold this.")]


@commands.command()
def messages(
    context: typer.Context,
    conversation: ConversationFilter = None,
    person: PersonFilter = None,
    platform: PlatformFilter = None,
    since: Since = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """Print messages, oldest first."""
    kith = open_kith(context)
    found = kith.messages.list(
        conversation=conversation, person=person, platform=platform, since=since, until=until
    )
    if as_json:
        output.json_array(found)
        return
    render = renderer(kith)
    previous = None
    titles = {one.id: one.title for one in kith.conversations.list()}
    for message in found:
        if message.conversation_id != previous:
            previous = message.conversation_id
            output.line(f"— {titles.get(previous, previous)} —", bold=True)
        render.message(message)
    if previous is None:
        output.line("No messages.")


@commands.command()
def show(
    context: typer.Context,
    message_id: Annotated[str, typer.Argument(metavar="ID", help="As in msg_12.")],
    before: Annotated[int, typer.Option(min=0, metavar="N", help="Messages before it.")] = 5,
    after: Annotated[int, typer.Option(min=0, metavar="N", help="Messages after it.")] = 5,
    as_json: Json = False,
) -> None:
    """Show a cited message among its neighbours."""
    kith = open_kith(context)
    passage = kith.messages.around(message_id, before=before, after=after)
    output.show(passage, as_json, lambda found: renderer(kith).passage(found, message_id))


@commands.command()
def conversations(context: typer.Context, name: NamePart = None, as_json: Json = False) -> None:
    """List the conversations."""

    def render(found: "list[types.Conversation]") -> None:
        rows = [
            (
                one.id,
                one.title + (" (private)" if one.private else ""),
                one.platform,
                f"group of {len(one.participants)}" if one.is_group else "direct",
                one.messages,
                (one.first_message_at or "")[:10],
                (one.last_message_at or "")[:10],
            )
            for one in found
        ]
        headings = ("Id", "Title", "Platform", "Kind", "Messages", "First", "Last")
        output.table(headings, rows, empty="None has that title." if name else NOTHING_YET)

    found = open_kith(context).conversations.list(name=name)
    if as_persona(context):
        found = sorted(
            (replace(one, title=one.first_title or one.title) for one in found),
            key=lambda one: one.title,
        )
    output.show(found, as_json or as_persona(context), render)


@commands.command()
def set_context(
    context: typer.Context,
    conversation: str,
    label: Annotated[str, typer.Argument(metavar="CONTEXT", help="Such as business or casual.")],
    as_json: Json = False,
) -> None:
    """Label a conversation's kind of talk, so that its style is measured apart."""
    found = open_kith(context).conversations.set_context(conversation, label)
    output.show(found, as_json, lambda _: output.line(f"{found.title} is now {found.context}."))


@commands.command()
def stats(context: typer.Context, as_json: Json = False) -> None:
    """Count what is stored."""

    def render(found: "types.Stats") -> None:
        rows: list[tuple[str, int]] = [
            ("Messages", found.messages),
            *((f"  on {name}", count) for name, count in found.platforms.items()),
            ("Texts of yours", found.user_messages),
            ("Messages you answered", found.interactions),
            ("Conversations", found.conversations),
            ("People", found.people),
        ]
        output.table(("What", "Count"), rows, empty="")
        if found.first_message_at and found.last_message_at:
            output.line(f"From {found.first_message_at[:10]} to {found.last_message_at[:10]}.")

    output.show(open_kith(context).stats(), as_json, render)
