"""Options that several commands share, and the home that they all open."""

from typing import TYPE_CHECKING, Annotated

import typer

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
Limit = Annotated[int, typer.Option(min=1, metavar="N", help="At most this many results.")]


def open_kith(context: typer.Context, *, for_agent: bool = False) -> "Kith":
    """Closed when the command ends."""
    from kith.api.kith import Kith

    return context.with_resource(Kith(context.obj, for_agent=for_agent))


def renderer(kith: "Kith") -> "Renderer":
    from kith import config
    from kith.cli.render import Renderer

    return Renderer(config.zone(kith.config.get().timezone))
