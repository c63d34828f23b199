"""Embeds through an OpenAI-compatible `/embeddings`."""

from collections.abc import Sequence
from contextlib import closing
from time import sleep
from typing import Any
from urllib.parse import urlsplit

import msgspec
import numpy as np

from kith.errors import ModelError
from kith.models.client import _pause
from kith.models.embedding import Floats, TextRefusedError
from kith.models.endpoint import Endpoint, Usage
from kith.models.faults import Fault, fault_of
from kith.models.transport import Transport

_MOST_TEXTS = 64
_MOST_DIMENSIONS = 8192
# Servers limit a request's texts, its tokens or both, and each words its refusal differently.
_TOO_MUCH = (Fault.REJECTED, Fault.TOO_LONG, Fault.TOO_LARGE, Fault.SERVER_ERROR)


class _Item(msgspec.Struct):
    embedding: list[float]
    index: int = 0


class _Embeddings(msgspec.Struct):
    data: list[_Item]


class _EmbeddingTransport(Transport):
    """The same bounds on time, size and headers, at the path of embeddings."""

    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(endpoint)
        post = self._openai.post
        self._openai.post = lambda _, **options: post("/embeddings", **options)  # type: ignore[method-assign, assignment]


class EndpointEmbedder:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._most_texts = _MOST_TEXTS

    def embed(self, texts: Sequence[str], *, as_query: bool = False) -> Floats:
        rows: list[list[float]] = []
        most = self._most_texts
        with closing(_EmbeddingTransport(self._endpoint)) as transport:
            while some := texts[len(rows) : len(rows) + most]:
                answer, status = self._ask(transport, some)
                if not isinstance(answer, Fault):
                    rows += self._vectors_in(answer, len(some))
                    continue
                failure = answer.failure(self._endpoint, Usage(), status)
                if answer not in (*_TOO_MUCH, Fault.DECLINED):
                    raise failure
                if len(some) == 1:
                    raise TextRefusedError(str(failure))
                most = len(some) // 2
        # Kept only now, when it is known that their number was the trouble and no one text.
        self._most_texts = most
        with np.errstate(over="ignore"):
            is_even = len(set(map(len, rows))) == 1
            vectors = np.array(rows if is_even else [], dtype=np.float32)
        if not (is_even and vectors.shape[1] <= _MOST_DIMENSIONS and np.isfinite(vectors).all()):
            raise self._malformed()
        return vectors

    def _ask(self, transport: Transport, texts: Sequence[str]) -> tuple[bytes | Fault, int | None]:
        request: dict[str, Any] = {
            "model": self._endpoint.model,
            "input": list(texts),
            "encoding_format": "float",
        }
        retries = 0
        while True:
            response = transport.post(request)
            if isinstance(response, Fault):
                fault, status, retry_after = response, None, None
            elif response.status < 300:
                return response.body, None
            else:
                fault = fault_of(response.status, response.body)
                status, retry_after = response.status, response.retry_after
            will_be_split = fault in _TOO_MUCH and len(texts) > 1
            if will_be_split or not fault.value.is_retried or retries == self._endpoint.retries:
                return fault, status
            sleep(_pause(retries, retry_after))
            retries += 1

    def _vectors_in(self, body: bytes, count: int) -> list[list[float]]:
        try:
            items = msgspec.json.decode(body, type=_Embeddings).data
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise self._malformed() from None
        if len(items) != count or not all(item.embedding for item in items):
            raise self._malformed()
        return [item.embedding for item in sorted(items, key=lambda item: item.index)]

    def _malformed(self) -> ModelError:
        return ModelError(
            f"The model endpoint at {urlsplit(self._endpoint.url).netloc} sent no vector for each "
            "text. Check embedding_url, and that embedding_model is a model for embeddings."
        )
