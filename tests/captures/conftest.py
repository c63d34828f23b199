import io
from datetime import UTC, datetime

import pytest
from PIL import Image

from kith import Kith
from kith.screens import joining
from kith.screens.capture import Shot
from tests.screens.scrolls import BAR, HEIGHT, WIDTH

NOW = datetime(2025, 3, 20, 12, tzinfo=UTC)


@pytest.fixture
def kith(tmp_path):
    with Kith(tmp_path / "home", clock=lambda: NOW) as opened:
        opened.config.set("timezone", "UTC")
        opened.config.set("contact_schema", "renovation")
        yield opened


@pytest.fixture
def pictures(monkeypatch):
    """Turns screens into images that the reader reads as exactly those screens."""
    known = []
    monkeypatch.setattr("kith.screens.pixels.read", lambda image: known[image.getpixel((0, 0))[0]])

    def picture(screen):
        png = io.BytesIO()
        Image.new("RGB", (WIDTH, BAR + HEIGHT), (len(known), 0, 0)).save(png, "PNG")
        known.append(screen.screen if isinstance(screen, Shot) else screen)
        return png.getvalue()

    return lambda *screens: list(map(picture, screens))


@pytest.fixture
def capture(kith, pictures):
    def run(*screens, **options):
        whose = {} if "group" in options else {"contact": "李先生"}
        return kith.captures.images(pictures(*screens), **whose | options)

    return run


@pytest.fixture
def follow(kith, monkeypatch):
    """As if the user had clicked through these chats, one screen of each."""

    def run(*scrolls, **options):
        visits = [joining.join([scroll.shot()]) for scroll in scrolls]
        monkeypatch.setattr("kith.screens.desktop.follow", lambda *area, **more: iter(visits))
        return list(kith.captures.follow(**options))

    return run
