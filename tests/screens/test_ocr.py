import subprocess
import sys

import pytest

pytest.importorskip("cv2")

# It stops at the import, so that the library is not loaded whatever the answer is.
SCRIPT = """
import os, sys
from kith.screens.pixels import ocr

class Watcher:
    def find_spec(self, name, *_):
        if name == "onnxruntime":
            sys.exit(os.environ.get("ORT_DISABLE_TELEMETRY", "unset"))

os.environ.pop("ORT_DISABLE_TELEMETRY", None)
sys.meta_path.insert(0, Watcher())
ocr._engine()
"""


def test_the_runtimes_telemetry_is_switched_off_before_it_is_loaded():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, check=False)

    assert done.stderr.strip() == b"1"
