import pytest

from kith import Kith
from tests.models.mock import MockEndpoint
from tests.semantic.mock import embeddings

MAYA = """
1 09:00 Maya: We adopted a puppy
09:01 Nora: send pictures
2 09:00 Maya: Shall we have supper on Friday?
09:02 Nora: gladly
3 09:00 Maya: My car broke down
09:01 Maya: <Media omitted>
4 09:00 Maya: The weather is awful
09:01 Nora: stay inside
"""
TEO = """
5 10:00 Teo: The physician says rest, call 13800138000
10:01 Nora: get well soon
6 10:00 Teo: Our hound ran off
10:01 Nora: oh no
"""


class Server(MockEndpoint):
    """Set `behave` to change its answers."""

    def __init__(self):
        super().__init__(lambda request: self.behave(request))  # noqa: PLW0108
        self.behave = embeddings

    @property
    def texts(self):
        return [text for request in self.requests for text in request["input"]]


@pytest.fixture
def server(kith, monkeypatch):
    monkeypatch.setattr("kith.models.embedding_endpoint.sleep", lambda seconds: None)
    with Server() as running:
        kith.config.set("embedding_url", running.url)
        kith.config.set("embedding_model", "words")
        yield running


@pytest.fixture
def chats(kith, files):
    for name, text in (("Maya", MAYA), ("Teo", TEO)):
        kith.imports.add(files.whatsapp(text, f"WhatsApp Chat with {name}.txt"), me="Nora")


@pytest.fixture
def indexed(kith, server, chats):
    kith.semantic.index()
    server.requests.clear()


@pytest.fixture
def agent(kith):
    with Kith(kith.home, for_agent=True) as opened:
        yield opened
