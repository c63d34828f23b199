"""`refresh` and `model`: reading what is due, and the models that may help."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from kith.cli import output
from kith.cli.options import Json, SchemaName, Since, open_kith
from kith.cli.output import counted, line

if TYPE_CHECKING:
    from kith import types

commands = typer.Typer()
model = typer.Typer(help="Models, which are off until you set them up.", no_args_is_help=True)
commands.add_typer(model, name="model")


@commands.command()
def refresh(
    context: typer.Context,
    person: Annotated[str | None, typer.Option(metavar="P", help="Only this contact.")] = None,
    schema: SchemaName = None,
    budget: Annotated[
        int | None,
        typer.Option(min=1, metavar="CALLS", help="The most calls. [default: model_budget]"),
    ] = None,
    rules_only: Annotated[bool, typer.Option("--rules-only", help="Call no model.")] = False,
    as_json: Json = False,
) -> None:
    """Read what is due, with the model if one is set up. Stop it at any time: it resumes."""
    with output.counting("job") as progress:
        done = open_kith(context).jobs.refresh(
            person=person, schema=schema, budget=budget, rules_only=rules_only, progress=progress
        )
    output.show(done, as_json, _render_refresh)
    output.warn([f"the model stopped: {done.stopped_because}"] if done.stopped_because else [])


def _render_refresh(done: "types.Refreshed") -> None:
    contacts = counted(done.contacts, "contact")
    line(f"{done.with_a_fact:,} of {contacts} have a fact ({done.schema_name}).")
    if done.model:
        read = f"{counted(done.windows_read, 'window')}"
        written = counted(done.summaries, "summary", "summaries")
        line(f"{done.model} read {read} and wrote {written}, in {counted(done.calls, 'call')}.")
    if done.refused:
        line(f"The gate refused: {_by_reason(done.refused)}.")
    if done.failed:
        line(f"Failed: {_by_reason(done.failed)}.")
    if done.remaining:
        line(f"{counted(done.remaining, 'job')} still due; run `kith refresh` again.")


@model.command()
def prepare(
    context: typer.Context,
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[MODEL]",
            help="Its name on Hugging Face, or a folder. [default: as configured]",
        ),
    ] = None,
    revision: Annotated[
        str | None,
        typer.Option(metavar="REV", help="A commit, tag or branch. [default: as pinned, or main]"),
    ] = None,
    reranker: Annotated[
        bool, typer.Option("--reranker", help="Prepare the reranker, which is for English only.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Download a model for finding by meaning, and pin it. None of your chats is sent."""
    semantic = open_kith(context).semantic
    done = (semantic.prepare_reranker if reranker else semantic.prepare)(name, revision=revision)
    then = "" if reranker else " Now run `kith index`."
    summary = f"Prepared {done.model} at the pinned revision {done.revision}.{then}"
    output.show(done, as_json, lambda _: line(summary))


@model.command()
def check(context: typer.Context, as_json: Json = False) -> None:
    """Ask the endpoint one question, which holds none of your chats."""
    found = open_kith(context).jobs.check()
    output.show(found, as_json, lambda _: line(f"{found.model} answered in {found.seconds} s."))


@model.command()
def usage(context: typer.Context, since: Since = None, as_json: Json = False) -> None:
    """Report calls, tokens, failures, and what the gate let through and refused."""

    def render(uses: "list[types.ModelUse]") -> None:
        output.table(
            (
                "Reader",
                "Task",
                "Jobs",
                "Calls",
                "Tokens in",
                "Out",
                "Accepted",
                "Refused",
                "Failed",
            ),
            [
                (
                    *(use.reader, use.task, use.jobs, use.calls, use.input_tokens),
                    *(use.output_tokens, use.accepted),
                    *map(_by_reason, (use.refused, use.failed)),
                )
                for use in uses
            ],
            empty="No model or agent has read anything.",
        )

    output.show(open_kith(context).jobs.usage(since=since), as_json, render)


def _by_reason(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {reason.replace('_', ' ')}" for reason, count in counts.items())
