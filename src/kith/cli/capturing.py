"""`capture`."""

import typer

commands = typer.Typer()
