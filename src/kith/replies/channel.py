"""Hands a reply to the user's command or webhook, once, and says what is known of the outcome."""

import os
import shlex
import subprocess
import tempfile
from typing import IO, Literal, NamedTuple
from urllib.parse import urlsplit

from kith.errors import InvalidArgumentError

KEY_VARIABLE = "KITH_WEBHOOK_KEY"
RECEIPT_BYTES = 500


class Parcel(NamedTuple):
    request_id: str
    contact: str
    person_id: str | None
    #: Their phone numbers, addresses and ids on the platforms.
    handles: tuple[str, ...]
    text: str


class Outcome(NamedTuple):
    action: Literal["delivered", "failed", "unknown"]
    #: The receipt, or what went wrong.
    detail: str


def split(command: str, *, on_windows: bool = os.name == "nt") -> list[str]:
    """A program and its arguments. On Windows, a backslash is part of a path."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", "" if on_windows else "\\"
    return list(map(os.path.expanduser, words))


def checked_command(command: str) -> str:
    try:
        is_usable = bool(split(command)) and "\0" not in command
    except ValueError:
        is_usable = False
    if not is_usable:
        raise InvalidArgumentError(
            "send_command is no command: give a program and its arguments, with quotes closed"
        )
    return command


def checked_webhook(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_usable = False
    if not (is_usable and url.isascii() and url.isprintable() and " " not in url):
        # The address is not shown, since it may hold a key.
        raise InvalidArgumentError("send_webhook must be an http:// or https:// address in ASCII")
    return url


def by_command(command: str, parcel: Parcel, seconds: int) -> Outcome:
    """No shell is run, and nothing that anyone wrote becomes an argument."""
    about = {
        "KITH_REQUEST_ID": parcel.request_id,
        "KITH_CONTACT": parcel.contact,
        "KITH_PERSON_ID": parcel.person_id or "",
        "KITH_HANDLES": "\n".join(parcel.handles),
    }
    # In UTF-8 like the reply, since the locale may have no way to write a name.
    given_as = {name: os.fsdecode(text.replace("\0", "").encode()) for name, text in about.items()}
    environment, arguments = os.environ | given_as, split(command)
    # Files, unlike pipes, give the whole text even if Kith dies, and wait for no grandchild.
    with (
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as said,
        tempfile.TemporaryFile() as complaint,
    ):
        given.write(parcel.text.encode())
        given.seek(0)
        try:
            code = subprocess.run(
                arguments,
                stdin=given,
                stdout=said,
                stderr=complaint,
                env=environment,
                timeout=seconds,
                check=False,
            ).returncode
        except subprocess.TimeoutExpired:
            return Outcome("unknown", f"the command was stopped after {seconds} seconds")
        except OSError as error:
            return Outcome("failed", f"cannot run {arguments[0]}: {error.strerror}")
        if code < 0:
            return Outcome("unknown", f"the command was ended by signal {-code}")
        if code:
            return Outcome("failed", noted(f"the command exited with {code}", _end_of(complaint)))
        return Outcome("delivered", noted("exit 0", _end_of(said)))


def _end_of(file: IO[bytes]) -> bytes:
    file.seek(max(0, file.seek(0, os.SEEK_END) - RECEIPT_BYTES))
    return file.read(RECEIPT_BYTES)


def noted(verdict: str, output: bytes) -> str:
    words = " ".join(output.decode(errors="ignore").replace("\0", " ").split())
    return f"{verdict}: {words}" if words else verdict
