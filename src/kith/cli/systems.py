"""Makes the command line the same on every system, whatever its shell and its encoding."""

import errno
import glob
import io
import os
import sys

_TAKING_FILES = {"import", "capture"}


def use_utf8() -> None:
    if sys.getfilesystemencoding() == "ascii" and not sys.flags.utf8_mode:
        # Arguments and names of files are decoded by a choice that is made as Python starts.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def arguments() -> list[str]:
    return as_a_shell_would(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:]


def as_a_shell_would(typed: list[str]) -> list[str]:
    """Windows leaves `~` and `*.png` to the program.

    Typer would also take `%NAME%`, `$NAME` and `?` in a message for variables and wildcards.
    """
    words = [os.path.expanduser(one) if one[:2] in ("~/", "~\\") else one for one in typed]  # noqa: PTH111
    if _TAKING_FILES.isdisjoint(words[:3]):  # After `--home DIR` at the latest.
        return words
    return [match for one in words for match in _matches(one) or [one]]


def _matches(word: str) -> list[str]:
    # Brackets are common in the names of exports.
    return sorted(glob.glob(word.replace("[", "[[]"))) if "*" in word else []  # noqa: PTH207


def is_closed_pipe(error: OSError) -> bool:
    is_windows_way = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return is_windows_way or isinstance(error, BrokenPipeError)
