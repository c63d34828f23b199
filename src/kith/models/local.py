"""Models that run in this process, through sentence-transformers. They never use the network."""

import gc
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from kith.errors import ModelError
from kith.models.embedding import Floats, missing_extra

# Texts are padded to the longest of their batch, and a CPU gains little from a large one.
_BATCH = 16
_RERANKED_TOKENS = 256
# A tokenizer cannot serve two threads at once, and one model already takes every core.
_LOCK = threading.Lock()


def library() -> ModuleType:
    """Loads the native numeric libraries, which takes seconds, and no weights."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        loaded = import_module("sentence_transformers")
        import_module("transformers.utils.logging").disable_progress_bar()
    except ImportError as error:
        raise missing_extra(error.name or "sentence-transformers") from None
    except (OSError, RuntimeError) as error:
        raise ModelError(f"PyTorch cannot be loaded ({error}); install it again") from None
    return loaded


def unload() -> None:
    _loaded.cache_clear()
    gc.collect()


class LocalEmbedder:
    def __init__(self, folder: Path, revision: str) -> None:
        self._folder, self._revision = folder, revision

    def embed(self, texts: Sequence[str], *, as_query: bool = False) -> Floats:
        with _running("SentenceTransformer", self._folder, self._revision) as model:
            # These put the model's own prompt before each text, if it has one.
            encode = model.encode_query if as_query else model.encode_document
            vectors: Floats = encode(list(texts), batch_size=_BATCH, show_progress_bar=False)
        return vectors


class LocalReranker:
    def __init__(self, folder: Path, revision: str) -> None:
        self._folder, self._revision = folder, revision

    def score(self, question: str, passages: Sequence[str]) -> list[float]:
        with _running("CrossEncoder", self._folder, self._revision) as model:
            model.max_seq_length = min(model.max_seq_length, _RERANKED_TOKENS)
            logits = model.predict(
                [(question, passage) for passage in passages],
                batch_size=_BATCH // 2,
                activation_fn=lambda logits: logits,
                show_progress_bar=False,
            )
            return [float(one) for one in logits]


@contextmanager
def _running(kind: str, folder: Path, revision: str) -> Iterator[Any]:
    with _LOCK:
        model = _loaded(kind, folder, revision)
        try:
            yield model
        except Exception as error:  # Its words might quote a message.
            raise ModelError(
                f"the model in {folder} failed ({type(error).__name__}); choose another with "
                "`kith model prepare`"
            ) from error


@lru_cache(maxsize=2)
def _loaded(kind: str, folder: Path, revision: str) -> Any:
    """`revision` tells apart the models that one folder has held."""
    load = getattr(library(), kind)
    if not folder.is_dir():
        raise ModelError(f"there is no model in {folder}; run `kith model prepare`")
    try:
        return load(
            str(folder),
            device="cpu",
            local_files_only=True,
            trust_remote_code=False,
            model_kwargs={"use_safetensors": True},
        )
    except Exception as error:  # Each of the libraries below has errors of its own.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelError(
            f"the model cannot be loaded ({cause}). Kith takes safetensors weights and runs no "
            "code of a model's; run `kith model prepare` again, or with another model"
        ) from error
