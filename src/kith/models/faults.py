"""What can go wrong with one request, and how to tell the user.

A server's error may repeat the material or the key, so it is classed and never quoted.
"""

import re
from enum import Enum
from typing import NamedTuple
from urllib.parse import urlsplit

from kith.models.endpoint import Endpoint, ModelFailure, Reason, Usage
from kith.text.wordlists import beside

_BYTES_SEARCHED = 2000
# DashScope has the same code for its limit per minute, so OpenAI is known by its link.
_NO_CREDIT = re.compile(rb"\.openai\.com.{0,99}insufficient_quota", re.DOTALL)


class _Meaning(NamedTuple):
    reason: Reason
    message: str
    is_retried: bool = False
    is_lasting: bool = False


class Fault(Enum):
    NO_SERVER = _Meaning(
        "unreachable",
        "cannot be reached. Check that it runs, and the URL, proxy and certificate.",
        is_retried=True,
    )
    DROPPED = _Meaning("unreachable", "dropped the connection. Check its log.", is_retried=True)
    UNAVAILABLE = _Meaning("unreachable", "is down or loading. Try again later.", is_retried=True)
    TIMEOUT = _Meaning(
        "timeout",
        "did not answer within {timeout:g} s. Raise the time-out, or choose a quicker model.",
        is_retried=True,
    )
    RATE_LIMITED = _Meaning(
        "rate_limited", "asks for fewer requests. Try again later.", is_retried=True
    )
    SERVER_ERROR = _Meaning("refused", "failed on the question. Check its log.", is_retried=True)
    KEY = _Meaning(
        "refused",
        "denied access. Set {key_variable} to a key that may use {model}.",
        is_lasting=True,
    )
    UNPAID = _Meaning("refused", "wants payment. Check the account's balance.", is_lasting=True)
    NOT_FOUND = _Meaning(
        "refused",
        "has no model {model}, or not at this URL. Check both: most URLs end in /v1.",
        is_lasting=True,
    )
    REDIRECT = _Meaning(
        "refused", "redirects, which Kith does not follow. Set the final URL.", is_lasting=True
    )
    STREAM_ONLY = _Meaning(
        "refused", "serves {model} only as a stream. Choose another model.", is_lasting=True
    )
    TOO_LONG = _Meaning("refused", "found the question too long. Give the model a larger context.")
    NO_IMAGES = _Meaning("refused", "cannot show images to {model}. Choose a vision model.")
    DECLINED = _Meaning("refused", "declined to read the material. Another model may read it.")
    FORMAT = _Meaning("refused", "refused each way of asking for JSON. Check its log.")
    TOKEN_LIMIT_NAME = _Meaning("refused", "refused the limit on tokens. Choose another model.")
    TEMPERATURE = _Meaning("refused", "refused the temperature. Choose another model.")
    MUST_NOT_THINK = _Meaning("refused", "refused to switch thinking off. Choose another model.")
    REJECTED = _Meaning("refused", "refused the question. Check its log and the model's name.")
    CUT_OFF = _Meaning("cut_off", "stopped before the answer's end. Try again or another model.")
    THOUGHT_TOO_LONG = _Meaning(
        "cut_off", "spent the answer's tokens on thinking. Choose a model that thinks less."
    )
    NOT_JSON = _Meaning("malformed", "gave no JSON object as its answer. Choose a stronger model.")
    NOT_A_COMPLETION = _Meaning(
        "malformed", "sent no chat completion. Check the URL: most end in /v1."
    )
    TOO_LARGE = _Meaning("malformed", "sent far more than an answer takes. Check the URL.")
    BUDGET = _Meaning(
        "budget", "was not asked again: the budget of calls is spent. Raise it, or run again."
    )

    def failure(self, endpoint: Endpoint, usage: Usage, status: int | None = None) -> ModelFailure:
        place = urlsplit(endpoint.url.strip()).netloc
        code = f" (HTTP {status})" if status else ""
        return ModelFailure(
            f"The model endpoint at {place}{code} {self.value.message.format_map(vars(endpoint))}",
            self.value.reason,
            usage,
            is_lasting=self.value.is_lasting,
        )


_BY_STATUS = {
    401: Fault.KEY,
    402: Fault.UNPAID,
    403: Fault.KEY,
    404: Fault.NOT_FOUND,
    405: Fault.NOT_FOUND,
    413: Fault.TOO_LONG,
    429: Fault.RATE_LIMITED,
    502: Fault.UNAVAILABLE,
    503: Fault.UNAVAILABLE,
    504: Fault.TIMEOUT,
}


def fault_of(status: int, body: bytes) -> Fault:
    """The meaning of a response that is no success."""
    if status < 400:
        return Fault.REDIRECT
    if status == 429 and _NO_CREDIT.search(body[:_BYTES_SEARCHED]):
        return Fault.UNPAID
    if status in _BY_STATUS:
        return _BY_STATUS[status]
    # Validation errors repeat the request under "input", and its words are not the server's.
    said = re.split(r"""['"]input\\?['"]:""", body[:_BYTES_SEARCHED].decode(errors="replace"))
    for name, cues in beside(__file__).items():
        if re.search("|".join(cues), said[0], re.IGNORECASE):
            return Fault[name]
    return Fault.SERVER_ERROR if status >= 500 else Fault.REJECTED
