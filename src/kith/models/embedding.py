"""What turns texts into vectors, and what judges passages against a question. Light to import."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, TypeAlias

from kith.errors import ModelError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Floats: TypeAlias = "NDArray[np.float32]"


class Embedder(Protocol):
    def embed(self, texts: Sequence[str], *, as_query: bool = False) -> Floats:
        """A row for each text, of any length. Raises `ModelError`."""


class Reranker(Protocol):
    def score(self, question: str, passages: Sequence[str]) -> list[float]:
        """For each passage, the log-odds that it answers the question. Raises `ModelError`."""


class TextRefusedError(ModelError):
    """The provider objects to one of the texts, and may well take the others."""


def missing_extra(package: str | None) -> ModelError:
    return ModelError(
        f"finding by meaning needs {package}, which comes with the semantic extra. "
        'In Kith\'s folder, run: pip install ".[semantic]"'
    )
