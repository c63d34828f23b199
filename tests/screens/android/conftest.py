from contextlib import ExitStack

import pytest

from tests.screens.android.adb_server import AdbServer


@pytest.fixture(autouse=True)
def _no_real_adb(tmp_path, monkeypatch):
    monkeypatch.setenv("ADBUTILS_ADB_PATH", str(tmp_path / "no-adb"))
    monkeypatch.delenv("ANDROID_ADB_SERVER_HOST", raising=False)
    monkeypatch.delenv("ANDROID_SERIAL", raising=False)
    monkeypatch.setattr("kith.screens.android.open_chat.PAUSE", 0)


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *app, **more: stack.enter_context(AdbServer(*app, **more))
