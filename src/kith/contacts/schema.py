"""A schema: the fields that are kept about a contact, and the words by which they are known."""

import hashlib
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import msgspec
from msgspec import Struct

from kith.errors import NotFoundError
from kith.text import wordlists
from kith.text.names import name_key
from kith.text.phrases import Phrases

FieldType = Literal["place", "quantity", "money", "layout", "choice", "choices", "text"]

_NAME = re.compile(r"\w[\w-]{0,39}")
_TEXTS = tuple[str, ...]


class _Option(Struct, frozen=True, forbid_unknown_fields=True):
    synonyms: _TEXTS = ()
    hints: _TEXTS = ()
    events: _TEXTS = ()
    before: str | None = None
    weak: bool = False


class _Field(Struct, frozen=True, forbid_unknown_fields=True):
    type: FieldType
    label: str = ""
    description: str = ""
    wish: bool = False
    cues: _TEXTS = ()
    asks: _TEXTS = ()
    says: _TEXTS = ()
    unsays: _TEXTS = ()
    replaces: _TEXTS = ()
    not_with: _TEXTS = ()
    not_after: _TEXTS = ()
    ignore: _TEXTS = ()
    unit: str = ""
    units: _TEXTS = ()
    slang: dict[str, float] = {}
    range: tuple[float, float] = (0, 1e12)
    usual: tuple[float, float] | None = None
    preferred: _TEXTS = ()
    lesser: _TEXTS = ()
    values: dict[str, _Option | _TEXTS] | _TEXTS = ()
    ordered: bool = False
    many: bool = False
    opposite: str | None = None
    lasts_days: int | None = None


class _File(Struct, frozen=True, forbid_unknown_fields=True):
    fields: dict[str, _Field]
    name: str = ""
    description: str = ""
    matter: _TEXTS = ()
    job: _TEXTS = ()
    others: _TEXTS = ()
    outsiders: _TEXTS = ()
    disowns: _TEXTS = ()
    ignore: _TEXTS = ()
    words: dict[str, _TEXTS] = {}


@dataclass(frozen=True, slots=True, eq=False)
class Option:
    """One value of a closed list."""

    name: str
    synonyms: Phrases
    hints: Phrases
    events: Phrases
    #: The value that holds while its event is still to come.
    before: str | None
    weak: bool


class Field:
    """docs/schemas.md says what each key of the file means."""

    def __init__(self, name: str, spec: _Field, lists: Mapping[str, Iterable[str]]) -> None:
        self.name, self.type = name, spec.type
        self.label, self.description = spec.label or name, spec.description
        self.is_wish = spec.wish or spec.type == "money"
        self.is_fleeting = self.is_wish or spec.ordered or spec.lasts_days is not None
        self.is_list = spec.type == "choices" or spec.many
        self.unit, self.slang, self.range = spec.unit, spec.slang, spec.range
        self.usual = spec.usual or spec.range
        self.ordered, self.opposite, self.lasts_days = spec.ordered, spec.opposite, spec.lasts_days
        self.cues = Phrases(spec.cues or (_literal(self.label),), lists)
        self.asks = Phrases((*self.cues.phrases, *spec.asks), lists)
        self.says, self.unsays = Phrases(spec.says, lists), Phrases(spec.unsays, lists)
        self.replaces = Phrases(spec.replaces, lists)
        self.not_with = Phrases(spec.not_with, lists)
        self.not_after = Phrases(spec.not_after, lists)
        self.ignore = Phrases(spec.ignore, lists)
        self.units = Phrases(spec.units or filter(None, [_literal(spec.unit)]), lists)
        self.preferred, self.lesser = Phrases(spec.preferred, lists), Phrases(spec.lesser, lists)
        given = spec.values if isinstance(spec.values, dict) else dict.fromkeys(spec.values, ())
        self.options = {name: _option(name, one, lists) for name, one in given.items()}
        words = (one for o in self.options.values() for one in (o.synonyms, o.hints, o.events))
        self.any_option = Phrases.any_of(words, lists)
        self._check()

    def _check(self) -> None:
        if (self.type in ("choice", "choices")) != bool(self.options):
            raise ValueError("a choice, and nothing else, needs `values`")
        if self.is_list and self.type not in ("choices", "text"):
            raise ValueError("only a text can be `many`; for a list of values, use `choices`")
        if self.ordered and self.type != "choice":
            raise ValueError("only a choice can be `ordered`")
        if self.opposite and not self.is_list:
            raise ValueError("only a field of several values can have an `opposite`")
        if any(one.before not in (None, *self.options) for one in self.options.values()):
            raise ValueError("`before` must name another of its values")
        if any("*" not in phrase and "<" not in phrase for phrase in self.says.phrases):
            raise ValueError("each phrase of `says` needs a * or <> for the words that are wanted")
        if self.range[0] > self.range[1] or any(size <= 0 for size in self.slang.values()):
            raise ValueError("`range` goes from low to high, and `slang` holds positive sizes")


def _option(name: str, given: _Option | _TEXTS, lists: Mapping[str, Iterable[str]]) -> Option:
    spec = given if isinstance(given, _Option) else _Option(given)
    own_name = () if name in (*spec.hints, *spec.events) else (_literal(name),)
    return Option(
        name,
        Phrases((*own_name, *spec.synonyms), lists),
        Phrases(spec.hints, lists),
        Phrases(spec.events, lists),
        spec.before,
        spec.weak,
    )


def _literal(name: str) -> str:
    """A name as a phrase, up to the first character that means something in the notation."""
    return re.split(r"(?<=.)[(|){}…#^$*<>]", name.replace("_", " "))[0].strip()


class Schema:
    def __init__(self, name: str, file: _File, version: str) -> None:
        self.name, self.description = name, file.description
        #: Changes with the file, so that what was read under another is read again.
        self.version = version
        lists = {**wordlists.beside(__file__), **file.words}
        self.matter, self.job = Phrases(file.matter, lists), Phrases(file.job, lists)
        self.others, self.ignore = Phrases(file.others, lists), Phrases(file.ignore, lists)
        self.outsiders, self.disowns = Phrases(file.outsiders, lists), Phrases(file.disowns, lists)
        self.fields: dict[str, Field] = {}
        for key, spec in file.fields.items():
            try:
                if not _NAME.fullmatch(key):
                    raise ValueError("a name is letters, digits, - and _")
                if spec.opposite not in (None, *file.fields):
                    raise ValueError(f"`opposite` names no field: '{spec.opposite}'")
                self.fields[key] = Field(key, spec, lists)
            except ValueError as error:
                raise ValueError(f"field '{key}': {error}") from None
        fields = self.fields.values()
        for one in fields:
            if one.opposite and not self.fields[one.opposite].is_list:
                raise ValueError(f"field '{one.name}': its `opposite` must hold several values")
        self.any_ask = Phrases.any_of((one.asks for one in fields), lists)
        self.any_cue = Phrases.any_of((one.cues for one in fields), lists)
        worded = (phrases for one in fields for phrases in (one.any_option, one.says, one.unsays))
        self.any_wording = Phrases.any_of(worded, lists)
        self.has_events = any(
            option.events.phrases for f in fields for option in f.options.values()
        )
        #: Whether words that no list has may answer a question.
        self.takes_any_words = any(one.type == "text" or one.says.phrases for one in fields)
        self.numeric = [one for one in fields if one.type in ("quantity", "money")]

    def check_phrases(self) -> None:
        for name, field in self.fields.items():
            try:
                _check_phrases(field)
            except ValueError as error:
                raise ValueError(f"field '{name}': {error}") from None
        _check_phrases(self)

    def field(self, name: str) -> Field:
        """By its name or its label."""
        known = {name_key(n): one for one in self.fields.values() for n in (one.label, one.name)}
        if found := known.get(name_key(name)):
            return found
        starting = {one for key, one in known.items() if name and key.startswith(name_key(name))}
        if len(starting) == 1 and not name.isascii():
            return starting.pop()
        raise NotFoundError(
            f"the schema '{self.name}' has no field '{name}'. Fields: {', '.join(self.fields)}"
        )


def _check_phrases(holder: Field | Schema) -> None:
    for phrases in vars(holder).values():
        if isinstance(phrases, Phrases):
            phrases.check()


@lru_cache(maxsize=8)
def parsed(stem: str, content: bytes) -> Schema:
    stated = tomllib.loads(content.decode("utf-8-sig"))
    for key, spec in fields.items() if isinstance(fields := stated.get("fields"), dict) else ():
        try:
            msgspec.convert(spec, _Field)
        except msgspec.ValidationError as error:
            raise ValueError(f"field '{key}': {error}") from None
    file = msgspec.convert(stated, _File)
    if not file.fields:
        raise ValueError("it has no [fields.NAME]")
    return Schema(file.name or stem, file, hashlib.sha256(content).hexdigest()[:16])
