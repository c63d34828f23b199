"""`import`, `imports` and `formats`."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kith.cli import output
from kith.cli.options import Json, as_persona, open_kith
from kith.cli.output import counted

if TYPE_CHECKING:
    from kith import types
    from kith.api.imports import ImportOptions
    from kith.api.kith import Kith

_SENDERS_SHOWN = 8

commands = typer.Typer()
imports = typer.Typer(help="List imports, or undo one.")
commands.add_typer(imports, name="imports")


@commands.command("import")
def import_(
    context: typer.Context,
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FORMAT] PATH...",
            help="Files, folders or ZIPs; - reads pasted text. The format need not be named.",
        ),
    ] = None,
    me: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME_OR_ID", help="Which sender is you. Remembered as a default."),
    ] = None,
    observer: Annotated[
        bool, typer.Option("--observer", help="Accept chats in which you never spoke.")
    ] = False,
    assistant: Annotated[
        bool, typer.Option("--assistant", help="These are chats with an AI assistant.")
    ] = False,
    timezone: Annotated[
        str | None,
        typer.Option(metavar="ZONE", help="The zone of times that name none, as Asia/Shanghai."),
    ] = None,
    month_first: Annotated[
        bool | None,
        typer.Option("--month-first/--no-month-first", help="Read 3/4/25 as March 4, or 3 April."),
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None, typer.Option(help="The same, with year first too.")
    ] = None,
    date: Annotated[
        str | None, typer.Option(metavar="DAY", help="The day of messages that carry none.")
    ] = None,
    columns: Annotated[
        str | None,
        typer.Option(metavar="FIELD=HEADING,...", help="Map a spreadsheet: sender=Who,text=Said."),
    ] = None,
    conversation_id: Annotated[
        str | None,
        typer.Option(
            metavar="ID",
            help="For WhatsApp and pasted WeChat text: your name for the chat. "
            "Give the same one each time to continue it.",
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what the files hold, and write nothing.")
    ] = False,
    watch: Annotated[
        str | None, typer.Option(metavar="DIR", help="Keep importing what appears in this folder.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Import chats from exports. Importing again adds nothing."""
    kith = open_kith(context)
    format_name, paths, as_json = None, paths or [], as_json or as_persona(context)
    _refuse_unquoted(paths)
    if len(paths) > (0 if watch or as_persona(context) else 1) and paths[
        0
    ].casefold() in _format_names(kith):
        format_name, *paths = paths
    if bool(paths) == bool(watch) or (watch and dry_run):
        raise typer.BadParameter("give either PATH... (and perhaps --dry-run), or --watch DIR")
    if month_first is not None:
        date_order = date_order or ("mdy" if month_first else "dmy")
    options: ImportOptions = {
        "format": format_name,
        "me": me or (),
        "observer": observer,
        "assistant": assistant,
        "conversation_id": conversation_id,
        "unsigned_notices": not as_persona(context),
        "timezone": timezone,
        "date_order": date_order,
        "day": date,
        "columns": _column_map(columns),
    }
    if watch:
        _report(kith.imports.watch(watch, **options), watch, as_json)
        return
    inputs = [_pasted() if path == "-" else path for path in paths]
    with _progress_bar() as options["progress"]:
        result = (kith.imports.preview if dry_run else kith.imports.add)(*inputs, **options)
    output.show(result, as_json, _render)


def _refuse_unquoted(paths: list[str]) -> None:
    whole = " ".join(paths)
    with suppress(OSError):  # Many paths, joined, are too long for a name.
        if len(paths) > 1 and Path(whole).exists() and not Path(paths[-1]).exists():
            raise typer.BadParameter(f'a name with spaces needs quotation marks: "{whole}"')


def _format_names(kith: "Kith") -> set[str]:
    return {one.name for one in kith.imports.formats()}


def _report(arrivals: "Iterator[types.Arrival]", folder: str, as_json: bool) -> None:
    """Until it is stopped. As JSON it is one array, so that is printed only then."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print(f"Watching {output.printable(folder)}. Stop with Ctrl-C.", file=sys.stderr)
    seen = []
    with suppress(KeyboardInterrupt), redirect_stdout(sys.stderr if as_json else sys.stdout):
        for arrival in arrivals:
            seen.append(arrival)
            output.warn([arrival.error] if arrival.error else [])
            if arrival.result:
                output.line(arrival.path, dim=True)
                _render(arrival.result)
            sys.stdout.flush()
    if as_json:
        output.json_value(seen)


def _render(result: "types.ImportResult | types.ImportPreview") -> None:
    from kith.types import ImportResult

    output.warn(result.warnings)
    if isinstance(result, ImportResult):
        _render_result(result)
    else:
        _render_preview(result)


def _render_preview(preview: "types.ImportPreview") -> None:
    def senders(chat: "types.ChatPreview") -> str:
        shown = (
            f"{one.name}{f' [{one.id}]' if one.id else ''}{' (you)' if one.is_me else ''}"
            f": {one.messages:,}"
            for one in chat.senders[:_SENDERS_SHOWN]
        )
        more = len(chat.senders) - _SENDERS_SHOWN
        return "\n".join([*map(output.on_one_line, shown), *[f"and {more} more"] * (more > 0)])

    rows = [
        (
            c.title,
            c.messages,
            (c.first_message_at or "")[:10],
            (c.last_message_at or "")[:10],
            senders(c),
        )
        for c in preview.chats
    ]
    output.table(("Chat", "Messages", "First", "Last", "Senders"), rows, empty="")
    output.line(
        f"Format {preview.format}: {counted(preview.messages, 'message')} in "
        f"{counted(len(preview.chats), 'chat')}. Times without a zone would be read as "
        f"{preview.timezone}. Nothing was written."
    )


def _render_result(result: "types.ImportResult") -> None:
    details = [
        f"{count:,} {what}"
        for count, what in (
            (result.duplicates, "already known"),
            (result.updated, "updated"),
            (result.withheld, "left out"),
        )
        if count
    ]
    added, chats = counted(result.added, "message"), counted(result.conversations, "conversation")
    how = "; ".join([result.format, *details])
    named = f" as {result.import_id}" if result.import_id else ""
    output.line(f"Added {added} in {chats} ({how}){named}.")


def _pasted() -> bytes:
    if sys.stdin.isatty():
        end = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        print(f"Paste the chat, then press {end}.", file=sys.stderr)
    return sys.stdin.buffer.read()


def _column_map(columns: str | None) -> dict[str, str]:
    pairs = [pair.partition("=") for pair in (columns or "").replace("，", ",").split(",") if pair]
    if not all(field.strip() and heading.strip() for field, _, heading in pairs):
        raise typer.BadParameter("write it like sender=Who,text=Said", param_hint="--columns")
    return {field.strip().casefold(): heading.strip() for field, _, heading in pairs}


@contextmanager
def _progress_bar() -> Iterator[Callable[["types.Progress"], None]]:
    if not sys.stderr.isatty():
        yield lambda progress: None
        return

    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bars:
        tasks = {"reading": bars.add_task("Reading"), "storing": bars.add_task("Storing")}
        yield lambda now: bars.update(tasks[now.stage], completed=now.done, total=now.total)


@imports.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context, as_json: Json = False) -> None:
    if context.invoked_subcommand is None:
        list_imports(context, as_json)


@imports.command("list")
def list_imports(context: typer.Context, as_json: Json = False) -> None:
    """List the imports, the latest first."""

    def render(found: "list[types.Import]") -> None:
        output.table(
            ("Id", "Day", "Format", "Added", "Known", "From"),
            [
                (i.id, i.imported_at[:10], i.format, i.added, i.duplicates, "\n".join(i.paths))
                for i in found
            ],
            empty="No imports yet. Try `kith import FILE --me NAME`.",
        )

    output.show(open_kith(context).imports.list(), as_json, render)


@imports.command()
def undo(
    context: typer.Context,
    import_id: Annotated[str, typer.Argument(metavar="ID", help="From `imports list`, or: last")],
    as_json: Json = False,
) -> None:
    """Take an import back. Messages that another import holds too stay."""

    def render(result: "types.UndoResult") -> None:
        kept = f"; {result.kept:,} stay, since other imports hold them" if result.kept else ""
        output.line(
            f"Undid {result.import_id}: removed {counted(result.removed, 'message')}{kept}."
        )

    output.show(open_kith(context).imports.undo(import_id), as_json, render)


@commands.command()
def formats(context: typer.Context, as_json: Json = False) -> None:
    """List the formats that can be imported."""

    def render(found: "list[types.Format]") -> None:
        output.table(("Format", "What"), [(f.name, f.description) for f in found], empty="")

    output.show(open_kith(context).imports.formats(), as_json, render)
