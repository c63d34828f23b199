"""Vectors in less room: a byte a dimension to score by, and a bit a dimension to scan."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from kith.models.embedding import Floats

_TINY = 1e-12


def unit(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, _TINY), np.float32)


def packed(vectors: Floats) -> bytes:
    """Only directions count, so each vector is stretched to use the whole range of a byte."""
    peaks = np.maximum(np.abs(vectors).max(axis=-1, keepdims=True), _TINY)
    return bytes(np.rint(vectors / peaks * 127).astype(np.int8).tobytes())


def unpacked(contents: Iterable[bytes], dimensions: int) -> Floats:
    whole = np.frombuffer(b"".join(contents), np.int8)
    return unit(whole.reshape(-1, dimensions).astype(np.float32))


def signs(vectors: Floats, centre: Floats) -> NDArray[np.uint64]:
    """A column for each vector, so that a scan runs along rows.

    Some models keep all their vectors in a narrow cone, where signs differ only about its centre.
    """
    bits = np.packbits(vectors > centre, axis=1)
    padded = np.pad(bits, ((0, 0), (0, -bits.shape[1] % 8)))
    return np.ascontiguousarray(padded.view(np.uint64).T)
