"""How a question is put to one server, and what to change when the server objects."""

import base64
import json
from dataclasses import dataclass, replace
from typing import Any, Literal

from kith.errors import InvalidArgumentError
from kith.models.endpoint import Question
from kith.models.faults import Fault
from kith.text.wordlists import beside

# Thinking counts against the limit on tokens, and each server has another switch for it, or none.
TOKENS_FOR_THINKING = 4096
_IMAGE_TYPES = {b"\x89PNG\r\n\x1a\n": "image/png", b"\xff\xd8\xff": "image/jpeg"}


@dataclass(frozen=True)
class Dialect:
    format: Literal["json_schema", "json_object", "text"] = "json_schema"
    # Ollama and DeepSeek document only this name; a server that ignored the other has no limit.
    token_limit_name: str = "max_tokens"
    sets_temperature: bool = True
    forbids_thinking: bool = False
    tokens_for_thinking: int = 0

    def after(self, fault: Fault) -> "Dialect":
        """The dialect that avoids the fault, or this one if there is none."""
        match fault:
            case Fault.FORMAT:
                return replace(
                    self, format="json_object" if self.format == "json_schema" else "text"
                )
            case Fault.MUST_NOT_THINK:
                return replace(self, forbids_thinking=True)
            case Fault.TOKEN_LIMIT_NAME:
                return replace(self, token_limit_name="max_completion_tokens")
            case Fault.TEMPERATURE:
                return replace(self, sets_temperature=False)
            case Fault.THOUGHT_TOO_LONG:
                return replace(self, tokens_for_thinking=TOKENS_FOR_THINKING)
        return self

    def request(self, model: str, question: Question) -> dict[str, Any]:
        body: dict[str, Any] = {
            "model": model,
            "messages": _messages(question),
            self.token_limit_name: question.max_tokens + self.tokens_for_thinking,
        }
        if self.sets_temperature:
            body["temperature"] = 0
        if self.forbids_thinking:
            body["enable_thinking"] = False
        if self.format != "text":
            body["response_format"] = {"type": self.format}
        if self.format == "json_schema":
            schema = {"name": "answer", "strict": True, "schema": question.answer_schema}
            body["response_format"]["json_schema"] = schema
        return body


def _messages(question: Question) -> list[dict[str, Any]]:
    schema = json.dumps(question.answer_schema, ensure_ascii=False, separators=(",", ":"))
    system = "\n".join([question.instructions, "", *beside(__file__)["before_schema"], schema])
    material = _encodable(question.material)
    parts = [*map(_image_part, question.images)]
    if parts and material:
        parts.append({"type": "text", "text": material})
    return [
        {"role": "system", "content": _encodable(system)},
        {"role": "user", "content": parts or material},
    ]


def _encodable(text: str) -> str:
    """Half an emoji, as a cut export leaves it, has no UTF-8 form."""
    return text.encode(errors="replace").decode()


def _image_part(image: bytes) -> dict[str, Any]:
    for start, media_type in _IMAGE_TYPES.items():
        if image.startswith(start):
            url = f"data:{media_type};base64,{base64.b64encode(image).decode()}"
            return {"type": "image_url", "image_url": {"url": url}}
    raise InvalidArgumentError("An image for the model is neither PNG nor JPEG. Convert it first.")
