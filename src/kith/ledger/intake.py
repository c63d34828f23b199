"""Reads the files of an import into a spool."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from kith.errors import InputError
from kith.ledger.spool import Spool
from kith.sources import detect, walk, wordless
from kith.sources.files import InputFile
from kith.sources.source import ReadOptions, Source
from kith.text.quotes import first_few
from kith.types import Progress

_NAMES_SHOWN = 3


@dataclass(slots=True)
class Intake:
    formats: set[str] = field(default_factory=set)
    files_read: int = 0
    warnings: list[str] = field(default_factory=list)

    @property
    def format(self) -> str:
        return ",".join(sorted(self.formats))


def read(
    inputs: Sequence[Path | bytes],
    spool: Spool,
    *,
    format_name: str | None,
    options: ReadOptions,
    progress: Callable[[Progress], None],
) -> Intake:
    """Fails unless every input gives at least one message."""
    intake = Intake()
    sources = detect.sources_for(format_name)
    with ExitStack() as stack:
        listings = [stack.enter_context(walk.files_of(one)) for one in inputs]
        total = sum(file.size for files in listings for file in files)
        done = 0
        for given, files in zip(inputs, listings, strict=True):
            pieces_before, unknown = len(spool.pieces), []
            for file in files:
                with detect.faults_of(file):
                    source = detect.choose(file, sources, options, alone=len(files) == 1)
                    if source is None:
                        unknown.append(file)
                    else:
                        for _ in spool.take(source.read(file, options), source.name, file.stem):
                            progress(
                                Progress(
                                    stage="reading", done=done + file.bytes_read(), total=total
                                )
                            )
                        _note(intake, file, source)
                file.release()
                done += file.size
                progress(Progress(stage="reading", done=done, total=total))
            if len(spool.pieces) == pieces_before:
                raise _nothing_in(given, files, unknown, format_name)
            intake.warnings += _passed_over(unknown)
    return intake


def _note(intake: Intake, file: InputFile, source: Source) -> None:
    intake.formats.add(source.name)
    intake.files_read += 1
    intake.warnings += (f"{file.name}: {warning}" for warning in file.warnings)


def _passed_over(unknown: list[InputFile]) -> list[str]:
    names = [
        file.name for file in unknown if not (file.was_looked_up or wordless.by_name(file.name))
    ]
    if not names:
        return []
    return [f"{len(names)} file(s) were not read as chats: {first_few(names, _NAMES_SHOWN)}"]


def _nothing_in(
    given: Path | bytes, files: list[InputFile], unknown: list[InputFile], format_name: str | None
) -> InputError:
    name = str(given) if isinstance(given, Path) else files[0].path if files else None
    if len(unknown) < len(files):
        return InputError("holds no messages", file=name)
    if not any(file.size for file in files):
        return InputError("is empty", file=name)
    if format_name:
        cause = f"is not in the format '{format_name}'; leave the format out to have it detected"
        return InputError(f"{cause}. {detect.supported()}", file=name)
    return InputError(f"is not a chat export that Kith knows. {detect.supported()}", file=name)
