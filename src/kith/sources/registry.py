"""Finds the formats: every module in `formats/`, and other packages' entry points."""

import pkgutil
from collections.abc import Iterable
from functools import cache
from importlib import import_module, metadata

from kith.errors import KithError
from kith.sources import formats
from kith.sources.source import Source

ENTRY_POINT_GROUP = "kith.sources"


@cache
def all_sources() -> tuple[Source, ...]:
    """Every source, in the order in which they are asked about a file."""
    sources = [*_plugged_in(), *_built_in()]
    return tuple(sorted(sources, key=lambda source: -source.priority))


def format_names() -> list[str]:
    return sorted({source.name for source in all_sources()})


def _built_in() -> Iterable[Source]:
    for module in pkgutil.iter_modules(formats.__path__):
        yield from import_module(f"{formats.__name__}.{module.name}").SOURCES


def _plugged_in() -> Iterable[Source]:
    for entry_point in metadata.entry_points(group=ENTRY_POINT_GROUP):
        try:
            source = entry_point.load()
            if not isinstance(source, Source):
                raise TypeError(f"{entry_point.value} is not a kith.sources.Source")
        except Exception as error:
            raise KithError(
                f"the format plug-in '{entry_point.name}' cannot be loaded ({error}); "
                "mend or uninstall it"
            ) from error
        yield source
