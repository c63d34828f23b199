"""Reads the JSON object out of a chat completion. Nothing is repaired."""

import re
from typing import Annotated, Any

import msgspec

from kith.models.endpoint import Usage
from kith.models.faults import Fault

_Count = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
_UNFINISHED = ("length", "abort", "error", "insufficient_system_resource")
_FENCED = re.compile(r"[^`{]*```(?:json)?(.*)```[^`]*", re.DOTALL | re.IGNORECASE)


class _Part(msgspec.Struct):
    type: str = ""
    text: str = ""


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None
    refusal: Any = None
    reasoning_content: Any = None  # llama.cpp, DeepSeek, DashScope
    reasoning: Any = None  # Ollama, vLLM


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice] | None = None
    usage: Any = None


class _Details(msgspec.Struct):
    reasoning_tokens: int | None = None  # OpenAI, which does not show the thinking


class _Tokens(msgspec.Struct):
    prompt_tokens: _Count | None = None
    completion_tokens: _Count | None = None
    completion_tokens_details: _Details | None = None


def read_completion(body: bytes) -> tuple[dict[str, Any] | Fault, Usage]:
    """The answer or what is wrong with it, and the tokens that it cost either way."""
    try:
        completion = msgspec.json.decode(body, type=_Completion)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return Fault.NOT_A_COMPLETION, Usage()
    try:
        tokens = msgspec.convert(completion.usage, _Tokens, strict=False)
    except msgspec.ValidationError:
        tokens = _Tokens()
    usage = Usage(0, tokens.prompt_tokens or 0, tokens.completion_tokens or 0)
    if not completion.choices:
        return Fault.NOT_A_COMPLETION, usage
    return _answer_in(completion.choices[0], tokens.completion_tokens_details or _Details()), usage


def _answer_in(choice: _Choice, details: _Details) -> dict[str, Any] | Fault:
    message = choice.message
    if message.refusal or choice.finish_reason == "content_filter":
        return Fault.DECLINED
    content = message.content or ""
    if isinstance(content, list):
        content = "".join(part.text for part in content if part.type == "text")
    thinking, answer = _thinking_and_answer(content.strip())
    thought = thinking or message.reasoning_content or message.reasoning or details.reasoning_tokens
    if choice.finish_reason == "length" and thought:
        return Fault.THOUGHT_TOO_LONG
    if choice.finish_reason in _UNFINISHED:
        return Fault.CUT_OFF
    return _object_in(answer.strip())


def _thinking_and_answer(text: str) -> tuple[str, str]:
    thinking, end, answer = text.partition("</think>")
    # Some chat templates write the opening tag themselves. A closing tag may also be a quote
    # within the answer, but not at the start of a line: a JSON string holds no line break.
    is_closed = end and ("{" not in thinking or thinking.endswith("\n"))
    if is_closed or text.startswith("<think>"):
        return thinking, answer
    return "", text


def _object_in(text: str) -> dict[str, Any] | Fault:
    fenced = _FENCED.fullmatch(text)
    try:
        return msgspec.json.decode(fenced[1] if fenced else text, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as error:
        return Fault.CUT_OFF if text and "truncated" in str(error) else Fault.NOT_JSON
