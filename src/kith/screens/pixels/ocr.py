"""The two OCR models: one reads a line, and the other finds lines."""

import os
import threading
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np

from kith.screens.pixels.bitmap import Array
from kith.screens.screen import Box

#: Text is shrunk to this size for finding. Time labels, at three quarters of it, still show.
_EM_FOR_FINDING = 17
_TILE, _TILE_OVERLAP = 1280, 96
#: The recogniser takes lines of this height, and answers once for each column of this width.
_LINE_HEIGHT, _COLUMN_WIDTH = 48, 8
#: The engine keeps each call's options as its own state.
_LOCK = threading.Lock()


class Words(NamedTuple):
    text: str
    confidence: float
    #: Roughly where each character other than a space is, in pixels from the left.
    centres: tuple[float, ...] = ()


@cache
def _engine() -> Any:
    # ONNX Runtime reports to Microsoft unless told not to, and reads this as it is loaded.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    # Imported late, so that `layout` does not pay for it.
    import onnxruntime
    from rapidocr import RapidOCR

    onnxruntime.disable_telemetry_events()  # Some builds for Windows heed only this.
    return RapidOCR(
        params={
            "Global.log_level": "error",
            "Global.use_cls": False,
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "Det.limit_side_len": 32,
            # Every line is padded to this width, and most are short.
            "Rec.rec_img_shape": [3, _LINE_HEIGHT, 96],
            # More threads cost more CPU than they save in time.
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
        }
    )


def recognise(line: Array) -> Words:
    """Reads a grey or RGB picture of one line."""
    if min(line.shape[:2]) < 4:
        return Words("", 0)
    bgr = cv2.cvtColor(line, cv2.COLOR_GRAY2BGR if line.ndim == 2 else cv2.COLOR_RGB2BGR)
    scale = _LINE_HEIGHT / line.shape[0]
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    sized = cv2.resize(
        bgr, (max(4, round(line.shape[1] * scale)), _LINE_HEIGHT), interpolation=method
    )
    with _LOCK:
        result = _engine()(sized, use_det=False, use_rec=True, return_word_box=True)
    if not (result.txts and result.txts[0].strip()):
        return Words("", 0)
    columns = (column for word in result.word_results[0].word_cols for column in word)
    centres = tuple((column + 0.5) * _COLUMN_WIDTH / scale for column in columns)
    return Words(result.txts[0].strip(), float(result.scores[0]), centres)


def find_lines(rgb: Array, em: float) -> Iterator[Box]:
    """A tall image is searched in overlapping tiles, so that its text keeps its size."""
    scale = min(1.0, _EM_FOR_FINDING / em)
    small = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    height, width = small.shape[:2]
    for top in range(0, max(1, height - _TILE_OVERLAP), _TILE - _TILE_OVERLAP):
        tile = small[top : top + _TILE, :, ::-1]
        # The model takes multiples of 32, and would stretch the tile to them.
        tile = np.pad(tile, ((0, -len(tile) % 32), (0, -width % 32), (0, 0)), mode="edge")
        with _LOCK:
            boxes = _engine()(tile, use_det=True, use_rec=False).boxes
        first = _TILE_OVERLAP / 2 if top else 0
        last = _TILE - _TILE_OVERLAP / 2 if top + _TILE < height else _TILE
        for corners in () if boxes is None else boxes:
            (left, upper), (right, lower) = corners.min(axis=0), corners.max(axis=0)
            if first <= (upper + lower) / 2 < last:
                sides = left, top + upper, min(right, width), min(top + lower, height)
                yield Box(*(int(side / scale) for side in sides))
