"""Instagram and Messenger, from Meta's "Download your information", as JSON or HTML."""

from functools import partial

from kith.sources.formats.meta.product import INSTAGRAM, MESSENGER
from kith.sources.formats.meta.reader import read, recognises
from kith.sources.source import Source

# A file that does not say which app it is from is claimed by both, so the user can name either.
SOURCES = [
    Source(
        name=INSTAGRAM,
        description="Instagram's download of your information, JSON or HTML",
        recognises=partial(recognises, INSTAGRAM),
        read=partial(read, INSTAGRAM),
    ),
    Source(
        name=MESSENGER,
        description="Facebook's download of your information, JSON or HTML, and encrypted chats",
        recognises=partial(recognises, MESSENGER),
        read=partial(read, MESSENGER),
    ),
]
