import pytest

from kith import Kith
from tests.replies.support import Clock


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def kith(tmp_path, clock):
    with Kith(tmp_path / "home", clock=clock) as opened:
        opened.config.set("timezone", "UTC")
        yield opened


@pytest.fixture
def agent(kith, clock):
    with Kith(kith.home, for_agent=True, clock=clock) as opened:
        yield opened
