"""`--action NAME`, the form in which wechat-assistant's scripts name a subcommand."""

import inspect
from collections.abc import Callable

import typer

from kith.cli import output
from kith.errors import InvalidArgumentError, KithError

#: Options and subcommands may be spelled with a hyphen or an underscore.
EITHER_SPELLING = {"token_normalize_func": lambda token: token.replace("_", "-")}


def run(context: typer.Context, *commands: Callable[..., None]) -> None:
    """Prints JSON, also for a failure, which is then reported as any other is."""
    actions = {one.__name__.rstrip("_"): one for one in commands}
    given = {
        name: value
        for name, value in context.params.items()
        if value is not False and value not in (None, (), [])
    }
    action = given.pop("action", None)
    if context.invoked_subcommand is not None:
        if action or given:
            raise typer.BadParameter(f"give the options after {context.invoked_subcommand}")
        return
    if action is None:
        raise typer.BadParameter(f"give a command, or --action: {', '.join(actions)}")
    try:
        command = actions.get(action.replace("-", "_"))
        if command is None:
            raise InvalidArgumentError(f"the action '{action}' is none of {', '.join(actions)}")
        parameters = list(inspect.signature(command).parameters.values())[1:]
        needed = (one.name for one in parameters if one.default is inspect.Parameter.empty)
        if missing := [f"--{name}" for name in needed if name not in given]:
            raise InvalidArgumentError(f"--action {action} needs {' and '.join(missing)}")
        # Those scripts take every flag with every action.
        wanted = {one.name: given[one.name] for one in parameters if one.name in given}
        command(context, **wanted | {"as_json": True})
    except KithError as error:
        output.json_value(
            {"status": "error", "error": str(error).encode(errors="replace").decode()}
        )
        raise
