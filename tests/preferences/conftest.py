import pytest

from tests.preferences.support import User


@pytest.fixture
def user(tmp_path):
    with User(tmp_path / "home") as opened:
        yield opened
