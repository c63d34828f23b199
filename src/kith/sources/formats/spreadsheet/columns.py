"""Decides which column of a table holds which field of a message."""

import re
from collections.abc import Iterable, Mapping

from kith.errors import InputError, InvalidArgumentError
from kith.sources.tables import Table, heading_key
from kith.text import wordlists

#: What `--columns` can name.
FIELDS = (
    *("sender", "text", "time", "date", "conversation", "id", "sender_id"),
    *("is_me", "direction", "type", "reply_to", "quote", "attachment", "platform"),
)

_LISTS = wordlists.beside(__file__)
#: A heading's key to its field and its rank. Rank 1 counts only where the table has no rank 0.
_KNOWN = {
    heading_key(heading): (field, rank)
    for field in FIELDS
    for rank, list_name in enumerate((field, f"{field}_otherwise"))
    for heading in _LISTS.get(list_name, ())
}
_FIELD_NAMES = {heading_key(field): field for field in FIELDS} | {"reply": "reply_to"}
_NEEDED = {"sender": {"sender", "sender_id"}, "text": {"text"}, "time": {"time", "date"}}
_REMARK = re.compile(r"[(（\[][^()（）\[\]]{0,40}[)）\]]\W*$")
_HEADINGS_SHOWN = 30


def checked(given: Mapping[str, str]) -> dict[str, str]:
    """What the user gave, under the names in `FIELDS`."""
    for field in given:
        if heading_key(field) not in _FIELD_NAMES:
            raise InvalidArgumentError(
                f"--columns has no field '{field}'. The fields are {', '.join(FIELDS)}"
            )
    return {_FIELD_NAMES[heading_key(field)]: heading for field, heading in given.items()}


def is_header(headings: list[str], given: Mapping[str, str]) -> bool:
    if given:
        return all(_columns_headed(heading, headings) for heading in given.values())
    return not _missing(field for field, _ in filter(None, map(_meaning, headings)))


def likeness(headings: list[str], given: Mapping[str, str]) -> tuple[int, int, int]:
    """How much a row looks like the headings, for choosing the one to show in an error."""
    return (
        sum(bool(_columns_headed(heading, headings)) for heading in given.values()),
        sum(_meaning(heading) is not None for heading in headings),
        sum(bool(heading.strip()) for heading in headings),
    )


def columns_of(table: Table, given: Mapping[str, str]) -> dict[str, int]:
    """The column of each field. Raises if a needed one is missing, or if two would do."""
    place = table.place(table.header_row)
    columns = {}
    for field, heading in given.items():
        found = _columns_headed(heading, table.headings)
        if len(found) != 1:
            cause = "several columns are" if found else "no column is"
            remedy = "rename one of them" if found else "correct --columns"
            raise InputError(f"{cause} headed '{heading}'; {remedy}. {_list(table)}", place=place)
        columns[field] = found[0]
    candidates: dict[str, dict[int, list[int]]] = {}
    for index, heading in enumerate(table.headings):
        meaning = _meaning(heading)
        if meaning and meaning[0] not in given and index not in columns.values():
            candidates.setdefault(meaning[0], {}).setdefault(meaning[1], []).append(index)
    for field, by_rank in candidates.items():
        best = by_rank[min(by_rank)]
        if len(best) > 1:
            names = [table.headings[index].strip() for index in best]
            raise InputError(
                f"the columns {' and '.join(map(repr, names))} could each be the {field}; "
                f"choose one, as in --columns {field}={names[0]}",
                place=place,
            )
        columns[field] = best[0]
    # Whoever names the columns can do without times.
    if missing := [field for field in _missing(columns) if field != "time" or not given]:
        example = ",".join(f"{field}=HEADING" for field in missing)
        raise InputError(
            f"no column is known to hold the {' or the '.join(missing)}; "
            f"name it with --columns {example}. {_list(table)}",
            place=place,
        )
    return columns


def _meaning(heading: str) -> tuple[str, int] | None:
    return _KNOWN.get(heading_key(heading)) or _KNOWN.get(
        heading_key(_REMARK.sub("", heading[:100]))
    )


def _columns_headed(wanted: str, headings: list[str]) -> list[int]:
    exact = [index for index, heading in enumerate(headings) if heading.strip() == wanted.strip()]
    key = heading_key(wanted)
    return exact or [index for index, heading in enumerate(headings) if heading_key(heading) == key]


def _missing(fields: Iterable[str]) -> list[str]:
    present = set(fields)
    return [needed for needed, will_do in _NEEDED.items() if present.isdisjoint(will_do)]


def _list(table: Table) -> str:
    headings = [repr(heading.strip()[:40]) for heading in table.headings if heading.strip()]
    more = ", ..." if len(headings) > _HEADINGS_SHOWN else ""
    return f"The headings are {', '.join(headings[:_HEADINGS_SHOWN])}{more}"
