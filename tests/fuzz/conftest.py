import pytest

from tests.fuzz.bench import Bench


@pytest.fixture(scope="session")
def bench(tmp_path_factory):
    return Bench(tmp_path_factory.mktemp("fuzz"))
