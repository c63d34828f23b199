"""`kb`, `reply` and `contact due`."""

import typer

from kith.cli import due, knowledge, reply
from kith.cli.contacts import contact

commands = typer.Typer()
commands.add_typer(knowledge.kb, name="kb")
commands.add_typer(reply.reply, name="reply")
contact.command("due")(due.due)
