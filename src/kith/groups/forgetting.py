"""Takes people and messages out of a group's folder, and leaves the rest as the user has it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from msgspec import structs

from kith.errors import KithError
from kith.groups import publishing
from kith.groups.desk import Desk
from kith.groups.discretion import Unnamed
from kith.groups.draft import CITED
from kith.groups.files import history, memory, profile, saved
from kith.groups.files.folder import HISTORY, REPLACED, Folder, checksum, id_part
from kith.groups.files.history import Options, Record
from kith.groups.files.profiles import FOLDERS, Profiles
from kith.groups.pages import companions
from kith.store import group_folders
from kith.store.rows import Row
from kith.text.stamps import DAY
from kith.text.stamps import start_of_day as midnight
from kith.text.tokens import width
from kith.types import DigestVersion

_START = 5
_OWN_KEYS = ("name:", "wxid:", "first_seen:", "last_seen:", "total_", "digest_", "avg_")
# Shorter words than these may be anybody's.
_TELLING_QUOTE, _TELLING_TEXT = 6, 12
# The title of a topic is cut from the talk. It follows an emoji, or stands in quotation marks.
_TITLE = re.compile(r"^[^\w\s]{1,8} (.+)|“([^“”]+)”")


class Loss:
    """What must go. `allowed` are the names of those who stay."""

    def __init__(
        self,
        rows: Sequence[Row],
        member_ids: Iterable[str],
        names: Iterable[str],
        allowed: Iterable[str],
    ) -> None:
        self.rows, self.member_ids = rows, set(member_ids)
        #: False where the messages stay in the ledger, as for someone who opts out.
        self.is_erasure = True
        self.message_ids = {row.id for row in rows}
        self.names, self.allowed = set(names), list(allowed)
        self.also_named(key for key in self.member_ids if len(key) >= _TELLING_QUOTE)
        texts = [" ".join(row.text.split()) for row in rows if row.kind != "notice"]
        self._words = "\n".join(texts)
        self._by_start: dict[str, list[str]] = {}
        for text in (one for one in texts if width(one) >= _TELLING_TEXT):
            self._by_start.setdefault(text[:_START], []).append(text)

    def also_named(self, names: Iterable[str]) -> None:
        self.names.update(names)
        self._unnamed = Unnamed(self.names, self.allowed)

    def touches(self, line: str, sources: set[int] | None) -> bool:
        """`sources` are known for a line that is just as Kith wrote it."""
        if line in self._unnamed:
            return True
        if sources and not self.message_ids.isdisjoint(sources):
            return True
        quotes = [(quote or title).partition(" — ")[0] for quote, title in CITED.findall(line)]
        quotes += (t for one in _TITLE.findall(line) if width(t := "".join(one)) >= _TELLING_TEXT)
        if not sources and any(width(q) >= _TELLING_QUOTE and q in self._words for q in quotes):
            return True
        starts = (self._by_start.get(line[n : n + _START], ()) for n in range(len(line)))
        return bool(self._by_start) and any(text in line for texts in starts for text in texts)


def remove_all(folder: Folder) -> None:
    """All but what is not of the layout, such as the user's descriptions of pictures."""
    digests = [file for file in folder.files() if saved.name_of(file)]
    pages = [
        page
        for file in {*digests, *history.records(folder)}
        for page in companions.of(folder, file)
    ]
    inside = [file for place in (*FOLDERS.values(), REPLACED) for file in folder.files(place)]
    folder.remove([*digests, *pages, *inside, HISTORY, history.LOG, memory.FILE])


def forget(
    folder: Folder, desk: Desk | None, loss: Loss, versions: Sequence[DigestVersion]
) -> None:
    """`desk` shows the ledger without what was lost. It is None if the group is not in it."""
    for version in versions:
        _remove_profiles(Profiles(folder, version), loss)
    for version in versions:
        _clean_profiles(Profiles(folder, version), loss)
    records = history.records(folder)
    for file in sorted({*folder.files(), *records}):
        name = saved.name_of(file)
        if name and name.version in versions:
            _clean_digest(folder, desk, loss, name, records.get(file))
    for file in folder.files(REPLACED):
        if ("roast" if "-roast" in file else "normal") in versions and (text := folder.text(file)):
            marks = group_folders.lines(folder.db, folder.row.id, file)
            folder.write(file, cleaned := _without(text, loss, marks))
            for mark in marks.keys() - set(map(checksum, cleaned.split("\n"))):
                group_folders.forget_line(folder.db, folder.row.id, file, mark)
    if "normal" in versions and (text := folder.text(memory.FILE)):
        marks = group_folders.lines(folder.db, folder.row.id, memory.FILE)
        lines = text.split("\n")
        kept = [
            n for n in lines if n.startswith("#") or not loss.touches(n, marks.get(checksum(n)))
        ]
        folder.write(memory.FILE, "\n".join(kept))
        for line in set(lines).difference(kept):
            group_folders.forget_line(folder.db, folder.row.id, memory.FILE, checksum(line))
    if loss.is_erasure:
        described = {f"imgs/{id_part(row.external_id)}.txt" for row in loss.rows if row.external_id}
        folder.remove(described.intersection(folder.files("imgs")))


def _remove_profiles(shelf: Profiles, loss: Loss) -> None:
    for member_id in loss.member_ids:
        found = shelf.of([member_id])
        prefix = f"{FOLDERS[shelf.version]}/{id_part(member_id)}-"
        unreadable = [file for file in shelf.files() if file.startswith(prefix)]
        shelf.folder.remove(unreadable if found is None else found)
        loss.also_named(name for one in (found or {}).values() for name in one.names)
        group_folders.forget_place(shelf.folder.db, shelf.folder.row.id, shelf.place(member_id))


def _clean_profiles(shelf: Profiles, loss: Loss) -> None:
    """Line by line, so that a profile which cannot be parsed is reached too."""
    folder = shelf.folder
    places = {file: shelf.place(one.wxid) for file, one in shelf.everyone()}
    for file in shelf.files():
        marks = group_folders.lines(folder.db, folder.row.id, places.get(file, ""))
        text, kept = folder.text(file) or "", []
        for line in text.split("\n"):
            is_bullet = saved.BULLET.match(line)
            entries = profile.entries_in("tags" if is_bullet and "[" not in line else "", line)
            gone = [one for one in entries if loss.touches(one, marks.get(checksum(one)))]
            for one in gone:
                group_folders.forget_line(
                    folder.db, folder.row.id, places.get(file, ""), checksum(one)
                )
            if not gone or line.startswith(_OWN_KEYS):
                kept.append(line)
            elif len(gone) < len(entries):
                kept.append("• " + " / ".join(one for one in entries if one not in gone))
        if len("\n".join(kept)) != len(text):
            folder.write(file, _tidied(kept))


def _clean_digest(
    folder: Folder, desk: Desk | None, loss: Loss, name: saved.Name, record: Record | None
) -> None:
    """Kith's own is written afresh. One that was edited, or is another's, loses lines."""
    text = folder.text(name.file)
    marks = group_folders.lines(folder.db, folder.row.id, name.file)
    cleaned = _without(text or "", loss, marks)
    days = range(midnight(name.first) - DAY, midnight(name.last) + 2 * DAY)
    if cleaned == (text or "") and not (record and any(row.at in days for row in loss.rows)):
        return
    pages = {one.rpartition(".")[2] for one in companions.of(folder, name.file)}
    folder.remove(companions.of(folder, name.file))
    if text is None:
        return
    if desk and record and record.checksum == checksum(text):
        bare = structs.replace(record.options, html=False, png=False, part_chars=None)
        digest = publishing.write(desk.speaking(bare.language), record.period, name.version, bare)
        if digest is None:
            folder.remove([name.file])
            group_folders.forget_place(folder.db, folder.row.id, name.file)
            publishing.withdraw(desk, name)
        fresh = history.records(folder).get(name.file)
        if name.version == "normal":
            with suppress(KithError):  # A history that cannot be read holds nobody's words.
                history.amend(folder, name.file, fresh)
        if digest is None or fresh is None:
            return
        cleaned = _without(
            digest.text, loss, group_folders.lines(folder.db, folder.row.id, name.file)
        )
        record = structs.replace(fresh, options=record.options, checksum=checksum(cleaned))
        history.record(folder, name.file, record)
    for line in set(text.split("\n")).difference(cleaned.split("\n")):
        group_folders.forget_line(folder.db, folder.row.id, name.file, checksum(line))
    folder.write(name.file, cleaned)
    options = record.options if record else Options()
    chars = (options.part_chars or companions.PART_CHARS) if "txt" in pages else None
    with suppress(KithError):  # A picture that cannot be drawn again stays removed.
        wanted = Options(
            html="html" in pages, png="png" in pages, font=options.font, part_chars=chars
        )
        companions.write(folder, name.file, cleaned, wanted)


def _without(text: str, loss: Loss, marks: dict[int, set[int]]) -> str:
    lines = list(saved.read(text))
    kept = list(_kept(lines, loss, marks))
    return text if len(kept) == len(lines) else _tidied(kept)


def _kept(lines: list[saved.Line], loss: Loss, marks: dict[int, set[int]]) -> Iterator[str]:
    def is_lost(line: saved.Line) -> bool:
        if line.role in ("title", "footer", "blank", "statistics"):
            return False
        is_theirs = line.name in loss.names and line.name not in loss.allowed
        return is_theirs or loss.touches(line.text, marks.get(checksum(line.text)))

    # The five lines of a problem, and a request with its answer, go together.
    blocks, block = [], 0
    for line in lines:
        block += (
            line.role == "blank" or line.section not in ("problems", "bot") or line.role == "bullet"
        )
        blocks.append(block)
    lost = {number for number, line in zip(blocks, lines, strict=True) if is_lost(line)}
    rank = 0
    for number, line in zip(blocks, lines, strict=True):
        if number not in lost or line.role == "blank":
            rank += line.role == "rank"
            yield re.sub(r"^\d+", str(rank), line.text) if line.role == "rank" else line.text


def _tidied(lines: list[str]) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines))
