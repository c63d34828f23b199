"""`style`, and the commands that PersonaMCP has for the user's voice."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kith.cli import output
from kith.cli.finding import FREE_TEXT
from kith.cli.options import Json, PlatformFilter, as_persona, open_kith
from kith.errors import InvalidArgumentError

if TYPE_CHECKING:
    from kith import types
    from kith.api.style import CandidateProvider

commands = typer.Typer()
style = typer.Typer(help="Show how you write, or check a draft.", no_args_is_help=True)
commands.add_typer(style, name="style")

Recipient = Annotated[str | None, typer.Option("--person", metavar="P", help="Whom it is to.")]
Context = Annotated[
    str | None, typer.Option("--context", metavar="C", help="A label given with set-context.")
]
Incoming = Annotated[str, typer.Argument(help="The message to be answered.")]


@style.command()
def show(context: typer.Context, label: Context = None, as_json: Json = False) -> None:
    """Show how you write, and what sets you apart."""
    found = open_kith(context).style.profile(label, must_exist=not as_persona(context))
    output.show(found, as_json, lambda _: _render_profile(found.profile, found.differences))


@style.command(context_settings=FREE_TEXT)
def check(
    context: typer.Context,
    text: Annotated[
        str | None, typer.Argument(help="Without it: one draft for each line of standard input.")
    ] = None,
    person: Recipient = None,
    label: Context = None,
    as_json: Json = False,
) -> None:
    """Score how much a draft sounds like you, and say what to change."""

    def render(checks: "list[types.DraftCheck]") -> None:
        for one in checks:
            render_check(one)

    drafts = [text] if text is not None else [line.rstrip("\r\n") for line in sys.stdin]
    output.show(
        open_kith(context).style.check(drafts, person=person, context=label), as_json, render
    )


@commands.command()
def analyze(context: typer.Context, as_json: Json = False) -> None:
    """Write your profiles to persona.md and persona-profile.json, and keep them current."""
    done = open_kith(context).style.analyze()
    summary = f"Wrote {output.counted(done.profiles, 'profile')}: {done.markdown_path}"
    output.show(done, as_json, lambda _: output.line(summary))


@commands.command()
def person(context: typer.Context, name: str, as_json: Json = False) -> None:
    """Show how you write to one person."""
    found = open_kith(context).style.person(name, must_exist=not as_persona(context))
    output.show(
        found,
        as_json or as_persona(context),
        lambda _: _render_profile(found.profile, found.differences),
    )


@commands.command(context_settings=FREE_TEXT)
def similar(
    context: typer.Context,
    message: Incoming,
    person: Recipient = None,
    label: Context = None,
    platform: PlatformFilter = None,
    limit: Annotated[int, typer.Option(metavar="N", help="From 1 to 20.")] = 5,
    as_json: Json = False,
) -> None:
    """Show how you answered messages like this one."""
    found = open_kith(context).style.similar(
        message,
        person=person,
        context=label,
        platform=platform,
        limit=limit,
        must_exist=not as_persona(context),
    )
    output.show(found, as_json or as_persona(context), lambda _: _render_examples(found.results))


@commands.command(context_settings=FREE_TEXT)
def writing_context(
    context: typer.Context,
    message: Incoming,
    person: Recipient = None,
    label: Context = None,
    platform: PlatformFilter = None,
    as_json: Json = False,
) -> None:
    """Give what a writer needs to answer a message as you would."""

    def render(found: "types.WritingContext") -> None:
        _render_profile(found.style_profile, getattr(found.relationship_style, "differences", None))
        output.line()
        _render_examples(found.examples)

    # It is meant to be handed to a model.
    found = open_kith(context, for_agent=True).style.writing_context(
        message,
        person=person,
        context=label,
        platform=platform,
        must_exist=not as_persona(context),
        repeat_profile=as_persona(context),
    )
    output.show(found, as_json or as_persona(context), render)


@commands.command()
def export_profile(
    context: typer.Context,
    destination: Annotated[Path, typer.Argument(metavar="[DEST]")] = Path("persona.md"),
    as_json: Annotated[bool, typer.Option("--json", help="The JSON profile.")] = False,
) -> None:
    """Copy your profile to a new file."""
    path = str(open_kith(context).style.export_profile(destination, as_json=as_json))
    output.show(
        {"path": path}, as_json and not as_persona(context), lambda _: output.line(f"Wrote {path}")
    )


@commands.command()
def benchmark(
    context: typer.Context,
    limit: Annotated[int, typer.Option(metavar="N", help="Cases, from 1 to 200.")] = 30,
    provider: Annotated[
        str | None,
        typer.Option(metavar="MODULE:FUNCTION", help="Score this generator, not past replies."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Score proposed replies against the ones that you really gave."""

    def render(found: "types.StyleBenchmark") -> None:
        columns = (found.metrics_with_misses, found.random_baseline, found.gain_over_random)
        rows = [(name, *(f"{column[name]:.3f}" for column in columns)) for name in columns[0]]
        output.table(("Measure", found.candidate_source, "At random", "Gain"), rows, empty="")
        output.line(f"{found.holdout_interactions} cases; the {found.misses} missed count as 0.")

    found = open_kith(context).style.benchmark(limit=limit, provider=_provider(provider))
    output.show(found, as_json or as_persona(context), render)


@commands.command()
def skill_path(
    skill: Annotated[Literal["write-like-me", "group-digest"], typer.Argument()] = "write-like-me",
    as_json: Json = False,
) -> None:
    """Print where a skill for agents is."""
    path = str(Path(__file__).resolve().parent.parent / "skills" / skill / "SKILL.md")
    output.show({"path": path}, as_json, lambda _: print(path))


def _provider(name: str | None) -> "CandidateProvider | None":
    import pkgutil

    try:
        found = pkgutil.resolve_name(name) if name else None
    except (ImportError, AttributeError, ValueError) as error:
        raise InvalidArgumentError(
            f"cannot load '{name}' ({error}); is it on PYTHONPATH?"
        ) from None
    if name and not callable(found):
        raise InvalidArgumentError(f"'{name}' is not a function")
    return found


def render_check(checked: "types.DraftCheck") -> None:
    output.line(f"{checked.score:.2f}", bold=True)
    for reason in checked.reasons:
        output.line(f"  - {reason}")


def _render_examples(examples: "tuple[types.Example, ...]") -> None:
    for one in examples:
        quote = one.historical_quote
        output.line(
            f"{one.person or 'A group'} · {(one.timestamp or '')[:10]} · {one.id}", dim=True
        )
        output.line(f"  they: {' / '.join(quote.incoming.splitlines())}")
        output.line(f"  you:  {' / '.join(quote.user_reply.splitlines())}", bold=True)
    if not examples:
        output.line("You have answered nothing like it.")


def _render_profile(
    profile: "types.Profile | types.NoProfile", differences: "types.Contrast | None"
) -> None:
    from kith.types import NoProfile

    if isinstance(profile, NoProfile):
        output.line(
            f"Too little to go by: {output.counted(profile.message_count, 'text')} of yours."
        )
        return
    output.line(
        f"From {output.counted(profile.message_count, 'text')} of yours, typically of "
        f"{profile.length.median_words:g} words."
    )
    lists = {
        "Words": profile.common_words[:12],
        "Phrases": profile.common_phrases[:6],
        "Emoji": (*profile.common_emoji, *profile.emoji_codes),
        "Particles": profile.sentence_final_particles,
        "Greetings and sign-offs": (*profile.greetings, *profile.signoffs),
    }
    for heading, items in lists.items():
        if items:
            output.line(f"{heading}: {', '.join(f'{one.text} ({one.count})' for one in items)}")
    for contrast in (profile.distinctive, differences):
        if contrast and (lines := contrast.sentences()):
            output.line()
            output.line(f"Compared with {contrast.compared_with}", bold=True)
            for line in lines:
                output.line(f"  {line}")
