import io
from dataclasses import replace

import pytest
from PIL import Image

from kith.screens.screen import Box, Title
from kith.screens.titles import check, parse, shot_of
from tests.screens.scrolls import Scroll


@pytest.mark.parametrize(
    ("seen", "name", "verdict"),
    [
        ("李 先生", "李先生", "same"),
        ("李先生", "李先生🌸", "same"),
        ("周末登山（12）", "周末登山", "same"),
        ("周末登山(13)", "周末登山(12)", "same"),
        ("Li (2)", "Li (2)", "same"),
        ("阳光花园三期业主…(480)", "阳光花园三期业主交流群", "same"),
        ("阳光花园...交流群", "阳光花园三期业主交流群", "same"),
        ("AIice", "Alice", "same"),
        ("对方正在输入…", "李先生", "typing"),
        ("Typing...", "Alice", "typing"),
        ("李女士", "李先生", "another"),
        ("王先生", "李先生", "another"),
        ("李先生2", "李先生", "another"),
        ("李…", "李先生", "another"),
        ("阳光花园二期业主…", "阳光花园三期业主交流群", "another"),
        ("阳光花园业主装修交流群甲区", "阳光花园业主装修交流群乙区", "another"),
        (" ", "李先生", "blank"),
    ],
)
def test_a_title_is_checked_against_the_intended_name(seen, name, verdict):
    assert check(parse(seen), ["another name of theirs", name]) == verdict


def test_a_shot_keeps_the_cropped_title():
    image = Image.new("RGB", (400, 660), "red")
    screen = replace(Scroll([]).screen(0), title=Title(state="blank", box=Box(100, 10, 300, 50)))
    assert Image.open(io.BytesIO(shot_of(image, screen).title_png)).size == (200, 40)
    assert shot_of(image, replace(screen, title=Title(state="absent"))).title_png == b""
