"""What is believed of each field: a pure function of the claims, in the order of their saying."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from kith.claims.claim import Claim
from kith.contacts import values
from kith.contacts.schema import Field, Schema
from kith.text.names import name_key
from kith.text.stamps import DAY

Ending = Literal["replaced", "retracted", "lapsed", "overruled"]

# Within one sitting, "we got the keys in May" does not undo "the tiler is in".
_SITTING = DAY


class Former(NamedTuple):
    value: Any
    support: list[Claim]
    ending: Ending


@dataclass(slots=True)
class Belief:
    value: Any = None
    #: Oldest first.
    support: list[Claim] = field(default_factory=list)
    history: list[Former] = field(default_factory=list)
    #: Later claims that were too weak to replace the value.
    contrary: list[Claim] = field(default_factory=list)
    #: What emptied the field.
    retraction: Claim | None = None


def merge(schema: Schema, claims: Iterable[Claim], last_said_at: int) -> dict[str, Belief]:
    beliefs: dict[str, Belief] = {}
    for claim in in_order(claims):
        if (spec := schema.fields.get(claim.field)) is None:
            continue
        belief = beliefs.setdefault(spec.name, Belief())
        (_apply_to_list if spec.is_list else _apply)(spec, belief, claim)
        if spec.opposite in beliefs and claim.stance in ("is", "instead", "also"):
            _remove(beliefs[spec.opposite or ""], claim.value, claim, "replaced")
    for name, belief in beliefs.items():
        if days := schema.fields[name].lasts_days:
            _lapse(belief, last_said_at - days * DAY)
    return {
        name: beliefs[name]
        for name in schema.fields
        if name in beliefs and (beliefs[name].value is not None or beliefs[name].history)
    }


def in_order(claims: Iterable[Claim]) -> list[Claim]:
    """Where the rules have read a field in a message, a model's reading of it is set aside."""
    claims = list(claims)
    by_rules = {(one.message_id, one.field) for one in claims if one.origin == "rule"}
    kept = (
        one
        for one in claims
        if one.origin == "rule" or one.document_id or (one.message_id, one.field) not in by_rules
    )
    # Ids and conversations depend on the order of imports, so words settle a tie.
    first_words = {one.message_id: one.quote for one in reversed(claims)}
    return sorted(kept, key=lambda one: (one.at, one.seq, first_words[one.message_id]))


def _apply(spec: Field, belief: Belief, claim: Claim) -> None:
    if claim.stance == "withdrawn" or claim.stance == "is_not":
        if claim.stance == "withdrawn" or _agrees(spec, belief.value, claim.value):
            _end(belief, claim, "retracted")
    elif _agrees(spec, belief.value, claim.value):
        belief.support.append(claim)
        if spec.type == "layout" and claim.value["halls"] is not None:
            belief.value = claim.value
    elif belief.value is not None and claim.stance != "instead" and _yields(spec, belief, claim):
        if claim.basis == "inferred":
            belief.contrary.append(claim)
    else:
        _begin(belief, claim.value, claim)


def _agrees(spec: Field, value: Any, other: Any) -> bool:
    if spec.type == "layout" and value:
        halls = {value["halls"], other["halls"]} - {None}
        return bool(value["rooms"] == other["rooms"]) and len(halls) < 2
    return values.same(value, other)


def _yields(spec: Field, belief: Belief, claim: Claim) -> bool:
    if claim.basis == "inferred" and any(one.basis != "inferred" for one in belief.support):
        return True
    if spec.type != "choice":
        return False
    old, new = spec.options[belief.value], spec.options[claim.value]
    if spec.ordered and claim.at - belief.support[-1].at <= _SITTING:
        order = list(spec.options)
        is_express = any(option.before == new.name for option in spec.options.values())
        return order.index(new.name) < order.index(old.name) and not is_express
    return new.weak and not old.weak


def _begin(belief: Belief, value: Any, claim: Claim) -> None:
    if belief.history and belief.retraction and belief.retraction.message_id == claim.message_id:
        belief.history[-1] = belief.history[-1]._replace(ending="replaced")
    _end(belief, claim, "replaced")
    belief.value, belief.support, belief.retraction = value, [claim], None


def _end(belief: Belief, claim: Claim, ending: Ending) -> None:
    if belief.value is not None:
        belief.history.append(Former(belief.value, belief.support, ending))
        belief.value, belief.support, belief.contrary, belief.retraction = None, [], [], claim


def _apply_to_list(spec: Field, belief: Belief, claim: Claim) -> None:
    held = {name_key(item) for item in belief.value or ()}
    new = [item for item in claim.value or () if name_key(item) not in held]
    if claim.stance == "withdrawn":
        _end(belief, claim, "retracted")
    elif claim.stance == "is_not":
        _remove(belief, claim.value, claim, "retracted")
    elif claim.basis == "inferred" and new and spec.options and held:
        belief.contrary.append(claim)
    elif (
        not held
        or (claim.stance == "is" and new)
        or (claim.stance == "instead" and (new or len(claim.value) < len(held)))
    ):
        _begin(belief, claim.value, claim)
    else:
        together = [*belief.value, *new]
        belief.value = sorted(together) if spec.options else together
        belief.support.append(claim)


def _remove(belief: Belief, items: list[str], claim: Claim | None, ending: Ending) -> None:
    """ "Japan" takes away "going to Japan in May"."""
    keys = list(map(name_key, items))
    gone = [
        item
        for item in belief.value or ()
        if any(key in name_key(item) or name_key(item) in key for key in keys)
    ]
    if not gone:
        return
    left = [item for item in belief.value if item not in gone]
    belief.history.append(Former(gone, _naming(belief.support, gone), ending))
    belief.value, belief.support = left or None, _naming(belief.support, left)
    belief.retraction = None if left else claim


def _naming(claims: list[Claim], items: list[str]) -> list[Claim]:
    keys = set(map(name_key, items))
    return [one for one in claims if not keys.isdisjoint(map(name_key, one.value))]


def _lapse(belief: Belief, before: int) -> None:
    if isinstance(belief.value, list):
        for item in list(belief.value):
            said = _naming(belief.support, [item])
            if said and said[-1].at < before:
                _remove(belief, [item], None, "lapsed")
    elif belief.support and belief.support[-1].at < before:
        belief.history.append(Former(belief.value, belief.support, "lapsed"))
        belief.value, belief.support = None, []
