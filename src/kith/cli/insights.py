"""`insights`, `chart` and `validate`: what a chat is about, as a report, pictures or JSON."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kith.cli import output
from kith.cli.options import (
    ConversationFilter,
    Force,
    Json,
    PersonFilter,
    Since,
    Until,
    open_kith,
    renderer,
)
from kith.errors import AmbiguousNameError, InputError, NotFoundError

if TYPE_CHECKING:
    from kith import types
    from kith.api.kith import Kith

commands = typer.Typer()

Subject = Annotated[
    str | None,
    typer.Argument(
        metavar="[FILE_OR_CONVERSATION]", help="An export, which is not stored; or a title or id."
    ),
]
Input = Annotated[str | None, typer.Option("--input", metavar="FILE", help="The file to read.")]
Me = Annotated[list[str] | None, typer.Option(metavar="NAME_OR_ID", help="Who you are in a file.")]
Order = Annotated[
    Literal["dmy", "mdy", "ymd"] | None, typer.Option(help="For a file that leaves 01/02 open.")
]
Language = Annotated[
    Literal["zh", "en"] | None, typer.Option(help="Of the wording. [default: the chat's]")
]
# These repeat kith.types, which is too slow to load for every command.
Mode = Literal["analyze", "keywords", "intents", "sentiment", "requirements"]
ChartType = Literal[
    "keywords",
    "sentiment",
    "intents",
    "frequency",
    "timeline",
    "interaction",
    "dashboard",
    "relationship",
]
FileKind = Literal["chat_records", "knowledge_base", "analysis", "reply_history"]

_FILE_SUFFIXES = (".json", ".jsonl", ".txt", ".zip", ".csv", ".xlsx", ".html", ".mbox", ".eml")


@commands.command()
def insights(
    context: typer.Context,
    subject: Subject = None,
    file: Input = None,
    conversation: ConversationFilter = None,
    person: PersonFilter = None,
    since: Since = None,
    until: Until = None,
    mode: Annotated[Mode, typer.Option(help="Everything, or just one part.")] = "analyze",
    out: Annotated[
        str | None, typer.Option("--output", "--out", metavar="FILE", help="Also save the JSON.")
    ] = None,
    me: Me = None,
    date_order: Order = None,
    language: Language = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Tell what a chat is about, how it feels, and what you owe."""
    kith = open_kith(context)
    chosen = _Chosen(subject, file, conversation, person, since, until)
    found = chosen.analysed(kith, me, date_order, language)
    document = kith.insights.document(found, mode)
    saved = kith.insights.write(document, out, overwrite=force) if out is not None else None
    if as_json:
        output.json_value(document | ({"file_saved": saved} if saved else {}))
        return

    from kith.cli.insight_report import Report

    Report(found, renderer(kith), kith.insights.wording(found.language)).show(mode, saved)
    output.warn(found.warnings)


@commands.command()
def chart(
    context: typer.Context,
    out: Annotated[str, typer.Option("--output", "--out", metavar="FILE", help="A .png or .svg.")],
    subject: Subject = None,
    kind: Annotated[ChartType, typer.Option("--type", help="What to draw.")] = "dashboard",
    file: Input = None,
    conversation: ConversationFilter = None,
    person: PersonFilter = None,
    since: Since = None,
    until: Until = None,
    me: Me = None,
    date_order: Order = None,
    language: Language = None,
    font: Annotated[str | None, typer.Option(metavar="FILE", help="The font of a .png.")] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Draw a chart of a chat, or of a saved analysis_result.json."""
    kith = open_kith(context)
    chosen = _Chosen(subject, file, conversation, person, since, until)
    source: types.ChatAnalysis | str
    if chosen.file and kith.insights.is_saved_analysis(chosen.file):
        if since or until:
            raise typer.BadParameter("--since and --until need a chat, not a saved analysis")
        source = chosen.file
    else:
        source = chosen.analysed(kith, me, date_order, language)
    drawn = kith.insights.chart(source, kind, out, language=language, font=font, overwrite=force)
    output.show(drawn, as_json, lambda _: output.line(f"Wrote {', '.join(drawn.files)}."))


@commands.command()
def validate(
    context: typer.Context,
    file: Annotated[str, typer.Argument(help="One of wechat-assistant's four JSON files.")],
    kind: Annotated[FileKind | None, typer.Option(help="[default: told by its content]")] = None,
    as_json: Json = False,
) -> None:
    """Check chat records, a knowledge base, an analysis or a reply history."""
    found = open_kith(context).insights.validate(file, kind)
    if as_json:
        output.json_value(found)
    else:
        for one in found.violations:
            output.line(f"{one.path}: {one.message}")
        output.warn(f"{one.path}: {one.message}" for one in found.warnings)
        if found.valid:
            output.line(f"{file} is valid as {found.kind}.")
    if not found.valid:
        count = output.counted(len(found.violations), "violation")
        cause = f"is not valid as {found.kind}: {count}, the first at {found.violations[0].path}"
        raise InputError(cause, file=file)


class _Chosen:
    """What the user asked about: a file if there is one of that name, else stored messages."""

    def __init__(
        self,
        subject: str | None,
        file: str | None,
        conversation: str | None,
        person: str | None,
        since: str | None,
        until: str | None,
    ) -> None:
        named = [one for one in (subject, file, conversation) if one is not None]
        if len(named) > 1 or "" in named:
            raise typer.BadParameter("name one file or one conversation")
        # Unlike `Path`, these take any title without an error.
        is_file = subject and os.path.exists(os.path.expanduser(subject))  # noqa: PTH110, PTH111
        self.file = subject if is_file else file
        self._subject, self._conversation = subject, conversation or subject
        self._person, self._since, self._until = person, since, until
        if self.file and person:
            raise typer.BadParameter("--person chooses among stored chats; import the file first")

    def analysed(
        self, kith: "Kith", me: list[str] | None, date_order: Order, language: Language
    ) -> "types.ChatAnalysis":
        since, until = self._since, self._until
        if self.file:
            return kith.insights.analyse_file(
                self.file, me=me, since=since, until=until, date_order=date_order, language=language
            )
        try:
            return kith.insights.analyse(
                self._conversation, person=self._person, since=since, until=until, language=language
            )
        except AmbiguousNameError:
            # One person may have several chats of that name, as in two apps.
            named = kith.conversations.list(name=self._subject)
            if self._person or not self._subject or any(one.is_group for one in named):
                raise
            return kith.insights.analyse(
                person=self._subject, since=since, until=until, language=language
            )
        except NotFoundError:
            if Path(self._conversation or "").suffix.lower() in _FILE_SUFFIXES and not self._person:
                raise InputError("no such file or conversation", file=self._conversation) from None
            raise
