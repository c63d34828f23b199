"""`capture`: reading WeChat from screenshots, a desktop window or an Android phone."""

import re
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from kith.cli import capture_views, output
from kith.cli.options import ConversationFilter, Force, Json, open_kith, renderer
from kith.errors import CaptureError

if TYPE_CHECKING:
    from kith import types

commands = typer.Typer()
capture = typer.Typer(
    help="Read WeChat from the screen. Kith never types or sends.", no_args_is_help=True
)
commands.add_typer(capture, name="capture")

Images = Annotated[list[str], typer.Argument(metavar="IMAGE...", help="Files or folders.")]
Contact = Annotated[str | None, typer.Option(metavar="NAME", help="Whom the chat is with.")]
Group = Annotated[str | None, typer.Option(metavar="NAME", help="The group that it is.")]
New = Annotated[bool, typer.Option("--new", help="Not the one of that name that Kith knows.")]
Title = Annotated[
    str | None, typer.Option(metavar="TEXT", help="What the title says, if not NAME.")
]
Taken = Annotated[
    str | None,
    typer.Option(metavar="TIME", help="When they were taken. [default: their metadata or names]"),
]
Vision = Annotated[bool, typer.Option("--vision", help="Show each screen to the model endpoint.")]
VisionModel = Annotated[
    str | None, typer.Option(metavar="NAME", help="The same, with another model there.")
]
Screens = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="The most screens of a chat.")
]
Seconds = Annotated[float | None, typer.Option(metavar="N", help="The most seconds in all.")]
Calls = Annotated[int | None, typer.Option(min=1, metavar="N", help="The most calls of a model.")]


@capture.command()
def read(
    context: typer.Context,
    images: Images,
    annotate: Annotated[
        bool, typer.Option("--annotate", help="Draw what was read on copies, NAME.annotated.png.")
    ] = False,
    out: Annotated[
        str | None, typer.Option(metavar="DIR", help="For the copies. [default: .]")
    ] = None,
    taken: Taken = None,
    vision: Vision = False,
    vision_model: VisionModel = None,
    screens: Screens = None,
    calls: Calls = None,
    as_json: Json = False,
) -> None:
    """Show what would be read from screenshots. Stores nothing."""
    kith = open_kith(context)
    with output.counting("screen") as progress:
        found = kith.captures.read(
            *images,
            taken=taken,
            annotate=out or ("." if annotate else None),
            vision=vision_model or vision,
            screens=screens,
            calls=calls,
            progress=progress,
        )
    output.warn(found.warnings)
    output.show(found, as_json, lambda _: capture_views.reading(found, renderer(kith)))


@capture.command("images")
def from_images(
    context: typer.Context,
    images: Images,
    contact: Contact = None,
    group: Group = None,
    new: New = False,
    title: Title = None,
    taken: Taken = None,
    vision: Vision = False,
    vision_model: VisionModel = None,
    screens: Screens = None,
    calls: Calls = None,
    as_json: Json = False,
) -> None:
    """Join screenshots of one chat, in any order, and store what is new."""
    _one_name(contact, group)
    with output.counting("screen") as progress:
        report = open_kith(context).captures.images(
            *images,
            contact=contact,
            group=group,
            new=new,
            title=title,
            taken=taken,
            vision=vision_model or vision,
            screens=screens,
            calls=calls,
            progress=progress,
        )
    _finish(report, as_json)


@capture.command()
def screen(
    context: typer.Context,
    contact: Contact = None,
    group: Group = None,
    follow: Annotated[
        bool, typer.Option("--follow", help="File each chat under its title as you click on.")
    ] = False,
    accept_new: Annotated[
        bool, typer.Option("--accept-new", help="With --follow: hold no title for being new.")
    ] = False,
    window: Annotated[str | None, typer.Option(metavar="TITLE", help="Such as 微信.")] = None,
    region: Annotated[str | None, typer.Option(metavar="LEFT,TOP,WIDTH,HEIGHT")] = None,
    monitor: Annotated[int | None, typer.Option(min=1, metavar="N", help="[default: 1]")] = None,
    new: New = False,
    title: Title = None,
    vision: Vision = False,
    vision_model: VisionModel = None,
    screens: Screens = None,
    seconds: Seconds = None,
    idle: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Stop when nothing new shows so long.")
    ] = None,
    calls: Calls = None,
    as_json: Json = False,
) -> None:
    """Watch a window or region while you scroll. Ctrl-C ends it, and keeps what was read."""
    from kith.api.captures import CaptureOptions

    if not follow:
        _one_name(contact, group)
    captures, area = open_kith(context).captures, _region(region)
    options = CaptureOptions(
        contact=contact,
        group=group,
        new=new,
        title=title,
        vision=vision_model or vision,
        screens=screens,
        seconds=seconds,
        idle_seconds=idle,
        calls=calls,
    )
    if sys.stderr.isatty():
        print("Watching. Scroll through the chat, and press Ctrl-C when done.", file=sys.stderr)
    if not follow:
        with output.counting("screen") as options["progress"]:
            report = captures.screen(window=window, region=area, monitor=monitor, **options)
        _finish(report, as_json)
        return
    reports = []
    for report in captures.follow(
        window=window, region=area, monitor=monitor, accept_new=accept_new, **options
    ):
        reports.append(report)
        print(
            output.printable(capture_views.in_a_line(report)),
            file=sys.stderr if as_json else sys.stdout,
            flush=True,
        )
    output.show(reports, as_json, capture_views.what_waits)


@capture.command()
def android(
    context: typer.Context,
    contact: Contact = None,
    group: Group = None,
    chat_list: Annotated[bool, typer.Option("--list", help="Read the list of chats.")] = False,
    enrol: Annotated[
        bool, typer.Option("--enrol", help="The same, and make a contact of each new name.")
    ] = False,
    serial: Annotated[str | None, typer.Option(metavar="ID", help="One of several phones.")] = None,
    new: New = False,
    title: Title = None,
    vision: Vision = False,
    vision_model: VisionModel = None,
    screens: Screens = None,
    seconds: Seconds = None,
    calls: Calls = None,
    as_json: Json = False,
) -> None:
    """Read the chat that is open on your phone over adb, scrolling up."""
    captures = open_kith(context).captures
    if chat_list or enrol:
        if contact or group:
            raise typer.BadParameter("--list reads the list, and no chat")
        listing = captures.chat_list(serial=serial, enrol=enrol, screens=screens, seconds=seconds)
        output.show(listing, as_json, capture_views.listing)
        return
    with output.counting("screen") as progress:
        report = captures.android(
            serial=serial,
            contact=contact,
            group=group,
            new=new,
            title=title,
            vision=vision_model or vision,
            screens=screens,
            seconds=seconds,
            calls=calls,
            progress=progress,
        )
    _finish(report, as_json)


@capture.command()
def log(
    context: typer.Context,
    name: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="One capture, or what it held, in full.")
    ] = None,
    held: Annotated[bool, typer.Option("--held", help="Only those that hold something.")] = False,
    conversation: ConversationFilter = None,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="The latest N.")] = None,
    image: Annotated[
        str | None, typer.Option(metavar="FILE", help="Save ID's held bubble or refused title.")
    ] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """List each capture's outcome, its counts, and what it held for review."""
    kith = open_kith(context)
    if image and not name:
        raise typer.BadParameter("--image needs the ID")
    if name and image:
        path = kith.captures.write_picture(name, image, overwrite=force)
        output.show({"file": path}, as_json, lambda _: output.line(f"Wrote {path}."))
    elif name:
        report = kith.captures.get(name)
        output.show(report, as_json, lambda _: capture_views.in_full(report, renderer(kith)))
    else:
        found = kith.captures.log(conversation=conversation, only_held=held, limit=limit)
        output.show(found, as_json, lambda _: capture_views.log(found, renderer(kith)))


@capture.command()
def settle(
    context: typer.Context,
    held_id: Annotated[str | None, typer.Argument(metavar="[ID]", help="As held_3.")] = None,
    speaker: Annotated[
        str | None, typer.Option("--from", metavar="WHO", help="A message: me, them or a member.")
    ] = None,
    contact: Contact = None,
    group: Group = None,
    new: Annotated[bool, typer.Option("--new", help="A chat: a new one, under its title.")] = False,
    discard: Annotated[bool, typer.Option("--discard", help="Store nothing of it.")] = False,
    all_new: Annotated[
        bool, typer.Option("--all-new", help="File every chat whose title is only new.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Say who said a held message, or whose chat a held one is."""
    ways = (speaker is not None, bool(contact or group or new), discard, all_new)
    if sum(ways) != 1 or bool(held_id) == all_new:
        raise typer.BadParameter(
            "give ID with --from, --contact, --group, --new or --discard; or --all-new alone"
        )
    captures = open_kith(context).captures
    if held_id is None:
        done = captures.accept_new_titles()
    elif discard:
        done = [captures.discard(held_id)]
    elif speaker is not None:
        done = [captures.settle_message(held_id, speaker)]
    else:
        done = [captures.settle_chat(held_id, contact=contact, group=group, new=new)]
    added = output.counted(sum(one.added for one in done), "message")
    output.show(done, as_json, lambda _: output.line(f"Settled {len(done):,}; added {added}."))


def _one_name(contact: str | None, group: str | None) -> None:
    if (contact is None) == (group is None):
        raise typer.BadParameter("say whose chat it is, with either --contact or --group")


def _region(typed: str | None) -> tuple[int, int, int, int] | None:
    if typed is None:
        return None
    number = r"\s*(-?[0-9]{1,6})\s*"
    if match := re.fullmatch("[,，x× ]".join([number] * 4), typed):
        left, top, width, height = map(int, match.groups())
        return left, top, width, height
    raise typer.BadParameter("write it like 0,0,1200,800", param_hint="--region")


def _finish(report: "types.CaptureReport", as_json: bool) -> None:
    if report.outcome == "wrong_contact":
        raise CaptureError(
            f"{report.cause}, so nothing was stored. If it is the same chat, give --title"
        )
    if report.outcome == "failed":
        kept = f"{output.counted(report.added, 'message')} stored"
        raise CaptureError(
            f"the capture failed, with {kept}: {(report.cause or '').rstrip('.')}. Try again"
        )
    output.show(report, as_json, capture_views.result)
