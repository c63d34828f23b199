"""What goes to a model endpoint and what comes back. Light to import: no HTTP library."""

import math
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any, Literal
from urllib.parse import urlsplit

from kith.errors import InvalidArgumentError, ModelError

Reason = Literal[
    "unreachable", "timeout", "rate_limited", "refused", "cut_off", "malformed", "budget"
]


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    """An OpenAI-compatible server. `timeout` is in seconds, for one whole request."""

    url: str
    model: str
    key_variable: str = "KITH_API_KEY"
    timeout: float = 60
    retries: int = 2

    def __post_init__(self) -> None:
        checked_url(self.url)
        if not self.key_variable.isidentifier():
            # The value is not shown: the likeliest mistake is to give the key itself.
            raise InvalidArgumentError(
                "The model's key variable must be the name of an environment variable, "
                "such as KITH_API_KEY. Put the key itself in that variable."
            )
        if not 0 < self.timeout < math.inf:
            raise InvalidArgumentError("The model's time-out must be a number of seconds above 0.")
        if self.retries < 0:
            raise InvalidArgumentError("The model's retries must be 0 or more.")


@dataclass(frozen=True, kw_only=True)
class Question:
    """One reading job. `instructions` are Kith's, `material` is data, `images` are PNG or JPEG."""

    instructions: str
    material: str
    answer_schema: dict[str, Any]
    max_tokens: int
    images: tuple[bytes, ...] = ()


@dataclass(frozen=True)
class Usage:
    """Requests made, failed ones too, and tokens as the server reported them."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.calls + other.calls,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
        )


@dataclass(frozen=True)
class Answer:
    """A whole JSON object. Whether it fits the schema, or is true, is for the gate to judge."""

    content: dict[str, Any]
    usage: Usage


class ModelFailure(ModelError):
    """A question got no answer. The message quotes neither side, so it is safe to log.

    `is_lasting` says that no other question would fare better now.
    """

    def __init__(
        self, message: str, reason: Reason, usage: Usage | None = None, *, is_lasting: bool = False
    ) -> None:
        super().__init__(message)
        self.reason = reason
        self.usage = usage or Usage()
        self.is_lasting = is_lasting or reason in ("unreachable", "budget")


def checked_url(url: str) -> str:
    """The endpoint's base address, with no trailing slash or `/chat/completions`."""
    url = url.strip()
    if fault := _fault_in(url):
        # The address is not shown, since it may hold a key.
        raise InvalidArgumentError(
            f"The model's URL {fault}. Give the server's base address, "
            "such as http://localhost:11434/v1, and keep any key in the environment."
        )
    return url.rstrip("/").removesuffix("/chat/completions")


def _fault_in(url: str) -> str | None:
    if " " in url or "\\" in url or not (url.isascii() and url.isprintable()):
        return "holds a space, a backslash or a character outside printable ASCII"
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna"), parts.port
        if "[" in parts.netloc or host.replace(b".", b"").isdigit():
            ip_address(host.decode())
    except ValueError:
        return "has a malformed host or port"
    if parts.scheme not in ("http", "https"):
        return "does not start with http:// or https://"
    if not host or port == 0:
        return "has a malformed host or port"
    if "@" in parts.netloc:
        return "holds a user name or password"
    if "?" in url or "#" in url:
        return "has a part after ? or #"
    return None
