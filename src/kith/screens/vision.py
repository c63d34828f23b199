"""The opt-in reader that shows a screen to a vision model. The pixels still say who spoke."""

import hashlib
import io
from dataclasses import replace
from typing import Self

import msgspec
from PIL import Image

from kith.errors import InputError, ModelError
from kith.models.answer_schema import strict
from kith.models.client import Client
from kith.models.endpoint import Endpoint, ModelFailure, Question, Usage
from kith.screens import pixels, titles
from kith.screens.limits import DEFAULT, LimitReached, Limits
from kith.screens.pixels import Layout, wording
from kith.screens.screen import Box, Discard, Screen, Title
from kith.screens.witnessing import Told, witnessed
from kith.text import wordlists

_LISTS = wordlists.beside(__file__)
_LABELS = dict(entry.split() for entry in _LISTS["media"])
_MAX_TOKENS = 4000
# Endpoints shrink a larger image themselves, and below this size of text they misread it.
_LONGEST_SIDE, _SMALLEST_EM = 2048, 10
_MOST_MESSAGES = 200


class _Answer(msgspec.Struct):
    messages: list[Told]
    title: str = ""
    notices: list[str] = []


_STRING = {"type": "string"}
_MESSAGE = strict(
    time_label=_STRING,
    speaker={"type": "string", "enum": ["me", "them"]},
    sender=_STRING,
    kind={"type": "string", "enum": ["text", "transcript", *_LABELS]},
    text=_STRING,
    quote=_STRING,
)
_SCHEMA = strict(
    title=_STRING,
    messages={"type": "array", "items": _MESSAGE},
    notices={"type": "array", "items": _STRING},
)


class VisionReader:
    """A context manager and a `Reader`. It raises `LimitReached` when its calls are spent.

    Only the chat's title and pane are sent, and nothing of an image that shows no chat.
    """

    def __init__(self, endpoint: Endpoint, limits: Limits = DEFAULT) -> None:
        self._client = Client(endpoint, budget=limits.calls)
        self._calls = limits.calls
        self._answers: dict[bytes, _Answer] = {}
        self.usage = Usage()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._client.__exit__(*exception)

    def __call__(self, image: Image.Image) -> Screen:
        layout = pixels.layout(image)
        png = _chat_alone(image, layout)
        digest = hashlib.sha256(png).digest()
        if digest not in self._answers:
            self._answers[digest] = self._ask(png)
        answer = self._answers[digest]
        told = [
            msgspec.structs.replace(m, text=_LABELS.get(m.kind, m.text)) for m in answer.messages
        ]
        bubbles, unread = witnessed([m for m in told if m.text.strip()], layout)
        notices = [Discard(text=text, reason="notice", box=layout.pane) for text in answer.notices]
        return Screen(
            title=_title(answer.title, layout),
            bubbles=tuple(bubbles),
            discards=(*notices, *unread),
            pane=layout.pane,
            shows_beginning=any(map(wording.is_beginning, answer.notices)),
        )

    def _ask(self, png: bytes) -> _Answer:
        question = Question(
            instructions="\n".join(_LISTS["instructions"]),
            material="\n".join(_LISTS["material"]),
            answer_schema=_SCHEMA,
            max_tokens=_MAX_TOKENS,
            images=(png,),
        )
        try:
            reply = self._client.ask(question)
        except ModelFailure as failure:
            self.usage += failure.usage
            if failure.reason == "budget":
                raise LimitReached(f"reached the limit of {self._calls} calls") from failure
            raise
        self.usage += reply.usage
        try:
            answer = msgspec.convert(reply.content, _Answer)
        except msgspec.ValidationError as error:
            raise _unusable() from error
        kinds = {"text", "transcript", *_LABELS}
        if len(answer.messages) > _MOST_MESSAGES or any(
            m.kind not in kinds for m in answer.messages
        ):
            raise _unusable()
        return answer


def _unusable() -> ModelError:
    return ModelError("The model's answer is not a list of messages. Choose another vision model.")


def _chat_alone(image: Image.Image, layout: Layout) -> bytes:
    pane = layout.pane
    top = max(0, layout.title.top - round(layout.em / 2)) if layout.title else pane.top
    chat = image.crop(Box(pane.left, top, pane.right, pane.bottom)).convert("RGB")
    if layout.em * _LONGEST_SIDE / max(chat.size) < _SMALLEST_EM:
        raise InputError("the image is too long for a vision model. Read it without one")
    chat.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    png = io.BytesIO()
    chat.save(png, "PNG")
    return png.getvalue()


def _title(text: str, layout: Layout) -> Title:
    if layout.title is None:
        return Title(state="absent")
    if not layout.title_has_writing:
        return Title(state="blank", box=layout.title)
    title = titles.parse(text) if text.strip() else Title(state="unreadable")
    return replace(title, box=layout.title)
