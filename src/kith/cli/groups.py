"""`group`: threads, digests and member profiles. And `privacy check`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kith.cli import output
from kith.cli.finding import FREE_TEXT
from kith.cli.options import Json, Since, Until, open_kith, renderer
from kith.cli.output import counted

if TYPE_CHECKING:
    from kith import types

commands = typer.Typer()
group = typer.Typer(help="Digests of groups, and profiles of their members.", no_args_is_help=True)
privacy = typer.Typer(help="What may be written about a member of a group.", no_args_is_help=True)
commands.add_typer(group, name="group")
commands.add_typer(privacy, name="privacy")

Group = Annotated[str, typer.Argument(help="Its title or id.")]
Out = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        help="Holds a folder for each group. [default: EXTEND.md's, the last used, or ./wechat]",
    ),
]

_SCOPES = {
    "everything": "is left out of all digests and profiles",
    "roast": "is left out of the roast",
    "nothing": "will be in digests and profiles again",
}


@group.command()
def threads(
    context: typer.Context,
    group: Group,
    since: Since = None,
    until: Until = None,
    as_json: Json = False,
) -> None:
    """Untangle a group's interleaved talk into threads."""
    kith = open_kith(context)
    found = kith.groups.threads(group, since=since, until=until)
    if as_json:
        output.json_array(found)
        return
    render = renderer(kith)
    for number, thread in enumerate(found, 1):
        output.line(f"Thread {number}: {counted(len(thread.messages), 'message')}", bold=True)
        for message in thread.messages:
            render.message(message)
        output.line()
    output.line(f"{counted(len(found), 'thread')}.")


@group.command()
def digest(
    context: typer.Context,
    group: Group,
    since: Since = None,
    until: Until = None,
    date: Annotated[
        str | None, typer.Option("--date", metavar="DATE", help="This one day.")
    ] = None,
    last: Annotated[
        str | None, typer.Option(metavar="7d|24h", help="The last days or hours.")
    ] = None,
    out: Out = None,
    version: Annotated[
        Literal["normal", "roast", "both"] | None, typer.Option(help="[default: normal]")
    ] = None,
    portraits: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="At most this many portraits.")
    ] = None,
    html: Annotated[bool, typer.Option("--html", help="Also as one web page.")] = False,
    png: Annotated[bool, typer.Option("--png", help="Also as one long picture.")] = False,
    font: Annotated[Path | None, typer.Option(metavar="FILE", help="For the picture.")] = None,
    parts: Annotated[
        int | None, typer.Option(metavar="CHARS", help="Also in parts of this length, to paste.")
    ] = None,
    language: Annotated[
        Literal["zh", "en"] | None, typer.Option(help="Of the headings. [default: the group's]")
    ] = None,
    group_id: Annotated[
        str | None, typer.Option(metavar="ID", help="Its folder's id, if the export gave none.")
    ] = None,
    rules_only: Annotated[bool, typer.Option("--rules-only", help="Use no model.")] = False,
    as_json: Json = False,
) -> None:
    """Write a digest and update the profiles. With no days: of all since the last digest."""
    if date and (since or until):
        raise typer.BadParameter("give --date, or --since and --until")
    done = open_kith(context).groups.digest(
        group,
        since=date or since,
        until=date or until,
        last=last,
        out=out,
        version=version,
        portraits=portraits,
        html=html,
        png=png,
        font=font,
        parts=parts,
        language=language,
        group_id=group_id,
        rules_only=rules_only,
    )
    output.warn(done.warnings)
    output.show(done, as_json, _render_digested)


@group.command()
def backfill(
    context: typer.Context,
    group: Annotated[str, typer.Argument(help="Its title or id, or its folder.")],
    out: Out = None,
    members: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Names and ids: wx-cli's JSON, or CSV.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Make profiles from saved digests alone."""
    done = open_kith(context).groups.backfill(group, out=out, members=members)
    output.warn(done.warnings)
    output.show(done, as_json, _render_backfilled)


@group.command()
def exclude(
    context: typer.Context,
    person: Annotated[str | None, typer.Argument(help="Without it: list who is left out.")] = None,
    roast_only: Annotated[bool, typer.Option("--roast-only", help="Only of the roast.")] = False,
    lift: Annotated[bool, typer.Option("--lift", help="Take them in again from now on.")] = False,
    as_json: Json = False,
) -> None:
    """Leave a member out of digests and profiles, those already written too."""
    groups = open_kith(context).groups
    if (lift and roast_only) or (person is None and (lift or roast_only)):
        raise typer.BadParameter("give a person, and at most one of --roast-only and --lift")
    if person is None:
        output.show(groups.excluded(), as_json, _render_exclusions)
        return
    done = groups.include(person) if lift else groups.exclude(person, roast_only=roast_only)
    output.warn(
        f"Kith could not change this, so see to it: {path}" for path in done.unreached_files
    )
    output.show(done, as_json, lambda one: _render_exclusions([one]))


@privacy.command(context_settings=FREE_TEXT)
def check(
    context: typer.Context,
    text: Annotated[
        str | None, typer.Argument(help="Without it: one for each line of standard input.")
    ] = None,
    roast: Annotated[
        bool, typer.Option("--roast", help="With the roast's further limits.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Say whether a sentence may go into a member's profile, and if not, why."""

    def render(checks: "list[types.PrivacyCheck]") -> None:
        for one in checks:
            output.line("Allowed" if one.allowed else "Blocked", bold=True)
            for reason in one.reasons:
                output.line(f"  - {reason}")

    texts = [text] if text is not None else [line.rstrip("\r\n") for line in sys.stdin]
    output.show(open_kith(context).groups.check_privacy(texts, roast=roast), as_json, render)


def _render_digested(done: "types.Digested") -> None:
    """The digests alone go to standard output, so that they can be piped to the clipboard."""
    output.line("\n".join(one.text for one in done.digests).rstrip("\n") or done.log[0])
    if done.digests:
        profiles = [path for path in done.files if Path(path).parent.name.startswith("profiles")]
        notes = [f"Preferences: {done.preferences}"] if done.preferences else []
        notes += (*done.log, *(f"Wrote {path}" for path in done.files if path not in profiles))
        notes.append(f"Updated {counted(len(profiles), 'profile')}.")
        sys.stdout.flush()
        print("", *map(output.printable, notes), sep="\n", file=sys.stderr)


def _render_backfilled(done: "types.Backfilled") -> None:
    for version, count in done.profiles.items():
        kind = "roast digests" if version == "roast" else "digests"
        output.line(f"Backfilled {count} {version} profiles from {done.digests[version]} {kind}.")
    if done.skipped:
        output.line(
            f"Skipped for lack of an id (give it with --members): {', '.join(done.skipped)}"
        )


def _render_exclusions(found: "list[types.Exclusion]") -> None:
    for one in found:
        output.line(f"{one.person} ({one.person_id}) {_SCOPES[one.left_out_of]}.")
    if not found:
        output.line("Nobody is left out.")
