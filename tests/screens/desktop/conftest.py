import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

TITLE = "微信 stand-in"


@contextmanager
def _running(command, **options):
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def display():
    pytest.importorskip("tkinter")
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed")
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        "2100x1500x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with _running(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        yield f":{server.stdout.readline().strip()}"


class ChatWindow:
    def __init__(self, process, folder):
        self.process, self._folder, self._numbers = process, folder, count()

    def script(self, steps):
        """From `(image, seconds)`, ready to be played."""
        files = [self._folder / f"{next(self._numbers)}.ppm" for _ in steps]
        for file, (image, _) in zip(files, steps, strict=True):
            image.save(file)
        return json.dumps([[str(file), step[1]] for file, step in zip(files, steps, strict=True)])

    def play(self, script):
        print(script, file=self.process.stdin, flush=True)
        assert self.process.stdout.readline() == "shown\n"

    def show(self, image):
        self.play(self.script([(image, 0.05)]))


@pytest.fixture
def window(display, tmp_path, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    command = [sys.executable, Path(__file__).with_name("chat_window.py"), TITLE]
    with _running(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ
    ) as process:
        yield ChatWindow(process, tmp_path)
    for picture in tmp_path.glob("*.ppm"):
        picture.unlink()
