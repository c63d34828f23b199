"""`ask` and `index`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from kith.cli import output
from kith.cli.finding import FREE_TEXT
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
from kith.cli.output import counted, line

if TYPE_CHECKING:
    from kith import types
    from kith.cli.render import Renderer

commands = typer.Typer()

# Where there is no terminal, progress is a line at each of so many steps.
_STEPS = 20


@commands.command(context_settings=FREE_TEXT)
def ask(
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
    """Answer a question through your model, with checked citations; without one, show evidence."""
    kith = open_kith(context)
    answered = kith.ask(
        question,
        person=person,
        conversation=conversation,
        platform=platform,
        since=since,
        until=until,
        limit=limit,
    )
    output.show(answered, as_json, lambda _: _render(answered, renderer(kith)))
    output.warn(answered.warnings)


def _render(answered: "types.Answered", render: "Renderer") -> None:
    from kith import types

    for statement in answered.statements:
        line(statement.text, bold=True)
        for one in statement.evidence:
            render.evidence(one, lead=f"{one.sender}: ")
    if answered.status == "not_in_chats":
        line("The chats do not answer that.")
    if answered.results and not answered.statements:
        is_unread = answered.model is None and not answered.warnings
        line(f"{'No model is set up. ' * is_unread}The nearest messages:\n")
        found = types.RecallResult(
            retrieval_mode=answered.retrieval_mode,
            results=answered.results,
            relevance=answered.relevance,
            more=False,
        )
        render.recall(found)
    if answered.refused:
        reasons = ", ".join(reason.replace("_", " ") for reason in answered.refused)
        dropped = counted(sum(answered.refused.values()), "statement")
        line(f"Dropped {dropped} that the messages did not bear out ({reasons}).", dim=True)


@commands.command()
def index(
    context: typer.Context,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Stop after this many messages.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Embed the messages that lack a vector, to find them by meaning. Stop it: it resumes."""
    with _progress() as progress:
        done = open_kith(context).semantic.index(limit=limit, progress=progress)
    eligible = counted(done.eligible_messages, "message")
    summary = f"Added {done.added:,}; {done.indexed_messages:,} of {eligible} have vectors."
    output.show(done, as_json, lambda _: line(summary))
    if done.refused:
        refused = counted(done.refused, "message")
        output.warn([f"the endpoint refused {refused}, which are still found by their words"])


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None]]:
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("Indexing", total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)
        return
    reported = {0}

    def report(done: int, total: int) -> None:
        if (step := _STEPS * done // total) not in reported:
            reported.add(step)
            print(f"Indexed {done:,} of {counted(total, 'message')}", file=sys.stderr)

    yield report
