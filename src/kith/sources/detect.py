"""Decides which source reads which file, and reports faults with the file's name."""

from collections.abc import Iterator
from contextlib import contextmanager

from kith.errors import InputError, InvalidArgumentError
from kith.sources import registry, walk, wordless
from kith.sources.files import InputFile
from kith.sources.source import ReadOptions, Source

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")


def sources_for(format_name: str | None) -> tuple[Source, ...]:
    """All sources, or those of the format that the user named."""
    if format_name is None:
        return registry.all_sources()
    named = tuple(s for s in registry.all_sources() if s.name == format_name.casefold())
    if not named:
        raise InvalidArgumentError(f"there is no format '{format_name}'. {supported()}")
    return named


def source_of(file: InputFile, sources: tuple[Source, ...], *, alone: bool) -> Source | None:
    """The source that recognises `file`. One that came `alone` is opened whatever its name."""
    if not alone and wordless.by_name(file.name):
        return None
    found = next((source for source in sources if source.recognises(file)), None)
    if found and any(source.is_attachment(file) for source in registry.all_sources()):
        return None
    return found


def choose(
    file: InputFile, sources: tuple[Source, ...], options: ReadOptions, *, alone: bool
) -> Source | None:
    """As `source_of`, but columns that the user mapped make a table of any file that may be one."""
    if options.columns and (alone or file.name.lower().endswith(_TABLE_SUFFIXES)):
        return sources_for("spreadsheet")[0]
    source = source_of(file, sources, alone=alone)
    if source or not alone:
        return source
    is_named = len({other.name for other in sources}) == 1
    for other in sources:
        if is_named and other.accepts_if_named(file):
            return other
        if fault := other.explain(file):
            raise fault
    return None


def supported() -> str:
    return f"Supported formats: {', '.join(registry.format_names())} (see `kith formats`)"


@contextmanager
def faults_of(file: InputFile) -> Iterator[None]:
    """Turns whatever goes wrong in reading `file` into an error that names it."""
    try:
        yield
    except InputError as error:
        error.file = error.file or file.path
        raise
    except walk.DAMAGE as error:
        cause = f"cannot be unpacked ({error}); download the ZIP again or unpack it first"
        raise InputError(cause, file=file.path) from None
    except OSError as error:
        raise InputError((error.strerror or str(error)).lower(), file=file.path) from None
