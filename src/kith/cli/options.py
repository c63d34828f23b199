"""Options that several commands share, and the home that they all open."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kith.errors import KithError

if TYPE_CHECKING:
    from kith.api.kith import Kith
    from kith.cli.render import Renderer

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
PersonFilter = Annotated[
    str | None,
    typer.Option(metavar="P", help="Only my chats with this person, and their messages in groups."),
]
ConversationFilter = Annotated[
    str | None, typer.Option(metavar="C", help="Only this conversation, by title or id.")
]
PlatformFilter = Annotated[
    str | None, typer.Option(metavar="NAME", help="Only this platform, such as wechat.")
]
Since = Annotated[str | None, typer.Option(metavar="DATE", help="From this day, as 2025-03-14.")]
Until = Annotated[str | None, typer.Option(metavar="DATE", help="Up to and including this day.")]
Person = Annotated[str, typer.Argument(help="A name or id.")]
SchemaName = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="Such as renovation, or a TOML file. [default: as configured]"
    ),
]
Force = Annotated[bool, typer.Option("--force", help="Replace files that exist.")]
Limit = Annotated[int, typer.Option(min=1, metavar="N", help="At most this many results.")]


@dataclass(slots=True)
class Invocation:
    #: Run as `persona` or `personamcp`.
    as_persona: bool
    home: Path | None = None


def as_persona(context: typer.Context) -> bool:
    return bool(context.obj.as_persona)


def open_kith(
    context: typer.Context, *, for_agent: bool = False, may_be_new: bool = False
) -> "Kith":
    """Closed when the command ends."""
    from kith import config
    from kith.api.kith import Kith

    home = context.obj.home
    if as_persona(context):
        home = home or config.default_personamcp_home()
    kith = context.with_resource(Kith(home, for_agent=for_agent))
    if as_persona(context) and not may_be_new and not config.is_set_up(kith.home):
        raise KithError(f"{kith.home} is not set up; run `persona init` first")
    return kith


def renderer(kith: "Kith") -> "Renderer":
    from kith import config
    from kith.cli.render import Renderer

    return Renderer(config.zone(kith.config.get().timezone))
