"""What changed between two frames, and whether the change is a scroll."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

#: One channel of a frame.
Grey: TypeAlias = NDArray[np.uint8]

_CARET_WIDTH = 4
# Each band is compared apart, so that a scroll bar or a playing sticker spoils only its own.
_BANDS = 8
_LEAST_VOTES = 8
_LEAST_AGREEMENT = 0.75


class Change(NamedTuple):
    #: Of the frame's area.
    share: float
    height: int
    #: How far down the content the second frame lies, if it is the first one scrolled.
    scroll: int | None


def differ(before: Grey, after: Grey) -> bool:
    """By more than a blinking caret."""
    if before.shape != after.shape:
        return True
    return int((before != after).any(axis=0).sum()) > _CARET_WIDTH


def change(before: Grey, after: Grey) -> Change:
    if before.shape != after.shape:
        return Change(1, len(after), None)
    changed = before != after
    rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
    if len(columns) <= _CARET_WIDTH:
        return Change(0, 0, 0)
    top, bottom = int(rows[0]), int(rows[-1]) + 1
    old, new = (_signatures(frame[top:bottom], columns) for frame in (before, after))
    return Change(len(columns) * (bottom - top) / changed.size, bottom - top, _scroll(old, new))


def _signatures(frame: Grey, columns: NDArray[np.intp]) -> NDArray[np.int64]:
    """A number for each row of each band."""
    bands = np.array_split(np.ascontiguousarray(frame[:, columns]), _BANDS, axis=1)
    return np.array([[hash(row.tobytes()) for row in band] for band in bands], dtype=np.int64)


def _scroll(old: NDArray[np.int64], new: NDArray[np.int64]) -> int | None:
    votes = np.concatenate([_votes(*band) for band in zip(old, new, strict=True)])
    distances, counts = np.unique(votes[votes != 0], return_counts=True)
    if not len(counts) or counts.max() < _LEAST_VOTES:
        return None
    distance = int(distances[counts.argmax()])
    lower, upper = (new, old) if distance > 0 else (old, new)
    upper, lower = upper[:, abs(distance) :], lower[:, : -abs(distance)]
    # Plain background agrees at any distance, so only rows with something in them count.
    detail = (upper[:, 1:] != upper[:, :-1]) | (lower[:, 1:] != lower[:, :-1])
    agreeing = (upper == lower)[:, 1:][detail]
    return distance if agreeing.size and agreeing.mean() >= _LEAST_AGREEMENT else None


def _votes(old: NDArray[np.int64], new: NDArray[np.int64]) -> NDArray[np.intp]:
    """How far each row that occurs once in both has moved."""
    (old_rows, old_places), (new_rows, new_places) = _once(old), _once(new)
    _, in_old, in_new = np.intersect1d(old_rows, new_rows, assume_unique=True, return_indices=True)
    return old_places[in_old] - new_places[in_new]


def _once(rows: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
    values, places, counts = np.unique(rows, return_index=True, return_counts=True)
    return values[counts == 1], places[counts == 1]
