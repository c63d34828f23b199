"""`kb`: the samples, intents and templates that replies are drawn from."""

import json
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from kith.cli import output, reply_actions, reply_views
from kith.cli.options import Force, Json, open_kith
from kith.cli.reply_views import cell, filed
from kith.errors import InvalidArgumentError

if TYPE_CHECKING:
    from kith import types

kb = typer.Typer(
    help="The knowledge base of samples, intents and templates for replies.",
    no_args_is_help=True,
    context_settings=reply_actions.EITHER_SPELLING,
)

_SAMPLES = typer.Option(metavar="FILE", help="A JSON array of {input, output, intent, tags}.")
_TEXT = typer.Option(metavar="WORDS", help="A message to find samples for.")
_INTENT = typer.Option(metavar="NAME", help="The intent's name.")
_PATTERNS = typer.Option(metavar="LIST", help="Its keywords, with commas.")
_TEMPLATE_TYPE = typer.Option("--template_type", metavar="NAME", help="The intent it is for.")
_CONTENT = typer.Option(metavar="TEXT", help="The template.")
_TOP_K = typer.Option("--top_k", metavar="N", help="At most this many results.")
KbFile = Annotated[
    str | None,
    typer.Option("--kb_file", metavar="FILE", help="Work on this kb_data.json, not on the home's."),
]
Contact = Annotated[str | None, typer.Option(metavar="NAME", help="For this contact alone.")]
Responses = Annotated[
    str | None, typer.Option(metavar="LIST", help="Stock replies, with commas or as a JSON array.")
]
Input = Annotated[str | None, typer.Option(metavar="TEXT", help="A message.")]
Response = Annotated[str | None, typer.Option(metavar="TEXT", help="Your reply to it.")]
FromHistory = Annotated[
    bool, typer.Option("--from_history", help="Learn from your real replies in chats of two.")
]


@kb.callback(invoke_without_command=True)
def _by_action(
    context: typer.Context,
    action: Annotated[
        str | None, typer.Option(metavar="NAME", help="In place of a command. It prints JSON.")
    ] = None,
    kb_file: KbFile = None,
    samples: Annotated[str | None, _SAMPLES] = None,
    text: Annotated[str | None, _TEXT] = None,
    top_k: Annotated[int | None, _TOP_K] = None,
    intent: Annotated[str | None, _INTENT] = None,
    patterns: Annotated[str | None, _PATTERNS] = None,
    responses: Responses = None,
    template_type: Annotated[str | None, _TEMPLATE_TYPE] = None,
    content: Annotated[str | None, _CONTENT] = None,
    input: Input = None,
    response: Response = None,
    contact: Contact = None,
    from_history: FromHistory = False,
    as_json: Json = False,
) -> None:
    reply_actions.run(context, add, query, add_intent, add_template, learn, stats, list_)


@kb.command()
def add(
    context: typer.Context,
    samples: Annotated[str, _SAMPLES],
    kb_file: KbFile = None,
    as_json: Json = False,
) -> None:
    """Add samples, to be proposed to anyone."""
    filed(open_kith(context).kb.add(samples, file=kb_file), as_json)


@kb.command()
def query(
    context: typer.Context,
    text: Annotated[str, _TEXT],
    top_k: Annotated[int, _TOP_K] = 5,
    contact: Contact = None,
    kb_file: KbFile = None,
    as_json: Json = False,
) -> None:
    """Find the samples that are most like a message."""
    kith = open_kith(context)
    reply_views.hint_at_file(kith, kb_file)
    found = kith.kb.query(text, top_k=top_k, contact=contact, file=kb_file)
    rows = [(f"{one.similarity:.2f}", *_row(one)) for one in found.results]
    headings = ("Similarity", *_HEADINGS)
    output.show(
        found, as_json, lambda _: output.table(headings, rows, empty="No sample is like it.")
    )
    output.warn(found.warnings)


@kb.command()
def add_intent(
    context: typer.Context,
    intent: Annotated[str, _INTENT],
    patterns: Annotated[str, _PATTERNS],
    responses: Responses = None,
    kb_file: KbFile = None,
    as_json: Json = False,
) -> None:
    """Create or replace an intent: the keywords that select it, and its stock replies."""
    lists = _listed(patterns, "[,，]"), _listed(responses or "", ",")
    filed(open_kith(context).kb.add_intent(intent, *lists, file=kb_file), as_json)


def _listed(typed: str, comma: str) -> list[str]:
    with suppress(ValueError, RecursionError):
        found = json.loads(typed)
        if isinstance(found, list) and all(isinstance(one, str) for one in found):
            return found
    return re.split(comma, typed)


@kb.command()
def add_template(
    context: typer.Context,
    template_type: Annotated[str, _TEMPLATE_TYPE],
    content: Annotated[str, _CONTENT],
    kb_file: KbFile = None,
    as_json: Json = False,
) -> None:
    """Add a reply that is proposed for an intent."""
    filed(open_kith(context).kb.add_template(template_type, content, file=kb_file), as_json)


@kb.command()
def learn(
    context: typer.Context,
    input: Input = None,
    response: Response = None,
    contact: Contact = None,
    from_history: FromHistory = False,
    limit: Annotated[
        int, typer.Option(min=1, metavar="N", help="With --from_history: the latest N of a chat.")
    ] = 200,
    kb_file: KbFile = None,
    as_json: Json = False,
) -> None:
    """Learn one message and its reply, or your real past replies."""
    knowledge = open_kith(context).kb
    if from_history and (input or response or kb_file):
        raise InvalidArgumentError("--from_history takes no --input, --response or --kb_file")
    if from_history:
        filed(knowledge.learn_from_history(contact=contact, limit=limit), as_json)
    elif input is None or response is None:
        raise InvalidArgumentError("learn needs --input and --response, or --from_history")
    else:
        filed(knowledge.learn(input, response, contact=contact, file=kb_file), as_json)


@kb.command()
def stats(context: typer.Context, kb_file: KbFile = None, as_json: Json = False) -> None:
    """Count the samples, intents and templates."""
    kith = open_kith(context)
    reply_views.hint_at_file(kith, kb_file)
    found = kith.kb.stats(file=kb_file)
    counts = found.stats
    text = (
        f"{output.counted(counts.total_samples, 'sample')} ({counts.shared_samples:,} shared), "
        f"{output.counted(counts.total_intents, 'intent')}, "
        f"{output.counted(counts.total_templates, 'template')}."
    )
    output.show(found, as_json, lambda _: output.line(text))
    output.warn(found.warnings)


@kb.command("list")
def list_(
    context: typer.Context,
    contact: Contact = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="The latest N samples.")] = 50,
    kb_file: KbFile = None,
    as_json: Json = False,
) -> None:
    """List the samples, intents and templates."""
    found = open_kith(context).kb.list(contact=contact, limit=limit, file=kb_file)
    output.show(found, as_json, _render)
    output.warn(found.warnings)


_HEADINGS = ("Id", "For", "Input", "Output")


def _row(one: "types.Sample") -> tuple[str, ...]:
    return (
        one.id or "",
        "anyone" if one.shared else one.contact or "",
        cell(one.input),
        cell(one.output),
    )


def _render(found: "types.KnowledgeList") -> None:
    output.table(_HEADINGS, list(map(_row, found.samples)), empty="No samples.")
    if found.total_samples > len(found.samples):
        output.line(f"The latest {len(found.samples):,} of {found.total_samples:,}.", dim=True)
    for name, intent in found.intents.items():
        output.line(f"Intent {name}: {', '.join(intent.patterns)}")
        for response in intent.responses:
            output.line(f"  {cell(response)}")
    for name, templates in found.templates.items():
        for template in templates:
            output.line(f"Template for {name}: {cell(template)}")


@kb.command()
def share(
    context: typer.Context,
    samples: Annotated[list[str], typer.Argument(metavar="ID...", help="As in sample_3.")],
    off: Annotated[bool, typer.Option("--off", help="Keep them for their contact again.")] = False,
    as_json: Json = False,
) -> None:
    """Let what you said to one contact be proposed to anyone."""
    filed(open_kith(context).kb.share(samples, shared=not off), as_json)


@kb.command()
def remove(
    context: typer.Context,
    samples: Annotated[list[str] | None, typer.Argument(metavar="[ID]...")] = None,
    intent: Annotated[str | None, _INTENT] = None,
    template_type: Annotated[str | None, _TEMPLATE_TYPE] = None,
    as_json: Json = False,
) -> None:
    """Remove samples, an intent, or the templates of a type."""
    done = open_kith(context).kb.remove(samples or (), intent=intent, templates=template_type)
    filed(done, as_json)


@kb.command("import")
def import_(context: typer.Context, file: str, as_json: Json = False) -> None:
    """Merge a kb_data.json into the home's knowledge base."""
    filed(open_kith(context).kb.import_file(file), as_json)


@kb.command()
def export(
    context: typer.Context,
    file: Annotated[str, typer.Argument(help="- prints it.")] = "kb_data.json",
    shared_only: Annotated[
        bool, typer.Option("--shared_only", help="Leave out what is for one contact.")
    ] = False,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write the home's knowledge base as a kb_data.json."""
    where = reply_views.destination(file)
    done = open_kith(context).kb.export(where, shared_only=shared_only, overwrite=force)
    filed(done, as_json, is_quiet=file == "-")
