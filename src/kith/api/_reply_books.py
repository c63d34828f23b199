"""Opens a knowledge base to read or change it: the store's, or the one in a kb_data.json."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kith.api import _outside, _reply_files
from kith.api._arguments import as_destination, as_path
from kith.api._home import Home
from kith.api._reply_views import Desk
from kith.replies import book as books
from kith.replies.book import Book
from kith.store import files, knowledge
from kith.store.replies import Addressee

File = str | os.PathLike[str] | None


def from_file(desk: Desk, path: Path, warnings: list[str]) -> Book:
    document = _reply_files.knowledge_base(path, warnings)
    return books.from_document(document, desk.addressees.named, desk.zone, desk.at)


def whole(desk: Desk, file: File, warnings: list[str]) -> Book:
    """All that the reader may see. What was erased stays in a file, and is not used."""
    if file is None:
        found = Book(knowledge.head(desk.now.db), knowledge.samples(desk.now.db))
    elif as_path(file).exists():
        found = from_file(desk, as_path(file), warnings)
        kept = [one for one in found.samples if not desk.tombstones.of_sample(one)]
        if left_out := len(found.samples) - len(kept):
            warnings.append(f"{left_out:,} sample(s) of {file} are left out, as erased")
        found = Book(found.head, kept)
    else:
        warnings.append(f"{file} does not exist, and counts as empty")
        return Book()
    return Book(found.head, [one for one in found.samples if not desk.addressees.is_hidden(one.to)])


def for_contact(desk: Desk, to: Addressee | None, file: File, warnings: list[str]) -> Book:
    """What may be proposed to them: of the store, and of the file too, whose intents come first."""
    person = to and desk.addressees.person(to)
    found = Book(
        knowledge.head(desk.now.db),
        knowledge.samples(desk.now.db, person.accounts if person else ()),
    )
    if file is not None:
        given = whole(desk, file, warnings)
        first = Book(given.head)
        first.take_head(found)
        first.head["intents"] |= given.intents
        found = Book(first.head, found.samples + given.samples)
    return Book(found.head, [one for one in found.samples if desk.may_use(one, to)])


@contextmanager
def editing(home: Home, file: File, warnings: list[str]) -> Iterator[tuple[Desk, Book]]:
    """Saves the head and the new samples. A file is changed under the store's lock too."""
    path = None if file is None else as_destination(file, home.path).resolve()
    with home.writing(changes_my_words=False) as now:
        desk = Desk(now, home.now())
        if path is None:
            book = Book(knowledge.head(now.db), knowledge.samples(now.db))
        else:
            book = from_file(desk, path, warnings) if path.exists() else Book()
        yield desk, book
        book.touch(desk.written(desk.at))
        if path is None:
            knowledge.put_head(now.db, book.head)
            for one in book.samples:
                if one.id is None:
                    knowledge.add(now.db, one)
        else:
            content = _reply_files.encoded(book.document(lambda to: to.name, desk.zone))
            _outside.write_file(path, lambda out: out.write(content))
            files.register(now.db, [str(path)], "export", desk.at)
