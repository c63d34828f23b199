from datetime import timedelta

import pytest

from kith import Kith
from tests.contacts.support import START


@pytest.fixture
def kith(tmp_path):
    with Kith(tmp_path / "home", clock=lambda: START + timedelta(days=10)) as opened:
        opened.config.set("timezone", "UTC")
        opened.config.set("contact_schema", "renovation")
        yield opened


@pytest.fixture
def agent(kith):
    with Kith(kith.home, for_agent=True, clock=lambda: START + timedelta(days=10)) as opened:
        yield opened
