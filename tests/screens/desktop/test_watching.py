"""Against a real window on a real X server, with the real reader."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from PIL import Image

from kith.errors import CaptureError, ModelError
from kith.screens import pixels
from kith.screens.desktop import Monitor, Region, Window, follow, watch
from kith.screens.limits import LimitReached, Limits
from kith.text.slips import alike
from tests.screens import scrolls
from tests.screens.desktop.conftest import TITLE
from tests.screens.render import Conversation, Look, Message, Scroll
from tests.screens.scrolls import texts

PHRASES = [
    "瓷砖明天送到",
    "厨房的尺寸量好了",
    "周末过来签合同",
    "好的",
    "好的",
    "报价发给你了",
    "颜色再看看",
]
GREY = Image.new("RGB", (300, 200), "grey")


def chat(title, count, scale=1, start=0):
    words = [
        PHRASES[n % 7] + ("" if n % 7 in (3, 4) else f"{n + 20}号")
        for n in range(start, start + count)
    ]
    messages = tuple(Message(at % 7 in (0, 5), text) for at, text in enumerate(words))
    look = Look(
        device="desktop3", scale=scale, window=True, chat_list=("李先生", "王女士", "张师傅")
    )
    return Scroll(Conversation(title, messages), look)


def assert_read(capture, scroll):
    said = [message.text for message in scroll.chat.messages]
    assert len(texts(capture)) == len(said), texts(capture)
    assert all(map(alike, texts(capture), said)), texts(capture)
    assert [m.reading.is_me for m in capture.messages] == [m.is_me for m in scroll.chat.messages]
    assert (capture.gaps, capture.title) == (0, scroll.chat.title)


@contextmanager
def user(act):
    """Gives a reader that is busy from its first frame until the user has acted."""
    began = threading.Event()
    frames = []

    def later():
        assert began.wait(30)
        act()

    def reader(image):
        began.set()
        acting.result()
        frames.append(image.size)
        return pixels.read(image)

    reader.frames = frames
    with ThreadPoolExecutor(1) as pool:
        acting = pool.submit(later)
        yield reader


def play_and_interrupt(window, steps):
    script = window.script(steps)

    def act():
        window.play(script)
        signal.raise_signal(signal.SIGINT)

    return act


def a_screen(image):
    return scrolls.Scroll(["你好"]).screen(0)


@pytest.mark.parametrize("scale", [1, 2])
def test_a_steady_scroll_loses_nothing_while_the_reader_is_busy(window, scale):
    scroll = chat("李先生", 19, scale)
    offsets = [*range(scroll.last_offset, 0, -40 * scale), 0]
    window.show(scroll.shot(offsets[0]).image)
    steps = [(scroll.shot(offset).image, 0.08) for offset in offsets]
    with user(play_and_interrupt(window, [*steps, (steps[-1][0], 0.5)])) as reader:
        capture = watch(Window("微信"), reader, ["李先生"])
    assert_read(capture, scroll)
    assert (capture.outcome, capture.cause) == ("stopped", "interrupted")
    assert len(reader.frames) < len(offsets) / 2
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_following_files_each_chat_under_its_own_title(window):
    li, wang, other_wang = (
        chat("李先生", 3),
        chat("王女士", 4, start=7),
        chat("王女士", 2, start=14),
    )
    first, second = li.shot(), wang.shot()
    title_ahead_of_its_pane = second.image.copy()
    title_ahead_of_its_pane.paste(first.image.crop(first.pane), first.pane)
    window.show(first.image)
    steps = [(title_ahead_of_its_pane, 0.4), (second.image, 0.5), (other_wang.shot().image, 0.5)]
    with user(play_and_interrupt(window, steps)) as reader:
        captures = list(follow(Window(TITLE), reader))
    for capture, scroll in zip(captures, (li, wang, other_wang), strict=True):
        assert_read(capture, scroll)
    assert [capture.repeats_title for capture in captures] == [False, False, True]


@pytest.mark.parametrize(
    ("area", "size"),
    [
        (Window(TITLE), (300, 200)),
        (Region(2000, 10, 500, 80), (100, 80)),
        (Monitor(), (2100, 1500)),
    ],
)
def test_a_still_area_is_read_once_and_left_after_the_idle_time(window, area, size):
    window.show(GREY)
    seen = []
    capture = watch(
        area,
        lambda image: seen.append(image.size) or a_screen(image),
        limits=Limits(idle_seconds=0.2),
    )
    assert seen == [size]
    assert (capture.outcome, capture.cause) == ("stopped", "nothing new for 0.2 seconds")


@pytest.mark.parametrize("limit", [{"seconds": 0.1}, {"screens": 1}])
def test_a_limit_ends_the_watch_and_keeps_what_was_read(window, limit):
    capture = watch(Region(0, 0, 50, 50), a_screen, limits=Limits(**limit))
    assert (capture.outcome, texts(capture)) == ("limit", ["你好"])
    assert next(iter(limit)) in capture.cause


def test_a_full_backlog_ends_the_watch_at_a_limit(window, monkeypatch):
    monkeypatch.setattr("kith.screens.limits.BACKLOG_BYTES", -1)
    capture = watch(Region(0, 0, 50, 50), a_screen)
    assert (capture.outcome, texts(capture)) == ("limit", ["你好"])


@pytest.mark.parametrize("error", [ModelError("down"), LimitReached("spent")])
def test_a_reader_that_gives_up_at_once_fails_the_capture(window, error):
    def reader(image):
        raise error

    capture = watch(Region(0, 0, 50, 50), reader, limits=Limits(seconds=0.1))
    assert (capture.outcome, capture.cause) == ("failed", str(error))


def test_a_window_that_shows_no_chat_is_not_an_empty_chat(window):
    window.show(GREY)
    capture = watch(Window(TITLE), pixels.read, limits=Limits(seconds=0.1))
    assert capture.outcome == "failed"
    assert "does not show a WeChat chat" in capture.cause


def test_a_window_that_closes_fails_the_capture_and_keeps_what_was_read(window):
    window.show(GREY)
    capture = watch(Window(TITLE), lambda image: window.process.terminate() or a_screen(image))
    assert (capture.outcome, texts(capture)) == ("failed", ["你好"])


@pytest.mark.parametrize(
    ("area", "said"),
    [
        (Window("no such"), "No window on show"),
        (Monitor(2), "no monitor 2"),
        (Region(5000, 0, 10, 10), "off the desktop"),
        (Region(0, 0, 0, 10), "empty"),
    ],
)
def test_an_area_that_is_not_there_is_refused_at_once(window, area, said):
    with pytest.raises(CaptureError, match=said):
        watch(area, a_screen)


def test_without_a_display_the_error_says_what_is_needed(display, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    with pytest.raises(CaptureError, match="X11"):
        watch(Monitor(), a_screen)
