"""Errors that a user can act on. Each message names the cause, the place and the remedy."""

from collections.abc import Sequence


class KithError(Exception):
    """The base of every error that Kith raises on purpose."""


class InvalidArgumentError(KithError):
    """An argument or a setting has a value that cannot be used."""


class InputError(KithError):
    """An input file is missing, malformed, of an unknown format or past a limit."""

    def __init__(self, cause: str, *, file: str | None = None, place: str | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = file
        self.place = place

    def __str__(self) -> str:
        where = ", ".join(part for part in (self.file, self.place) if part)
        return f"{where}: {self.cause}" if where else self.cause


class NoMessageOfMineError(KithError):
    """No sender of an import is known to be the user."""

    def __init__(self, message: str, senders: Sequence[str]) -> None:
        super().__init__(message)
        self.senders = tuple(senders)


class NotFoundError(KithError):
    """No person, conversation, message or import has that name."""


class AmbiguousNameError(KithError):
    """Several people or conversations have that name."""

    def __init__(self, message: str, candidates: Sequence[str]) -> None:
        super().__init__(message)
        self.candidates = tuple(candidates)


class ForbiddenError(KithError):
    """That is not for this seat to do."""


class DeclinedError(KithError):
    """The user was asked to confirm, and did not."""


class ModelError(KithError):
    """The model endpoint is not set up, cannot be reached, or gave no usable answer."""


class CaptureError(KithError):
    """A screen, window or phone cannot be read."""


class StoreError(KithError):
    """The store cannot be opened, read or written."""


class DamagedStoreError(StoreError):
    """The store's file is not as Kith left it."""


class BusyError(StoreError):
    """Another process is writing. The same call can be tried again."""
