"""Finds and loads the file of a schema: a shipped one, the user's own, or one at a path."""

import os
from difflib import get_close_matches
from pathlib import Path

from kith import config
from kith.contacts.schema import Schema, parsed
from kith.errors import InputError, InvalidArgumentError
from kith.text.names import name_key

_SHIPPED = Path(__file__).with_name("schemas")
_MOST_BYTES = 200_000


def available(home: Path) -> dict[str, Path]:
    """The user's own files come before the shipped ones of the same name."""
    folders = (_SHIPPED, home / config.SCHEMAS)
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.toml"))}


def find(home: Path, name: str) -> Schema:
    """By its name, or the path of its file."""
    known = available(home)
    if name.lower().endswith(".toml"):
        return _load(Path(os.path.expanduser(name)))  # noqa: PTH111
    by_key = {name_key(key): path for key, path in known.items()}
    if path := by_key.get(name_key(name)):
        return _load(path)
    near = get_close_matches(name_key(name), by_key, 1)
    raise InvalidArgumentError(
        f"there is no schema '{name}'. {f'Did you mean: {near[0]}? ' if near else ''}"
        f"Schemas: {', '.join(known)}; or give the path of a TOML file"
    )


def _load(path: Path) -> Schema:
    try:
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise ValueError(f"is larger than {_MOST_BYTES:,} bytes")
        schema = parsed(path.stem, content)
        # That takes longer than a cached card, and the shipped ones are tested.
        if path.parent != _SHIPPED:
            schema.check_phrases()
        return schema
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", file=str(path)) from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not a schema: {error}", file=str(path)) from None
