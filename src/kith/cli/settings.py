"""`init` and `config`."""

from typing import Annotated

import typer

from kith.cli import output
from kith.cli.erasing import Yes, asking
from kith.cli.options import Json, open_kith

commands = typer.Typer()
config = typer.Typer(help="Show or change the settings.")
commands.add_typer(config, name="config")

Platform = Annotated[str | None, typer.Option(metavar="NAME", help="For this platform only.")]


@commands.command()
def init(context: typer.Context, as_json: Json = False) -> None:
    """Create the home. Any command that writes does this too."""
    kith = open_kith(context, may_be_new=True)
    kith.init()
    home = str(kith.home)
    output.show({"home": home}, as_json, lambda _: output.line(f"Kith keeps its data in {home}"))


@config.callback(invoke_without_command=True)
def _show_by_default(context: typer.Context, as_json: Json = False) -> None:
    if context.invoked_subcommand is None:
        show(context, as_json)


@config.command()
def show(context: typer.Context, as_json: Json = False) -> None:
    """Print the settings, as JSON."""
    output.json_value(open_kith(context).config.get())


@config.command("set")
def set_(
    context: typer.Context, key: str, value: str, yes: Yes = False, as_json: Json = False
) -> None:
    """Change a setting, such as timezone, contact_schema, model_url, mask or retention_days."""
    settings = open_kith(context).config.set(key, value, confirm=asking(yes))
    output.show(settings, as_json, lambda _: output.line(f"Set {key} to '{value}'."))


@config.command()
def set_name(
    context: typer.Context, name: str, platform: Platform = None, as_json: Json = False
) -> None:
    """Say which sender is you, in stored chats and in later ones."""
    settings = open_kith(context).config.set_name(name, platform=platform)
    output.show(settings, as_json, lambda _: output.line(f"You are {name}."))


@config.command()
def add_alias(
    context: typer.Context, alias: str, platform: Platform = None, as_json: Json = False
) -> None:
    """Add another name or id of yours."""
    settings = open_kith(context).config.add_alias(alias, platform=platform)
    output.show(settings, as_json, lambda _: output.line(f"You are also {alias}."))
