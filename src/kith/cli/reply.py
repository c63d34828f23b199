"""`reply`: generate, audit, send, and the record of it."""

import sys
from typing import Annotated

import typer

from kith.cli import output, reply_actions, reply_views
from kith.cli.options import Force, Json, Limit, open_kith, renderer

reply = typer.Typer(
    help="Draft a reply, decide on it, and send it. Nothing goes out without your decision.",
    no_args_is_help=True,
    context_settings=reply_actions.EITHER_SPELLING,
)

_CONTACT = typer.Option(metavar="NAME", help="A name or id; may be someone new.")
_REQUEST_ID = typer.Option("--request_id", metavar="ID", help="As in req_20260418093000.")
_DECISION = typer.Option(metavar="D", help="approve, modify or reject.")
Input = Annotated[
    str | None,
    typer.Option(metavar="TEXT", help="The message to answer; - is stdin. [default: their last]"),
]
Reengage = Annotated[bool, typer.Option("--reengage", help="Draft for a silent contact.")]
Drafts = Annotated[
    list[str] | None, typer.Option(metavar="TEXT", help="A draft of your own, as a candidate.")
]
NoModel = Annotated[bool, typer.Option("--no_model", help="Do not ask the model.")]
KnowledgeBase = Annotated[
    str | None,
    typer.Option(
        "--knowledge_base", metavar="FILE", help="A kb_data.json to draw on or learn into."
    ),
]
ModifiedText = Annotated[
    str | None,
    typer.Option("--modified_text", metavar="TEXT", help="For modify: the reply; - is stdin."),
]
Number = Annotated[
    int | None, typer.Option(metavar="N", help="For approve. [default: the most confident]")
]
Retry = Annotated[
    bool, typer.Option("--retry", help="Send again, after a failure or an unknown outcome.")
]
MarkSent = Annotated[
    bool, typer.Option("--mark_sent", help="Record that it went out, and send nothing.")
]
State = Annotated[
    str | None, typer.Option(metavar="S", help="Such as pending, approved, failed or unknown.")
]


@reply.callback(invoke_without_command=True)
def _by_action(
    context: typer.Context,
    action: Annotated[
        str | None, typer.Option(metavar="NAME", help="In place of a command. It prints JSON.")
    ] = None,
    input: Input = None,
    contact: Annotated[str | None, _CONTACT] = None,
    reengage: Reengage = False,
    draft: Drafts = None,
    no_model: NoModel = False,
    knowledge_base: KnowledgeBase = None,
    request_id: Annotated[str | None, _REQUEST_ID] = None,
    decision: Annotated[str | None, _DECISION] = None,
    modified_text: ModifiedText = None,
    candidate: Number = None,
    retry: Retry = False,
    mark_sent: MarkSent = False,
    state: State = None,
    as_json: Json = False,
) -> None:
    reply_actions.run(context, generate, audit, send, list_, show)


def _text(given: str | None) -> str | None:
    return sys.stdin.read().rstrip("\r\n") if given == "-" else given


@reply.command()
def generate(
    context: typer.Context,
    contact: Annotated[str, _CONTACT],
    input: Input = None,
    reengage: Reengage = False,
    draft: Drafts = None,
    no_model: NoModel = False,
    knowledge_base: KnowledgeBase = None,
    as_json: Json = False,
) -> None:
    """Propose replies, and store a request for your decision."""
    kith = open_kith(context)
    found = kith.replies.generate(
        contact,
        _text(input),
        reengage=reengage,
        drafts=draft or (),
        use_model=not no_model,
        knowledge_base=knowledge_base,
    )
    output.show(found, as_json, lambda _: reply_views.generated(found, renderer(kith)))
    reply_views.hint_at_file(kith, knowledge_base)
    output.warn(found.warnings)


@reply.command()
def audit(
    context: typer.Context,
    request_id: Annotated[str, _REQUEST_ID],
    decision: Annotated[str, _DECISION],
    modified_text: ModifiedText = None,
    candidate: Number = None,
    as_json: Json = False,
) -> None:
    """Approve a candidate, give your own text, or reject them all. This sends nothing."""
    found = open_kith(context).replies.audit(
        request_id, decision, modified_text=_text(modified_text), candidate=candidate
    )
    output.show(found, as_json, reply_views.audited)


@reply.command()
def send(
    context: typer.Context,
    request_id: Annotated[str, _REQUEST_ID],
    retry: Retry = False,
    mark_sent: MarkSent = False,
    knowledge_base: KnowledgeBase = None,
    as_json: Json = False,
) -> None:
    """Hand an approved reply to your command or webhook, once. With neither, print it."""
    found = open_kith(context).replies.send(
        request_id, retry=retry, mark_sent=mark_sent, knowledge_base=knowledge_base
    )
    output.show(found, as_json, reply_views.sent)
    output.warn(found.warnings)


@reply.command("list")
def list_(
    context: typer.Context,
    contact: Annotated[str | None, _CONTACT] = None,
    state: State = None,
    limit: Limit = 20,
    as_json: Json = False,
) -> None:
    """List the requests, newest first."""
    found = open_kith(context).replies.list(contact=contact, state=state, limit=limit)
    output.show(found, as_json, reply_views.table)


@reply.command()
def show(
    context: typer.Context, request_id: Annotated[str, _REQUEST_ID], as_json: Json = False
) -> None:
    """Show a request with its candidates and its audit trail."""
    kith = open_kith(context)
    found = kith.replies.get(request_id)
    output.show(found, as_json, lambda _: reply_views.request(found, renderer(kith)))


@reply.command("import")
def import_(context: typer.Context, file: str, as_json: Json = False) -> None:
    """Take in the requests of a reply_history.json."""
    reply_views.filed(open_kith(context).replies.import_file(file), as_json)


@reply.command()
def export(
    context: typer.Context,
    file: Annotated[str, typer.Argument(help="- prints it.")] = "reply_history.json",
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write the requests as a reply_history.json."""
    done = open_kith(context).replies.export(reply_views.destination(file), overwrite=force)
    reply_views.filed(done, as_json, is_quiet=file == "-")
