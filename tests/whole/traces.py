"""Looks for words in every byte under a folder, however they are encoded or packed there."""

import io
import json
import re
import zipfile
import zlib
from contextlib import closing, suppress
from urllib.parse import quote

import apsw

_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "gb18030")
_PACKED = re.compile(rb"\x78[\x01\x5e\x9c\xda]|\x1f\x8b\x08")
_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32


class Search:
    """Parts count too: an index keeps stems and single characters, and a tally keeps words."""

    def __init__(self, *secrets, pictures=None):
        self._parts = {part for secret in secrets for part in _parts(secret.lower())}
        self._characters = {one for secret in secrets for one in secret if not one.isascii()}
        self._needles = {form.lower() for part in self._parts for form in _spellings(part)}
        #: What a picture shows, by its bytes, since no search can read that off them.
        self.pictures = pictures or {}

    def under(self, root):
        """Files by their paths; and within a store, `table.column` and `index term`."""
        found = set()
        for path in root.rglob("*"):
            place = path.relative_to(root).as_posix()
            if self.finds(path.name.encode()):
                found.add(f"name of {place}")
            if path.is_file() and self.finds(content := path.read_bytes()):
                found.add(place)
            if path.is_file() and content.startswith(b"SQLite format 3"):
                found.update(self._in_store(path))
        return found

    def finds(self, content):
        layers = (content, self.pictures.get(content, "").encode(), *_unpacked(content))
        return any(needle in one for one in map(bytes.lower, layers) for needle in self._needles)

    def _in_store(self, path):
        """Cell by cell, since a long value is split between pages."""
        with closing(apsw.Connection(str(path))) as db:
            tables = db.execute("SELECT name, type FROM pragma_table_list WHERE schema = 'main'")
            for table, kind in tables.fetchall():
                if kind == "virtual":
                    yield from ["index term"] * any(map(self._is_part, _terms(db, table)))
                    continue
                columns = db.execute("SELECT name FROM pragma_table_info(?)", (table,))
                for (column,) in columns.fetchall():
                    cells = db.execute(f'SELECT CAST("{column}" AS BLOB) FROM "{table}"').fetchall()
                    if any(self.finds(cell) for (cell,) in cells if cell):
                        yield f"{table}.{column}"

    def _is_part(self, term):
        return term in self._characters or any(part in term for part in self._parts)


def _terms(db, table):
    db.execute(f"CREATE VIRTUAL TABLE temp.{table}_terms USING fts5vocab(main, {table}, row)")
    return [term for (term,) in db.execute(f"SELECT term FROM {table}_terms")]


def _parts(secret):
    size = 6 if secret.isascii() else 2
    return (secret[start : start + size] for start in range(len(secret) - size + 1))


def _spellings(part):
    yield from map(part.encode, _ENCODINGS)
    escaped = json.dumps(part)[1:-1]
    yield from map(str.encode, (escaped, json.dumps(escaped)[1:-1], quote(part)))
    yield part.encode("ascii", "xmlcharrefreplace")


def _unpacked(content):
    for start in _PACKED.finditer(content):
        with suppress(zlib.error):
            yield zlib.decompressobj(_ZLIB_OR_GZIP).decompress(content[start.start() :])
    if content.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield from map(archive.read, archive.namelist())
