import pytest
from hypothesis import HealthCheck, settings

from kith import Kith
from tests.support import Command, Files

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _away_from_the_real_home(tmp_path, monkeypatch):
    monkeypatch.setenv("KITH_HOME", str(tmp_path / "home"))


@pytest.fixture
def kith(tmp_path):
    with Kith(tmp_path / "home") as opened:
        opened.config.set("timezone", "UTC")
        yield opened


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path / "files")


@pytest.fixture
def run(tmp_path):
    return Command(tmp_path / "home")
