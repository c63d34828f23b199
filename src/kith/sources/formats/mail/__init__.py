"""E-mail: an mbox of any size, or single messages as .eml files."""

from collections.abc import Iterator

from kith.sources.files import InputFile
from kith.sources.formats.mail.mailbox import recognises
from kith.sources.reading import Chat, Reading
from kith.sources.source import ReadOptions, Source


def _read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    from kith.sources.formats.mail import reader  # Loads the mail and HTML parsers.

    return reader.read(file, options)


SOURCES = [
    Source(
        name="email",
        description="E-mail as mbox (Google Takeout, Thunderbird, Apple Mail) or .eml files",
        recognises=recognises,
        read=_read,
        priority=10,  # A chat that was pasted into a mail can pass for that chat's export.
    )
]
