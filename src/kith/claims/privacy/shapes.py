"""Marks what is known by its form: mailboxes, handles, streets, dates, times and names."""

import re
from collections.abc import Iterator, Set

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
        ("<mail_hint>", ("email",)),
        (r"<handle_site>", ("handle_link",)),
        (r"<messenger>", ("handle",)),
        (r"[号弄栋幢座室楼厦寓巷]|单元|小区|[0-9]-", ("chinese_street", "chinese_door")),
        (r"[0-9]|street|road|avenue|lane|drive|court|close|terrace", ("street_like",)),
        (r"[0-9]|栋|幢|单元|号楼", ("door", "date_in_digits")),
        (r"box|信箱", ("post_box",)),
        (r"月|<month>", ("date",)),
        (r"19|200|年|'[6-9]", ("birth_year",)),
        (r"[点點时:]|[ap]\.?m\b|clock", ("clock",)),
        (r"itis|osis|tomy|emia|algia|plasty|opathy", ("clinical_term",)),
        (r"名|姓|叫|name|legally|called", ("real_name",)),
    )
]
# These mean something only beside certain words, so they are not looked for without one.
_CUED_SHAPES = {
    tag: (cues, _pattern(f"<{tag}>"))
    for tag, cues in (
        ("phone_parts", ("telephone",)),
        ("mail_part", ("mail",)),
        ("premises", ("home", "workplace")),
        ("short_date", ("birth", "zodiac")),
        ("serial", ("document",)),
    )
}
_CAPITALISED_STREET = _pattern("<street>")


def marks(text: str, folded: str, cues: Set[str]) -> Iterator[Mark]:
    """`cues` are the tags that the word lists found in the text."""
    for tag, (needed, pattern) in _CUED_SHAPES.items():
        if not cues.isdisjoint(needed):
            for match in pattern.finditer(folded):
                yield tag, *match.span()
    for hint, patterns in _SHAPES:
        if hint.search(folded):
            for tag, pattern in patterns.items():
                for match in pattern.finditer(folded):
                    start, end = match.span(match.lastindex or 0)
                    yield tag, start, end
                    if tag == "street_like" and _CAPITALISED_STREET.match(text, start, end):
                        yield "street", start, end
