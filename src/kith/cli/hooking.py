"""Runs `kith hook`, which must never fail the prompt that it is called for."""

from pathlib import Path

from kith.cli import output
from kith.errors import KithError


def run(home: Path | str | None, given: str, *, as_json: bool = False) -> None:
    """Whatever goes wrong is a warning. Clients add standard output to the model's context."""
    try:
        from kith.api.kith import Kith

        with Kith(home) as kith:
            answer = kith.preferences.hook(given)
    except Exception as error:
        # The text of an unforeseen error may hold the user's words.
        cause = str(error) if isinstance(error, KithError) else f"a fault ({type(error).__name__})"
        output.warn([f"no preferences were passed on: {cause}"])
        return
    output.warn(answer.warnings)
    if as_json:
        output.json_value(answer)
    elif answer.prompt:
        output.line(answer.prompt.rstrip())
