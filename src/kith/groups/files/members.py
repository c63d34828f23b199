"""Whom the names in saved digests mean: by the ledger, the profiles, or a file of members."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from kith.errors import InputError
from kith.groups.files import memory
from kith.groups.files.folder import Folder, decoded
from kith.groups.files.profiles import FOLDERS, Profiles
from kith.groups.roster import Member, tidy_name
from kith.sources import detect, json_document, tables, walk

_ID_KEYS = ("username", "wxid", "id")
# The first two are their own. The others may be the user's remark.
_NAME_KEYS = ("group_nickname", "nickname", "name", "display", "contact_display", "remark")
_FORM = "give what `wx members GROUP --json` prints, or a CSV with the columns wxid and name"


def known(folder: Folder, in_ledger: Iterable[Member], file: Path | None) -> list[Member]:
    by_id = {key: one for one in in_ledger for key in one.ids}

    def entry(key: str, name: str) -> Member:
        return by_id.setdefault(key, Member(-len(by_id) - 1, [key], tidy_name(name), [], []))

    for key, names in _listed(file) if file else ():
        own = names.get("group_nickname") or names.get("nickname")
        member = entry(key, own or next(iter(names.values())))
        others = [one for one in names.values() if one not in member.names]
        is_private = {names.get("remark"), *(names.values() if own else ())} - {own}
        member.private_names += (one for one in others if one in is_private)
        member.aliases += (one for one in others if one not in is_private)
    for key, name in memory.names(folder).items():
        entry(key, name)
    for version in FOLDERS:
        for _, profile in Profiles(folder, version).everyone():
            if profile.wxid:
                member = entry(profile.wxid, profile.name)
                borne = (*profile.group_nicknames, profile.name)
                member.earlier_names += (
                    one for one in borne if one not in (*member.names, *member.private_names)
                )
                member.aliases += profile.aliases
    return list(dict.fromkeys(by_id.values()))


def _listed(file: Path) -> Iterator[tuple[str, dict[str, str]]]:
    named = 0
    for place, row in _rows(file):
        cells = {str(key).strip().lower(): str(value or "").strip() for key, value in row.items()}
        key = next(filter(None, map(cells.get, _ID_KEYS)), "")
        names = {label: cells[label] for label in _NAME_KEYS if cells.get(label)}
        if key and names:
            named += 1
            yield key, names
        elif any(cells.values()) and not key:
            raise InputError(f"it has no id; {_FORM}", file=str(file), place=place)
    if not named:
        raise InputError(f"it names nobody; {_FORM}", file=str(file))


def _rows(path: Path) -> list[tuple[str, dict[str, Any]]]:
    """Each with its place."""
    with walk.files_of(path) as files:
        if len(files) != 1:
            raise InputError(f"it is not one file; {_FORM}", file=str(path))
        with detect.faults_of(file := files[0]):
            if file.head.lstrip().startswith(("[", "{")):
                listed = _in_json(decoded(file.read_bytes(), path))
                return [(f"member {number}", row) for number, row in enumerate(listed, 1)]
            return [
                (row.place, {key: row[tables.heading_key(key)] for key in (*_ID_KEYS, *_NAME_KEYS)})
                for table in tables.find_tables(file, _has_an_id)
                for row in table.rows()
            ]


def _has_an_id(headings: list[str]) -> bool:
    return any(tables.heading_key(one) in _ID_KEYS for one in headings)


def _in_json(text: str) -> list[dict[str, Any]]:
    try:
        document = msgspec.json.decode(json_document.without_half_characters(text))
        if isinstance(document, dict):
            document = document.get("members", document.get("contacts", document))
        if isinstance(document, dict):
            pairs = msgspec.convert(document, dict[str, str])
            return [{"name": name, "wxid": key} for name, key in pairs.items()]
        return msgspec.convert(document, list[dict[str, Any]])
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{error}; {_FORM}") from None
