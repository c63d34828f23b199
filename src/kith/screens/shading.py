"""The light and dark of a pane, kept after its image has gone, to tell like screens apart."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from kith.screens.screen import Box

_COLUMNS = 48
#: This many at each side may hold a scroll bar or a floating ball.
_OUTER = 7
#: Of a scrolled-long image, no more than this can be shared with the next.
_MOST_SHARED = 3000
#: Lines and shadows lie along the pane's edges, and do not scroll.
_RIM = 4
#: The squared difference of two views of the same thing, as a share of what is drawn in them.
_EXACT, _SAME, _ANOTHER = 0.01, 0.08, 0.4
#: A picture whose greys vary by less cannot be told from another.
_LEAST_DETAIL = 4
#: Counted against every match, so that blank ground agreeing with blank ground shows nothing.
_BLANK = 2000
_STEP = 8


class Seam(NamedTuple):
    rows: int
    #: They differ by no more than compression does.
    is_exact: bool


@dataclass(frozen=True, eq=False)
class Shading:
    #: Every row of pixels, as a few greys.
    rows: NDArray[np.uint8]
    #: In pixels.
    width: int

    @classmethod
    def of(cls, image: Image.Image, pane: Box) -> "Shading":
        grey = image.crop(pane).convert("L").resize((_COLUMNS, pane.height), Image.Resampling.BOX)
        return cls(np.asarray(grey), pane.width)

    def inside(self, box: Box, pane: Box) -> "Shading":
        """Only the columns that lie wholly within, so that no wallpaper counts."""
        left, right = ((x - pane.left) * _COLUMNS // self.width for x in (box.left, box.right))
        rows = self.rows[max(0, box.top - pane.top) : box.bottom - pane.top]
        return Shading(rows[:, left + 1 : right], box.width)

    def shows_the_same(self, other: "Shading", *, from_top: bool) -> bool | None:
        """Whether two pictures are one, from their tops or their bottoms. None if unclear."""
        ours, theirs = (s.rows if from_top else s.rows[::-1] for s in (self, other))
        height = min(len(ours), len(theirs)) - _RIM
        is_comparable = abs(self.width - other.width) <= _RIM and ours.shape[1] == theirs.shape[1]
        if not is_comparable or height < 4 * _RIM or not ours.size:
            return None
        a, b = (rows[_RIM:height].astype(np.float32) for rows in (ours, theirs))
        share = ((a - b) ** 2).mean() / (a.var() + b.var() + 2 * _LEAST_DETAIL**2)
        if share > _ANOTHER:
            return False
        return True if share < _SAME and a.std() > _LEAST_DETAIL else None

    def seam_with(self, lower: "Shading") -> Seam | None:
        """Where the last rows are the other's first. A wallpaper stays put, and so hides this."""
        if abs(self.width - lower.width) > _RIM or min(len(self.rows), len(lower.rows)) < 8 * _RIM:
            return None
        return _seam(self, lower)


# Each round of joining asks again about the same ends.
@lru_cache(maxsize=256)
def _seam(upper: Shading, lower: Shading) -> Seam | None:
    foot = _changes(upper.rows[-_MOST_SHARED:-_RIM])[::-1]
    head = _changes(lower.rows[_RIM:_MOST_SHARED])
    most = min(len(foot), len(head))
    foot, head, size = foot[:most], head[:most], 1 << (2 * most).bit_length()
    # With one side upside down, term n of the convolution pairs the n + 1 rows at each end.
    spectrum = np.fft.rfft(foot, size, axis=0) * np.fft.rfft(head, size, axis=0)
    together = np.fft.irfft(spectrum.sum(axis=1), size)[:most]
    drawn = np.cumsum((foot**2 + head**2).sum(axis=1))
    share = 1 - 2 * together / (drawn + _BLANK)
    best = int(share.argmin())
    rows = best + 1 + 2 * _RIM + _STEP
    return Seam(rows, bool(share[best] < _EXACT)) if share[best] < _SAME else None


def _changes(rows: NDArray[np.uint8]) -> NDArray[np.float64]:
    """From above to below, since two dark photographs agree in their darkness alone."""
    inner = rows[:, _OUTER:-_OUTER].astype(np.float64)
    return inner[_STEP:] - inner[:-_STEP]
