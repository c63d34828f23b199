"""The user's standing preferences."""

import typer

commands = typer.Typer()
