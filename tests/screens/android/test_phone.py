import socket

import pytest

from kith.errors import CaptureError
from kith.screens.android import Phone, tree


@pytest.mark.parametrize(
    ("states", "serial", "said"),
    [
        ({}, None, "No phone is connected"),
        ({"A1": "unauthorized"}, None, "accept the USB debugging prompt"),
        ({"A1": "offline"}, None, "offline"),
        ({"A1": "no permissions (user in plugdev group)"}, None, "udev"),
        ({"A1": "device", "B2": "device"}, None, "Choose one: A1, B2"),
        ({"A1": "device"}, "C3", "No phone has the serial C3"),
    ],
)
def test_a_phone_that_cannot_be_read_is_explained(serve, states, serial, said):
    with pytest.raises(CaptureError, match=said):
        Phone(serial, port=serve(states=states).port)


def test_one_of_several_phones_is_chosen_by_its_serial(serve):
    phone = Phone("B2", port=serve(states={"A1": "unauthorized", "B2": "device"}).port)
    assert (phone.serial, phone.clock().hour) == ("B2", 20)


def test_a_chosen_port_with_no_server_starts_none():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(CaptureError, match=r"adb cannot be reached .*refused"):
            Phone(port=closed.getsockname()[1])


def test_an_emoji_written_as_surrogates_does_not_spoil_a_dump():
    dump = '<hierarchy><node text="好&#55357;&#56397;&#10;" bounds="[0,0][9,9]"/></hierarchy>'
    assert tree.parse(dump).text == "好👍\n"


@pytest.mark.parametrize("dump", ["", "Killed", "<hierarchy><node", "<hierarchy><</hierarchy>"])
def test_a_broken_dump_is_no_tree(dump):
    assert tree.parse(dump) is None
