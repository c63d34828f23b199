"""`doctor`, `backup` and `restore`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kith.cli import output
from kith.cli.erasing import Yes, agrees
from kith.cli.options import Force, Json, open_kith
from kith.cli.output import counted
from kith.errors import KithError

if TYPE_CHECKING:
    from kith import types

commands = typer.Typer()


@commands.command()
def doctor(
    context: typer.Context,
    fix: Annotated[
        bool, typer.Option("--fix", help="Rebuild what is derived. Messages and decisions stay.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Check the store, its index and the evidence of every claim."""
    from kith.types import Checkup, Problem

    try:
        found = open_kith(context).upkeep.doctor(fix=fix)
    except KithError as error:  # Bringing a home of PersonaMCP's over has failed.
        problem = Problem(check="store", message=str(error), fixable=False)
        found = Checkup(ok=False, home=str(context.obj.home or ""), problems=(problem,))
    output.show(found, as_json, _render_checkup)
    if not found.ok:
        remedy = "mend that, or restore a backup with `kith restore FILE`"
        if any(one.fixable for one in found.problems):
            remedy = "run `kith doctor --fix`"
        raise KithError(f"{found.home} has {counted(len(found.problems), 'problem')}; {remedy}")


@commands.command()
def backup(context: typer.Context, file: Path, force: Force = False, as_json: Json = False) -> None:
    """Copy the home into one file, also while it is in use."""
    output.show(open_kith(context).upkeep.backup(file, overwrite=force), as_json, _render_backup)


@commands.command()
def restore(context: typer.Context, file: Path, yes: Yes = False, as_json: Json = False) -> None:
    """Put a backup in the place of the home. What was erased since stays erased."""
    upkeep = open_kith(context, may_be_new=True).upkeep
    output.show(upkeep.restore(file, overwrite=yes, confirm=_confirm), as_json, _render_restored)


def _confirm(plan: "types.RestorePlan") -> bool:
    output.warn(plan.warnings)
    present = plan.present_messages
    now = "damaged" if present is None else counted(present, "message")
    return agrees(
        f"This replaces {plan.home} ({now}) with the backup of {plan.made_at} "
        f"({counted(plan.messages, 'message')}). Whatever came since is lost."
    )


def _render_checkup(found: "types.Checkup") -> None:
    from kith import config

    for label, some in (("Fixed", found.fixed), ("Problem", found.problems)):
        for one in some:
            output.line(f"{label}: {one.message}")
    output.warn(one.message for one in found.warnings)
    if found.ok:
        advice = " `kith doctor --fix` sees to the warnings." if found.warnings else ""
        is_empty = not Path(found.home, config.STORE).exists()
        state = "has no store: nothing has been imported there" if is_empty else "is sound"
        output.line(f"{found.home} {state}.{advice if not found.fixed else ''}")
    sys.stdout.flush()


def _render_backup(made: "types.BackedUp") -> None:
    output.line(
        f"Backed up {counted(made.messages, 'message')} and {counted(made.files, 'file')} to "
        f"{made.file} ({max(made.size_bytes / 1e6, 0.1):,.1f} MB). It is not encrypted."
    )
    output.warn(made.warnings)


def _render_restored(done: "types.Restored") -> None:
    output.line(
        f"Restored {counted(done.messages, 'message')} and {counted(done.files, 'file')} "
        f"from {done.made_at}."
    )
    if done.erasures or done.forgets:
        output.line(
            f"Applied {counted(done.erasures, 'later erasure')} and "
            f"{counted(done.forgets, 'forget')}, which took "
            f"{counted(done.erased_messages, 'message')}."
        )
    output.warn(done.warnings)
