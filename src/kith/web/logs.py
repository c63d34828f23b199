"""Keeps what people wrote, what they searched for and their tokens out of the server's log."""

import logging
import sys
import threading
import traceback


def fault(error: BaseException) -> str:
    """An exception's type and frames. Its text may quote a message."""
    lines = [type(error).__name__]
    frames = traceback.extract_tb(error.__traceback__)
    lines += (f"  {one.filename}:{one.lineno} in {one.name}" for one in frames)
    inner = list(error.exceptions) if isinstance(error, BaseExceptionGroup) else []
    if error.__cause__ not in (None, error):
        inner += filter(None, [error.__cause__])
    return "\n".join([*lines, *(f"from {fault(one)}" for one in inner)])


class Discreet(logging.Formatter):
    """Gives the words of Kith's own records. Of a library's, it gives only the place."""

    def format(self, record: logging.LogRecord) -> str:
        words = f"at {record.filename}:{record.lineno}"
        if record.name.partition(".")[0] == "kith":
            given = record.args if isinstance(record.args, tuple) else ()
            shown = tuple(type(a).__name__ if isinstance(a, BaseException) else a for a in given)
            words = str(record.msg) % shown if shown else str(record.msg)
        if record.exc_info and record.exc_info[1]:
            words += f": {fault(record.exc_info[1])}"
        return f"{self.formatTime(record)} {record.levelname} {record.name}: {words}"


def keep_discreet() -> None:
    """For the whole process."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(Discreet())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    threading.excepthook = lambda hook: logging.getLogger("kith.web").error(
        "Work in the background failed", exc_info=hook.exc_value
    )
