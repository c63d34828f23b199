"""Observations: claims about the user, each resting on one message."""

import re
from hashlib import sha256
from typing import NamedTuple, get_args

import msgspec
from msgspec import Struct

from kith.claims.claim import Claim, Proposal
from kith.errors import InvalidArgumentError
from kith.store.rows import Row
from kith.types import CueFamily, FacetClass, Origin

CLASSES: tuple[FacetClass, ...] = get_args(FacetClass)
LONGEST_VALUE = 300
KEY = re.compile(r"\w[\w:\-]{0,79}")


class Sign(NamedTuple):
    """The value of a claim about the user."""

    value: str
    cue: CueFamily
    confidence: float
    producer: str
    #: Its key comes from its own words, so another wording of it has another key.
    is_free: bool = False


class Observation(Struct, frozen=True, array_like=True, gc=False):
    #: As class/key.
    facet: str
    sign: Sign
    origin: Origin
    message_id: int
    at: int
    quote: str


def proposal(facet_class: str, key: str, sign: Sign, row: Row, quote: str) -> Proposal:
    return Proposal(field=f"{facet_class}/{key}", value=sign, message_id=row.id, quote=quote)


def observed(claim: Claim) -> Observation:
    sign = msgspec.convert(claim.value, Sign)
    return Observation(
        claim.field, sign, claim.origin, claim.message_id or 0, claim.at, claim.quote
    )


def class_of(facet: str) -> FacetClass:
    return checked_class(facet.partition("/")[0])


def checked_class(name: str) -> FacetClass:
    for one in CLASSES:
        if name.strip().lower() == one:
            return one
    raise InvalidArgumentError(f"there is no class '{name}'. Classes: {', '.join(CLASSES)}")


def checked_facet(typed: str) -> str:
    name, _, key = typed.strip().lower().partition("/")
    if not KEY.fullmatch(key):
        raise InvalidArgumentError(
            f"'{typed[:100]}' names no preference; write CLASS/KEY, as in style/verbosity"
        )
    return f"{checked_class(name)}/{key}"


def digest(words: str) -> str:
    """Stands for words in what must outlive their erasure."""
    return sha256(words.encode(errors="replace")).hexdigest()[:16]
