"""Reads who the user is from the signature of a mail that they sent."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from msgspec import structs

from kith.claims.claim import Proposal
from kith.ledger.rows import parts_of
from kith.preferences.observation import Sign, proposal
from kith.preferences.reading import lexicon
from kith.store.rows import Row
from kith.text.folding import fold

_LINES = 8
_LONGEST_LINE = 80
_CONFIDENCE = {"name": 0.85, "role": 0.8, "timezone": 0.9, "employer": 0.7, "location": 0.6}
_ADDRESS = re.compile(r"\S@\S|://|www\.|\.(?:com|org|net|io|cn)\b|\d{4}", re.IGNORECASE)
_SENTENCE = re.compile(
    r"[?!。？！]$|(?:\b[a-z]+ ){3}|\b[a-z]{3,}\.$|^(?:I|We|You|It)\b|[我你您请了]"
)
_SEPARATOR = re.compile(r"[|｜•]| · ")
_CITY_AND_REGION = re.compile(r"[A-Z][^\W\d][\w .'\-]*, ?[A-Z][\w .'\-]+")


def as_sent(row: Row) -> Row:
    """With its signature, which the ledger keeps beside the text."""
    signature = parts_of(row.parts).signature
    return structs.replace(row, text=f"{row.text}\n-- \n{signature}") if signature else row


def read(mail: Row) -> Iterator[Proposal]:
    lines = _signature(mail.text)
    for key, (value, line) in _facts(lines).items():
        sign = Sign(value, "structural", _CONFIDENCE[key], "signature")
        yield proposal("identity", key, sign, mail, line)


def _signature(text: str) -> list[str]:
    """Of the last lines, those that come after the last sentence of the mail itself."""
    lines = [line.strip() for line in text.split("\n") if line.strip()][-_LINES:]
    marks = [
        n for n, one in enumerate(lines) if one == "--" or lexicon.is_all("sign_off", fold(one))
    ]
    if marks:
        below = lines[marks[0] + 1 :]
    else:
        is_alone = len(lines) > 2 and " " in lines[0] and _is_name(lines[0])
        ends = [n + 1 for n, line in enumerate(lines) if _SENTENCE.search(line)]
        # What a colon announces is a part of the mail.
        announced = (n for n, line in enumerate(lines) if line.endswith((":", "：")))
        below = lines[max(ends, default=0 if is_alone else 1) :]
        if max(announced, default=-1) >= max(ends, default=0):
            below = []
    return [
        line
        for line in chain.from_iterable(map(_fields, below))
        if len(line) <= _LONGEST_LINE
        and line != "--"
        and not (_SENTENCE.search(line) or line.endswith((":", "：", ";")))
        and not (lexicon.is_all("sign_off", fold(line)) or lexicon.find("greeting", fold(line)))
    ]


def _fields(line: str) -> list[str]:
    """Parts a signature that is on one line, as "Name | Role | Firm"."""
    parts = [part for part in map(str.strip, _SEPARATOR.split(line)) if part]
    return parts if parts and _is_name(parts[0]) and not _has("job", parts[0]) else [line]


def _facts(lines: list[str]) -> dict[str, tuple[str, str]]:
    """Each value with its line."""
    plain = [line for line in lines if not _ADDRESS.search(line)]
    firm = next((one for one in plain if one[0] == "@" or _has("company", one)), None)
    role = next((one for one in plain if _has("job", one) and not _is_only_firm(one)), None)
    name = next((one for one in plain if one not in (role, firm) and _is_name(one)), None)
    if name and role and lines.index(name) > lines.index(role):
        name = None
    after = dict(pairwise(lines))
    below_role, below_name = after.get(role or ""), after.get(name or "")
    is_place = below_name not in (role, firm) and _CITY_AND_REGION.fullmatch(below_name or "")
    if below_role in plain and below_role and _may_be_firm(below_role):
        firm = below_role
    found = {"name": name, "role": role, "employer": firm, "location": is_place and below_name}
    facts = {key: (line.lstrip("@ "), line) for key, line in found.items() if line}
    for line in reversed(lines):
        if zone := lexicon.find("signature_zone", fold(line)):
            facts["timezone"] = line[zone.start() : zone.end()], line
    return facts


def _has(cues: str, line: str) -> bool:
    return lexicon.find(cues, fold(line)) is not None


def _is_only_firm(line: str) -> bool:
    return _has("company", line) and not re.search(r"[,|@]| at ", line.rpartition(" ")[0][:-1])


def _may_be_firm(line: str) -> bool:
    if _has("company", line):
        return True
    is_other = _has("signature_zone", line) or _CITY_AND_REGION.fullmatch(line)
    return line != line.lower() and not is_other


def _is_name(line: str) -> bool:
    if lexicon.has_han(line):
        return 2 <= len(line) <= 4 and bool(lexicon.find("surname", line[0]))
    words = line.split()
    return (
        len(words) <= 4
        and (len(words) > 1 or len(line) >= 4)
        and "," not in line
        and not _has("signature_zone", line)
        and all(w[0].isupper() and sum(map(str.isalpha, w)) >= 0.7 * len(w) for w in words)
    )
