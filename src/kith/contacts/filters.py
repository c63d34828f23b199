"""Choosing and ordering cards by their fields: `city=杭州`, `budget>20万`, `!style`."""

import operator
import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any, get_args

from kith.contacts import values
from kith.contacts.schema import Field, Schema
from kith.errors import InvalidArgumentError
from kith.text import numerals
from kith.text.folding import fold
from kith.text.names import name_key
from kith.types import Card, ContactState, Fact, Judgement

Test = Callable[[Card], bool]

_CONDITION = re.compile(
    r"(!?)\s*+([^=!<>~≥≤]*[^=!<>~≥≤\s])\s*+(?:(==|!=|>=|<=|[=<>~≥≤])\s*+(.*))?", re.DOTALL
)
_ANOTHER_SIGN = re.compile("[=<>≥≤]")
_ORDERS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_SPELLINGS = {"==": "=", "≥": ">=", "≤": "<="}
_LEVELS = ("low", "medium", "high")
_OF_THE_CARD: dict[str, tuple[tuple[str, ...], Callable[[Card], str]]] = {
    "state": (get_args(ContactState), lambda card: card.state),
    "verdict": (
        (*get_args(Judgement), "none"),
        lambda card: card.verdict.verdict if card.verdict else "none",
    ),
}
_SORT_KEYS: dict[str, Callable[[Card], Any]] = {
    "name": lambda card: name_key(card.person),
    "last_message": lambda card: card.last_message_at,
    "facts": lambda card: len(card.facts),
}


def tests(schema: Schema, conditions: Iterable[str], reliability: str | None) -> list[Test]:
    """`reliability` is the least level at which a fact counts in a condition."""
    if reliability not in (None, *_LEVELS):
        raise InvalidArgumentError(
            f"the reliability '{reliability}' is none of low, medium and high"
        )
    levels = _LEVELS[_LEVELS.index(reliability or "low") :]
    found = [_test(schema, condition, levels) for condition in conditions]
    if reliability and not found:
        found.append(lambda card: any(f.reliability.level in levels for f in card.facts.values()))
    return found


def _test(schema: Schema, condition: str, levels: tuple[str, ...]) -> Test:
    match = _CONDITION.fullmatch(unicodedata.normalize("NFKC", condition).strip())
    if not match or (match[3] and (match[1] or not match[4])):
        raise InvalidArgumentError(
            f"'{condition}' is no condition; write FIELD=VALUE, or use != > >= < <= or ~ "
            "(contains), or FIELD alone for known and !FIELD for unknown"
        )
    lacks, name, sign, text = match.groups()
    if text and sign != "~" and _ANOTHER_SIGN.search(text, 1):
        raise InvalidArgumentError(f"'{condition}' is two conditions; give each its own --where")
    sign = _SPELLINGS.get(sign, sign)
    if name.lower() in _OF_THE_CARD and name not in schema.fields:
        return _of_the_card(name.lower(), sign, text)
    field = schema.field(name)
    holds = _comparison(schema, field, sign, text) if sign else lambda fact: True

    def test(card: Card) -> bool:
        fact = card.facts.get(field.name)
        return bool(fact and fact.reliability.level in levels and holds(fact)) != bool(lacks)

    return test


def _of_the_card(name: str, sign: str | None, text: str | None) -> Test:
    allowed, read = _OF_THE_CARD[name]
    wanted = {part.strip().lower() for part in (text or "").split(",")}
    if sign not in ("=", "!=") or not wanted <= set(allowed):
        raise InvalidArgumentError(f"write {name}=VALUE, with any of {', '.join(allowed)}")
    return lambda card: (read(card) in wanted) == (sign == "=")


def _comparison(schema: Schema, field: Field, sign: str, text: str) -> Callable[[Fact], bool]:
    if sign == "~" or (field.type == "text" and sign == "="):
        return lambda fact: fold(text) in fold(fact.display)
    if sign in _ORDERS:
        if field.type not in ("quantity", "money", "layout") and not field.ordered:
            raise InvalidArgumentError(f"{field.name} has no order; use = or != with it")
        bound = _bound(schema, field, text)
        # A range is over 20万 if its top is, and under 20万 if its bottom is.
        end = -1 if sign[0] == ">" else 0
        return lambda fact: _ORDERS[sign](_reach(field, fact.value)[end], bound)
    parts = [text] if field.type in ("money", "quantity") else re.split("[,、]", text)
    wanted = [values.typed(schema, field, part) for part in parts]
    return lambda fact: any(_meets(field, fact.value, one) for one in wanted) == (sign == "=")


def _bound(schema: Schema, field: Field, text: str) -> float:
    plain = list(numerals.amounts(fold(text)))
    is_number = len(plain) == 1 and plain[0].end - plain[0].start == len(text)
    # budget>20 means 20万 where the schema says so, but budget>0 is no value at all.
    if is_number and (field.type != "money" or not field.slang or not plain[0].low):
        return plain[0].low
    return _span(field, values.typed(schema, field, text))[0]


def _span(field: Field, value: Any) -> tuple[float, float]:
    """The least and the most that it names."""
    if field.type == "money":
        return value["min"] or value["max"], value["max"] or value["min"]
    if field.options:
        value = list(field.options).index(value)
    return (value["rooms"],) * 2 if field.type == "layout" else (value, value)


def _reach(field: Field, value: Any) -> tuple[float, float]:
    """20万以上 is over 20万, though nobody knows by how much."""
    least, most = _span(field, value)
    if field.type == "money":
        return least - (value["min"] is None), most + (value["max"] is None)
    return least, most


def _meets(field: Field, value: Any, wanted: Any) -> bool:
    if field.is_list:
        return any(values.same(one, other) for one in value for other in wanted)
    if field.type == "layout":
        return bool(value["rooms"] == wanted["rooms"] and wanted["halls"] in (None, value["halls"]))
    if field.type == "money":
        (low, high), (least, most) = _span(field, value), _span(field, wanted)
        return low <= (wanted["max"] or high) and (wanted["min"] or low) <= high and least <= most
    return values.same(value, wanted)


def ordered(schema: Schema, cards: list[Card], sort: str | None) -> list[Card]:
    """By a field, or `-field` for descending. Cards that lack it come last either way."""
    by_name = sorted(cards, key=lambda card: (name_key(card.person), card.person_id))
    name = (sort or "name").strip().removeprefix("-")
    key = _SORT_KEYS.get(name) if name not in schema.fields else None
    key = key or _field_key(schema.field(name))
    known = [card for card in by_name if key(card) is not None]
    known.sort(key=key, reverse=(sort or "").strip().startswith("-"))
    return known + [card for card in by_name if key(card) is None]


def _field_key(field: Field) -> Callable[[Card], Any]:
    has_order = field.type in ("quantity", "money", "layout") or field.ordered

    def key(card: Card) -> Any:
        fact = card.facts.get(field.name)
        return fact and (_span(field, fact.value)[::-1] if has_order else name_key(fact.display))

    return key
