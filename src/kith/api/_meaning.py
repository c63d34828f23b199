"""The models that a home's settings choose for finding by meaning."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kith import config
from kith.api._home import Home
from kith.config import Settings
from kith.errors import ModelError, StoreError
from kith.models.embedding import Embedder, Floats, Reranker, missing_extra
from kith.store import vectors
from kith.store.database import Transaction
from kith.text import wordlists

if TYPE_CHECKING:
    from kith.recall.meaning import Index

EMBEDDER_FOLDER, RERANKER_FOLDER = "model", "reranker"
_LOCAL = "local-"
# Rises when what is embedded of a message changes.
_VERSION = 1
# A query waits no longer for an endpoint, and then goes by words.
_QUERY_SECONDS = 15


class Query(NamedTuple):
    vector: Floats
    probe: Floats


def space_name(settings: Settings) -> str | None:
    """Names the vectors that these settings make. None while finding by meaning is off."""
    source = settings.embedding_url or settings.model_revision
    return f"{_VERSION} {settings.embedding_model} {source}" if source else None


class Model:
    """Nothing is loaded until it is used. Call it outside any transaction."""

    def __init__(self, home: Home, settings: Settings, *, is_awaited: bool = True) -> None:
        self.name = space_name(settings)
        self.is_endpoint = bool(settings.embedding_url)
        self._home, self._settings, self._is_awaited = home, settings, is_awaited

    def embed(self, texts: Sequence[str], *, as_query: bool = False) -> Floats:
        """Vectors of length 1. Every text that reaches the provider passes here."""
        embedder = self._embedder
        from kith.recall.quantising import unit

        return unit(embedder.embed([*map(self.veiled, texts)], as_query=as_query))

    def veiled(self, text: str) -> str:
        """Also for use before a text is cut, which could leave half a number unrecognised."""
        if not (self.is_endpoint and self._settings.mask):
            return text
        from kith.text.contact_details import mask

        return mask(text)

    def query(self, text: str) -> Query:
        vector, probe = self.embed([text, fixed("probe")[0]], as_query=True)
        with suppress(StoreError):  # A query stocks in memory what cannot be saved now.
            self.restock(wait=False)
        return Query(vector, probe)

    def index(self, db: Transaction, query: Query) -> "Index":
        from kith.recall.meaning import Index

        space = vectors.space(db)
        index = Index(db, space) if space and space.name == self.name else None
        if index is None or not index.is_made_by(query.probe):
            raise ModelError("the model is not the one that made the vectors; run `kith index`")
        return index

    def restock(self, *, wait: bool) -> None:
        from kith.recall.meaning import Index

        with self._home.database.reading() as db:
            numbers = vectors.empty_shelves(db)
        for number in numbers:
            with self._home.database.writing(wait=wait) as db:
                if space := vectors.space(db):
                    Index(db, space).restock(number)

    @cached_property
    def _embedder(self) -> Embedder:
        settings = self._settings
        if self.is_endpoint:
            return _at_endpoint(settings, self._is_awaited)
        if not settings.model_revision:
            raise ModelError(
                "no embedding model is set up; run `kith model prepare`, which needs the semantic "
                'extra. In Kith\'s folder, run: pip install ".[semantic]"'
            )
        from kith.models import local

        local.library()
        name, revision = settings.embedding_model, settings.model_revision
        return local.LocalEmbedder(_folder(self._home, EMBEDDER_FOLDER, name, revision), revision)


def reranker(home: Home, settings: Settings) -> Reranker | None:
    if not settings.reranker_revision:
        return None
    from kith.models.local import LocalReranker

    name, revision = settings.reranker_model, settings.reranker_revision
    return LocalReranker(_folder(home, RERANKER_FOLDER, name, revision), revision)


def fixed(name: str) -> list[str]:
    return wordlists.beside(__file__)[name]


def _at_endpoint(settings: Settings, is_awaited: bool) -> Embedder:
    from kith.models.endpoint import Endpoint

    try:
        from kith.models.embedding_endpoint import EndpointEmbedder
    except ImportError as error:
        raise missing_extra(error.name) from None
    return EndpointEmbedder(
        Endpoint(
            url=settings.embedding_url,
            model=settings.embedding_model,
            key_variable=settings.embedding_key_variable,
            timeout=min(settings.model_timeout, _QUERY_SECONDS if is_awaited else math.inf),
            retries=0 if is_awaited else 2,
        )
    )


def _folder(home: Home, folder: str, name: str, revision: str) -> Path:
    if revision.startswith(_LOCAL):
        return Path(name)
    own = home.path / folder
    # A home that came from PersonaMCP goes on with the model that was downloaded there.
    is_inherited = not own.exists() and config.personamcp_store(home.path)
    return home.path.parent / folder if is_inherited else own
