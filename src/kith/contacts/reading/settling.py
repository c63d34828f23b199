"""Settles what one message says of a field, where it says several things."""

from collections.abc import Iterator

from kith.claims.claim import Stance
from kith.contacts.reading.lexicon import LEXICON
from kith.contacts.reading.statements import Said, Statement


def one_value_a_field(said: Said) -> list[Statement]:
    """After whatever the message denies."""
    in_order = sorted(said.found, key=lambda one: one.start)
    fields = dict.fromkeys(one.field for one in in_order)
    of_each = ([one for one in in_order if one.field is field] for field in fields)
    return [one for found in of_each for one in _settled(said, found)]


def _settled(said: Said, found: list[Statement]) -> Iterator[Statement]:
    denied = [one for one in found if one.stance != "is"]
    yield from denied
    affirmed = [
        one
        for one in found
        if one.stance == "is"
        and not any(no.start > one.start and no.value in (one.value, [one.value]) for no in denied)
    ]
    if affirmed and affirmed[0].field.is_list:
        yield _listed(said, affirmed)
    elif affirmed and (chosen := _chosen(said, affirmed)):
        yield chosen._replace(stance="instead") if said.is_correction else chosen


def _listed(said: Said, affirmed: list[Statement]) -> Statement:
    field, text = affirmed[0].field, said.text
    switch = max((match.start() for match in LEXICON.switching.finditer(text)), default=-1)
    if field.type == "choices" and affirmed[0].start < switch <= affirmed[-1].start:
        affirmed = [one for one in affirmed if one.start >= switch]
    firm = [one for one in affirmed if one.rank >= 0] or affirmed
    adds = LEXICON.adding.search(text) or field in said.setting.in_this_turn
    replaces = said.is_correction or LEXICON.replacing.search(text, 0, firm[0].end + 4)
    stance: Stance = "instead" if replaces else "is"
    if field.type != "choices" or (adds and not (replaces and switch >= 0)):
        stance = "instead" if field.replaces.search(text) else "also"
    values = list(dict.fromkeys(one.value for one in firm))
    return firm[0]._replace(value=values, stance=stance, end=firm[-1].end)


def _chosen(said: Said, affirmed: list[Statement]) -> Statement | None:
    field = affirmed[0].field
    order = list(field.options)
    if field.ordered:
        return max(affirmed, key=lambda one: order.index(one.value))
    if field.options:
        firm = [one for one in affirmed if not field.options[one.value].weak] or affirmed
        affirmed = affirmed if said.is_correction else firm
    earlier = said.setting.standing.get(field) if field in said.setting.in_this_turn else None
    if (
        field.type == "money"
        and earlier
        and affirmed[0].value["min"] is None
        and not said.is_correction
    ):
        joined = _joined(earlier, affirmed[0])  # In two messages.
        return (
            affirmed[0]._replace(value=joined.value, basis=earlier.basis) if joined else affirmed[0]
        )
    best = max(one.rank for one in affirmed)
    tied = [one for one in affirmed if one.rank == best]
    if field.type == "money" and len(tied) == 2 and (joined := _joined(*tied)):
        return joined
    if field.options or said.is_correction or LEXICON.switching.search(said.text, tied[0].end):
        return tied[-1]
    # Two cities, or two areas, are two homes.
    is_torn = field.type != "money" and any(one.value != tied[0].value for one in tied)
    return None if is_torn and field.type != "layout" else tied[0]


def _joined(first: Statement, second: Statement) -> Statement | None:
    """预算15万，最多18万 is one range, and in 十来万，十万到十三万 the second is the closer."""
    low, high = first.value["min"], second.value["max"]
    if not (low and high and low <= high):
        return None
    if second.value["min"] is None and low < high:
        return first._replace(value={"min": low, "max": high}, end=second.end)
    return second if (second.value["min"] or 0) <= low else None
