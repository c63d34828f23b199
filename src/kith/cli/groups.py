"""Group digests and member profiles."""

import typer

commands = typer.Typer()
