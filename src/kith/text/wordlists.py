"""Loads the word lists that are kept as TOML beside the code that reads them."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def beside(module_file: str) -> dict[str, list[str]]:
    """The lists in the TOML file that has the same name as the module."""
    return tomllib.loads(Path(module_file).with_suffix(".toml").read_text(encoding="utf-8"))
