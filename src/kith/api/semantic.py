"""`kith.semantic`: the models and the index by which messages are found by their meaning."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from kith import config
from kith.api import _indexing, _meaning
from kith.api._arguments import as_path, checked_limit
from kith.api._home import Home
from kith.errors import BusyError, InvalidArgumentError, ModelError
from kith.models import local, preparing
from kith.types import Indexed, PreparedModel

_TRIAL = "Is this a model?"


class Semantic:
    def __init__(self, home: Home) -> None:
        self._home = home

    def prepare(self, model: str | None = None, *, revision: str | None = None) -> PreparedModel:
        """Downloads an embedding model from Hugging Face, or takes a folder's, and pins it.

        By default it is the configured model, at the revision that was pinned before.
        """
        old = self._home.settings()
        if old.embedding_url:
            raise InvalidArgumentError(
                "embeddings come from embedding_url, so there is nothing to download. Run `kith "
                "index`, or `kith config set embedding_url off` first"
            )
        name, revision, path = self._fetch(
            _wanted(model, revision, old.embedding_model, old.model_revision),
            _meaning.EMBEDDER_FOLDER,
            lambda folder, pin: local.LocalEmbedder(folder, pin).embed([_TRIAL]),
        )
        new = replace(self._home.settings(), embedding_model=name, model_revision=revision)
        config.save(self._home.path, new)
        return PreparedModel(role="embedding", model=name, revision=revision, path=str(path))

    def prepare_reranker(
        self, model: str | None = None, *, revision: str | None = None
    ) -> PreparedModel:
        """As `prepare`, for the model that reads recall's best English results once more."""
        old = self._home.settings()
        name, revision, path = self._fetch(
            _wanted(model, revision, old.reranker_model, old.reranker_revision),
            _meaning.RERANKER_FOLDER,
            lambda folder, pin: local.LocalReranker(folder, pin).score(_TRIAL, [_TRIAL]),
        )
        new = replace(self._home.settings(), reranker_model=name, reranker_revision=revision)
        config.save(self._home.path, new)
        return PreparedModel(role="reranker", model=name, revision=revision, path=str(path))

    def index(
        self,
        *,
        limit: int | None = None,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> Indexed:
        """Embeds the messages that have no vector, or `limit` of them. It can be stopped at will.

        An endpoint is sent only what the user lets models see.
        """
        limit = None if limit is None else checked_limit(limit, 10**9)
        if not self._home.database.exists():
            return _indexing.Run(self._home).finish(limit, progress)
        with self._home.database.only_one("indexing") as is_alone:
            if not is_alone:
                raise BusyError(f"another process is indexing {self._home.path}; let it finish")
            return _indexing.Run(self._home).finish(limit, progress)

    def load_libraries(self) -> None:
        """Loads the native libraries that the settings call for, but no weights.

        On Windows, loading them can deadlock once another thread waits on standard input.
        """
        settings = self._home.settings()
        with suppress(ModelError, ImportError):  # Each query says what is missing.
            if settings.embedding_url:
                import_module("numpy")
            if settings.reranker_revision or (
                settings.model_revision and not settings.embedding_url
            ):
                local.library()

    def _fetch(
        self, wanted: tuple[str, str | None], folder: str, try_out: preparing.Trial
    ) -> tuple[str, str, Path]:
        name, revision = wanted
        path = as_path(name)
        if path.is_dir():
            return str(path.resolve()), preparing.adopt(path.resolve(), try_out), path.resolve()
        if path.is_absolute() or name.startswith(".") or path.exists():
            raise InvalidArgumentError(
                f"{path} is no folder; give the folder of a model, or its name"
            )
        config.make_home(self._home.path)
        path = self._home.path / folder
        return name, preparing.download(name, revision, path, try_out), path


def _wanted(
    model: str | None, revision: str | None, configured: str, pinned: str | None
) -> tuple[str, str | None]:
    name = configured if model is None else model.strip()
    return name, revision or (pinned if name == configured else None)
