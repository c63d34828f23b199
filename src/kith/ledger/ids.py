"""The ids that users see. The prefix keeps them apart from names and from a source's own ids."""

import re
from typing import Literal

Prefix = Literal[
    "msg",
    "conv",
    "person",
    "account",
    "import",
    "erasure",
    "capture",
    "held",
    "seat",
    "token",
    "handover",
]


def public(prefix: Prefix, key: int) -> str:
    return f"{prefix}_{key}"


def key_of(prefix: Prefix, text: str) -> int | None:
    match = re.fullmatch(rf"{prefix}_([0-9]{{1,18}})", text.strip())
    return int(match[1]) if match else None
