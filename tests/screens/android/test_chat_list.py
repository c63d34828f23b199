import pytest

from kith.errors import CaptureError
from kith.screens.android import Phone, read_chat_list
from kith.screens.limits import Limits
from tests.screens.android.apps import Chats, OpenChat
from tests.screens.render import conversation

NAMES = [
    f"{surname}{title}" for title in ("先生", "女士", "师傅") for surname in "李王张刘陈杨赵黄"
]
NAMES[9:9] = ["李先生", "李先生"]


def names_in(listing):
    return [chat.name for chat in listing.chats]


@pytest.mark.parametrize("offset", [0, 700])
def test_the_whole_list_is_read_from_wherever_it_stands(serve, offset):
    listing = read_chat_list(Phone(port=serve(Chats(NAMES, offset)).port))
    assert (names_in(listing), listing.is_whole) == (NAMES, True)
    assert [chat.name for chat in listing.chats if chat.is_duplicate] == ["李先生"] * 3


def test_without_words_in_the_views_the_list_is_read_from_its_pixels(serve):
    listing = read_chat_list(Phone(port=serve(Chats(NAMES[:4], hides_words=True)).port))
    assert (names_in(listing), listing.is_whole, listing.from_pixels) == (NAMES[:4], True, True)


def test_a_list_cut_short_by_a_limit_says_so(serve):
    listing = read_chat_list(Phone(port=serve(Chats(NAMES)).port), limits=Limits(screens=4))
    assert (listing.is_whole, listing.cause) == (False, "reached the limit of 4 screens")
    assert names_in(listing) == NAMES[: len(listing.chats)]


def test_a_phone_unplugged_midway_leaves_a_part(serve):
    adb = serve(Chats(NAMES))
    adb.unplugged_at = 7
    listing = read_chat_list(Phone(port=adb.port))
    assert (listing.is_whole, names_in(listing)[:2]) == (False, NAMES[:2])


def test_an_open_chat_is_not_the_list(serve):
    adb = serve(OpenChat(conversation(1, 4, kinds=["text"])))
    with pytest.raises(CaptureError, match="list of chats"):
        read_chat_list(Phone(port=adb.port))
    assert not adb.swipes
