"""`prefs` and `hook`: the user's standing preferences."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kith.cli import output, preference_views
from kith.cli.options import Json, open_kith, renderer
from kith.cli.output import counted, line

if TYPE_CHECKING:
    from kith import types

commands = typer.Typer()
prefs = typer.Typer(
    help="What you want of assistants, learned from your own words.", no_args_is_help=True
)
commands.add_typer(prefs, name="prefs")

FacetName = Annotated[str, typer.Argument(metavar="CLASS/KEY", help="Such as style/verbosity.")]
ClassFilter = Annotated[
    str | None,
    typer.Option("--class", metavar="C", help="style, identity, tooling, veto, goal or channel."),
]
At = Annotated[str | None, typer.Option(metavar="TIME", help="As of this ISO 8601 time.")]


@prefs.command("list")
def list_facets(
    context: typer.Context,
    facet_class: ClassFilter = None,
    at: At = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Also the weak, the faded and the forgotten.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List the active and the provisional preferences."""
    found = open_kith(context).preferences.list(
        facet_class=facet_class, at=at, everything=everything
    )
    output.show(found, as_json, preference_views.facets)


@prefs.command()
def why(context: typer.Context, facet: FacetName, at: At = None, as_json: Json = False) -> None:
    """Show a preference's quotes, its arithmetic, and when it will fade."""
    kith = open_kith(context)
    reasons = kith.preferences.why(facet, at=at)
    output.show(reasons, as_json, lambda _: preference_views.reasons(reasons, renderer(kith)))


@prefs.command()
def evidence(
    context: typer.Context, facet_class: ClassFilter = None, as_json: Json = False
) -> None:
    """List every observation, whatever its age."""
    kith = open_kith(context)
    found = kith.preferences.evidence(facet_class=facet_class)
    output.show(found, as_json, lambda _: preference_views.observations(found, renderer(kith)))


@prefs.command()
def prompt(context: typer.Context, at: At = None, as_json: Json = False) -> None:
    """Print the standing preferences, for an assistant's prompt."""
    text = open_kith(context).preferences.prompt(at=at)
    output.show({"prompt": text}, as_json, lambda _: line(text.rstrip()))


@prefs.command()
def pin(context: typer.Context, facet: FacetName, as_json: Json = False) -> None:
    """Hold a preference active, so that it does not fade."""
    _show_facet(open_kith(context).preferences.pin(facet), as_json)


@prefs.command()
def unpin(context: typer.Context, facet: FacetName, as_json: Json = False) -> None:
    """Leave a pinned or forgotten preference to the evidence again."""
    found = open_kith(context).preferences.unpin(facet)
    _show_facet(found, as_json, f"Nothing that you said supports {facet}, so it is gone.")


@prefs.command()
def update(context: typer.Context, facet: FacetName, value: str, as_json: Json = False) -> None:
    """Give a preference another value, and pin it."""
    _show_facet(open_kith(context).preferences.update(facet, value), as_json)


@prefs.command()
def add(context: typer.Context, facet: FacetName, value: str, as_json: Json = False) -> None:
    """State a preference yourself, and pin it."""
    _show_facet(open_kith(context).preferences.update(facet, value, new=True), as_json)


@prefs.command()
def forget(context: typer.Context, facet: FacetName, as_json: Json = False) -> None:
    """Drop a preference for good. Only pin, unpin, update or add brings it back."""
    preferences = open_kith(context).preferences
    found, left = preferences.forget(facet), preferences.list()
    if as_json:
        output.json_value({"facet": found, "facets": left.facets, "count": left.count})
    elif found:
        line(f"Forgot {found.key}. It will not be learned again.")
    else:
        line(f"There is no {facet} now (see `kith prefs list --all`), and none will be learned.")


@prefs.command()
def reset(context: typer.Context, as_json: Json = False) -> None:
    """Ignore all that you have said so far. Pins and forgets stay."""
    done = open_kith(context).preferences.reset()
    said = (
        f"Dropped {counted(done.deleted, 'preference')}, and kept {done.pinned_preserved} pinned."
    )
    output.show(done, as_json, lambda _: line(said))


@prefs.command()
def rebuild(context: typer.Context, as_json: Json = False) -> None:
    """Take in your edits of PROFILE.md, and write it anew."""
    done = open_kith(context).preferences.rebuild()
    output.warn(done.warnings)
    said = f"{done.total_size} active ({done.added} added, {done.evicted} gone), in"
    output.show(done, as_json, lambda _: line(f"{said} {', '.join(done.files)}"))


@prefs.command()
def stats(context: typer.Context, at: At = None, as_json: Json = False) -> None:
    """Count the preferences by their state."""
    output.show(open_kith(context).preferences.stats(at=at), as_json, preference_views.counts)


@prefs.command()
def files(
    context: typer.Context,
    add: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep them in this file too, as AGENTS.md.")
    ] = None,
    remove: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Take them out of this file.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List or change the files in which the preferences are kept up to date."""
    profile = open_kith(context).preferences.profile
    if remove:
        profile.stop_keeping_in(remove)
    if add:
        profile.keep_in(add)
    paths = profile.files()
    output.show({"files": paths}, as_json, lambda _: line("\n".join(paths)))


@prefs.command()
def reflect(
    context: typer.Context,
    budget: Annotated[int | None, typer.Option(min=1, metavar="N", help="The most calls.")] = None,
    as_json: Json = False,
) -> None:
    """Have your model read your turns for what the rules missed."""
    done = open_kith(context).preferences.readers.reflect(budget=budget)
    output.show(done, as_json, preference_views.reflected)


@prefs.command()
def linkedin(
    context: typer.Context,
    export: Annotated[
        Path | None, typer.Argument(metavar="[EXPORT]", help="LinkedIn's data export.")
    ] = None,
    url: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="[default: from your imported mail]")
    ] = None,
    as_json: Json = False,
) -> None:
    """Add your LinkedIn profile to PROFILE.md, offline."""
    done = open_kith(context).preferences.profile.linkedin(export, url=url)
    output.show(done, as_json, lambda _: line("\n".join(done.log)))


# To a client, exit status 2 means "block this prompt", so even a wrong option is let pass.
@commands.command(context_settings={"ignore_unknown_options": True, "allow_extra_args": True})
def hook(context: typer.Context, as_json: Json = False) -> None:
    """For an assistant's prompt hook: record the turn on stdin, and print your preferences."""
    from kith.cli import hooking

    output.warn(f"`kith hook` takes no '{word}'" for word in context.args)
    hooking.run(context.obj.home, "" if sys.stdin.isatty() else sys.stdin.read(), as_json=as_json)


def _show_facet(facet: "types.Facet | None", as_json: bool, absent: str = "") -> None:
    output.show(
        {"facet": facet},
        as_json,
        lambda _: line(preference_views.summary(facet) if facet else absent),
    )
