"""The values of fields: their one proper form, how they are typed, and how they are shown."""

import math
from typing import Any

from kith.contacts.reading import figures, mentions, polarity
from kith.contacts.reading.utterance import Clause, Utterance
from kith.contacts.schema import Field, Schema
from kith.errors import InvalidArgumentError
from kith.text import numerals, places
from kith.text.folding import fold
from kith.text.names import clean_name, name_key
from kith.text.words import HAS_HAN

MOST_TEXT_CHARS = 200
_MOST_ITEMS = 30
_MOST_ROOMS = 99
_SEPARATORS = str.maketrans(dict.fromkeys("，、;；+", ","))
_EXAMPLES = {
    "place": "a city, such as 杭州",
    "quantity": "a number, such as 120",
    "money": "an amount or a range, such as 20万, 15-20万 or 不超过20万",
    "layout": "rooms and halls, such as 三室两厅",
    "text": f"text of at most {MOST_TEXT_CHARS} characters",
}


def proper(field: Field, value: Any) -> Any:
    """The value in the form that cards give, or None if the field can have no such value."""
    if not field.is_list:
        return _single(field, value)
    items = [_single(field, item) for item in (value if isinstance(value, list) else [value])]
    kept = list({name_key(item): item for item in items if item is not None}.values())
    return (sorted(kept) if field.options else kept[:_MOST_ITEMS]) or None


def _single(field: Field, value: Any) -> Any:
    match field.type, value:
        case "quantity", int() | float():
            return _number(value, *field.range)
        case "money", dict() if value.keys() <= {"min", "max"}:
            given = {key: value.get(key) or None for key in ("min", "max")}
            bounds = {key: one and _number(one, *field.range) for key, one in given.items()}
            is_whole = all((bounds[key] is None) == (given[key] is None) for key in given)
            in_order = (bounds["min"] or 0) <= (bounds["max"] or math.inf)
            return bounds if is_whole and in_order and any(bounds.values()) else None
        case "layout", dict() if value.keys() <= {"rooms", "halls"}:
            rooms, halls = value.get("rooms"), value.get("halls")
            counts = [rooms] if halls is None else [rooms, halls]
            is_whole = all(type(one) is int and 0 <= one <= _MOST_ROOMS for one in counts)
            return {"rooms": rooms, "halls": halls} if is_whole and rooms else None
        case "choice" | "choices", str():
            if value in field.options:
                return value
            return next((name for name in field.options if name_key(name) == name_key(value)), None)
        case "place" | "text", str() if 0 < len(text := clean_name(value)) <= MOST_TEXT_CHARS:
            if field.type == "text" or not HAS_HAN.search(text):
                return text
            cities = places.city_named(fold(text))
            return min(cities) if len(cities) == 1 else None
    return None


def _number(value: Any, least: float, most: float) -> int | float | None:
    is_number = type(value) in (int, float) and least <= value <= most
    return figures.plain(value) if is_number else None


def typed(schema: Schema, field: Field, text: str) -> Any:
    """A value as the user would type it: 20万, 三室两厅, 北欧,原木."""
    if field.is_list:
        parts = text.translate(_SEPARATORS).split(",")
        items = [_typed_item(schema, field, part.strip()) for part in parts if part.strip()]
        value = None if None in items else proper(field, [x for one in items for x in one or ()])
    else:
        found = _typed_item(schema, field, text.strip())
        value = proper(field, found[0]) if found and len(found) == 1 else None
    if value is None:
        wanted = f"one of {', '.join(field.options)}" if field.options else _EXAMPLES[field.type]
        if field.type in ("quantity", "money"):
            wanted += f", from {field.range[0]:,.0f} to {field.range[1]:,.0f}"
        if field.type == "place" and len(cities := places.city_named(fold(text))) > 1:
            wanted = f"its city, which may be {' or '.join(sorted(cities))}"
        raise InvalidArgumentError(f"'{text}' is no value for {field.name}; give {wanted}")
    return value


def _typed_item(schema: Schema, field: Field, text: str) -> list[Any] | None:
    if field.type in ("place", "text") or (field.options and _single(field, text)):
        return [text]
    utterance = Utterance(text)
    mentioned = mentions.find(schema, utterance)
    found = [one for one in mentioned if one.field is field]
    if found and _says_more(field, utterance, mentioned):
        return None
    if field.type not in ("quantity", "money"):
        return list({str(one.value): one.value for one in found}.values()) or None
    amount = figures.amount_of(found[0]) if len(found) == 1 and text[:1] != "-" else None
    if amount is None:
        plain = list(numerals.amounts(fold(text)))
        is_plain = len(plain) == 1 and plain[0].end - plain[0].start == len(text)
        return (
            [plain[0].low]
            if is_plain and field.type == "quantity" and plain[0].low == plain[0].high
            else None
        )
    if field.type == "money" and text[0] in "<≤>≥":
        return [{"max": amount.high} if text[0] in "<≤" else {"min": amount.low}]
    whole = figures.Surroundings(0, Clause(0, len(text)), len(text))
    return [figures.value_of(field, amount, utterance.text, whole)]


def _says_more(field: Field, utterance: Utterance, mentioned: list[mentions.Mention]) -> bool:
    """不要北欧 is not 北欧, and 20万 杭州 is more than a sum."""
    own = [one for one in mentioned if one.field is field]
    others = (one for one in mentioned if one.form == "named")
    return any(polarity.of(utterance, one, mentioned) == "denied" for one in own) or not all(
        any(mine.start < other.end and other.start < mine.end for mine in own) for other in others
    )


def display(field: Field, value: Any) -> str:
    in_chinese = bool(HAS_HAN.search(field.label))
    if isinstance(value, list):
        return ("、" if all(map(HAS_HAN.search, value)) else ", ").join(value)
    if field.type == "quantity":
        return f"{value:,}{'' if in_chinese else ' '}{field.unit}".strip()
    if field.type == "layout":
        rooms, halls = value["rooms"], value["halls"]
        if in_chinese:
            return f"{rooms}室" + ("" if halls is None else f"{halls}厅")
        return f"{rooms} bed" + ("" if halls is None else f", {halls} reception")
    if field.type != "money":
        return str(value)
    low, high = (
        one and _money(one, field.unit, in_chinese) for one in (value["min"], value["max"])
    )
    if low and high:
        return low if low == high else f"{low}–{high}"
    return f"≥{low}" if low else f"≤{high}"


def _money(amount: float, unit: str, in_chinese: bool) -> str:
    if in_chinese and amount >= 10_000:
        return f"{figures.plain(round(amount / 10_000, 4))}万"
    return (
        f"{unit}{amount:,}"
        if unit in ("$", "£", "€", "¥")
        else f"{amount:,}{'' if in_chinese else ' '}{unit}".strip()
    )


def same(one: Any, other: Any) -> bool:
    if isinstance(one, str) and isinstance(other, str):
        return name_key(one) == name_key(other)
    return bool(one == other)
