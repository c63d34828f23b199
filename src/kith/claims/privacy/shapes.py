"""Marks what is known by its form: mailboxes, handles, streets, dates, times and names."""

import re
from collections.abc import Iterator

from kith.claims.privacy.conditions import Mark
from kith.text import wordlists

_PARTS = {name: f"(?:{'|'.join(parts)})" for name, parts in wordlists.beside(__file__).items()}


def _pattern(written: str) -> re.Pattern[str]:
    """With the parts of shapes.toml in the place of their <names>."""
    while (filled := re.sub(r"<([a-z_]+)>", lambda m: _PARTS[m[1]], written)) != written:
        written = filled
    return re.compile(written, re.ASCII)


# Each shape has a quick test first, since most sentences have none of them.
_SHAPES = [
    (_pattern(hint), {tag: _pattern(f"<{tag}>") for tag in tags})
    for hint, tags in (
        (r"[@#]|\ba ?[)\]}>】]|at\b|艾特|圈|小老鼠|邮箱|信箱|mail|outlook", ("email",)),
        (r"<handle_site>", ("handle_link",)),
        (r"<messenger>", ("handle",)),
        (r"[号弄栋幢座室楼厦寓巷]|单元|小区|[0-9]-", ("chinese_street", "chinese_door")),
        (r"[0-9]|street|road|avenue|lane", ("street_like",)),
        (r"[0-9]|栋|幢|单元|号楼", ("door", "date_in_digits", "serial")),
        (r"月|<month>", ("date",)),
        (r"[点點时:]|[ap]\.?m\b|clock", ("clock",)),
        (r"itis|osis|tomy|emia|algia|plasty|opathy", ("clinical_term",)),
        (r"名|姓|叫|name|legally|called", ("real_name",)),
    )
]
_CAPITALISED_STREET = _pattern("<street>")


def marks(text: str, folded: str) -> Iterator[Mark]:
    for hint, patterns in _SHAPES:
        if hint.search(folded):
            for tag, pattern in patterns.items():
                for match in pattern.finditer(folded):
                    start, end = match.span(match.lastindex or 0)
                    yield tag, start, end
                    if tag == "street_like" and _CAPITALISED_STREET.match(text, start, end):
                        yield "street", start, end
