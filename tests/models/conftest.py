import pytest

from tests.models.llama_server import llama_server  # noqa: F401


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The client's pauses between retries, recorded and not waited for."""
    recorded = []
    monkeypatch.setattr("kith.models.client.sleep", recorded.append)
    monkeypatch.delenv("KITH_API_KEY", raising=False)
    return recorded
