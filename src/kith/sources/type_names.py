"""The kind of message that a column such as "type" or "类型" names."""

from functools import lru_cache
from typing import get_args

from kith.text import wordlists
from kith.text.names import name_key
from kith.types import Kind

_LISTS = wordlists.beside(__file__)
_KINDS: dict[str, Kind] = {name: kind for kind in get_args(Kind) for name in _LISTS[kind]}
_KINDS.update(dict.fromkeys(_LISTS["reply"], "text"))


def kind_of(type_name: str) -> Kind | None:
    """None for a name that is not known."""
    return _KINDS.get(_key(type_name[:40]))


def is_reply(type_name: str) -> bool:
    return _key(type_name[:40]) in _LISTS["reply"]


@lru_cache(maxsize=256)
def _key(type_name: str) -> str:
    key = name_key(type_name).replace("_", " ")
    for ending in _LISTS["endings"]:
        key = key.removesuffix(ending) or key
    return key
