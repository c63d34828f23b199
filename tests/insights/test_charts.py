from typing import get_args
from xml.etree import ElementTree

import pytest
from PIL import Image

from kith.cli import insights as cli
from kith.errors import InputError, InvalidArgumentError
from kith.types import AnalysisMode, AssistantFile, ChartType

CHAT = "3 09:00 Dana: The mugs are great\n09:05 Sam: Thanks! More mugs?\n20 10:00 Dana: Awful delay"
FOREIGN = {
    "total_messages": 5,
    "keywords": [{"word": "<b>&报价\x00", "score": 2}],
    "frequency": {"time_distribution": {"noon": 3, "afternoon": 2}},
}


def texts(path):
    return [one.text for one in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize(
    ("kind", "label"),
    [
        ("keywords", "mugs"),
        ("sentiment", "2 (67%)"),
        ("intents", "thanks"),
        ("frequency", "3 (100%)"),
        ("timeline", "2025-03-03"),
        ("interaction", "Longest turn"),
        ("dashboard", "Sentiment"),
        ("relationship", "Dana"),
    ],
)
def test_each_type_is_drawn_as_png_and_as_svg(kith, files, tmp_path, kind, label):
    found = kith.insights.analyse_file(files.whatsapp(CHAT), me="Sam")

    for name in ("chart.png", "chart.svg"):
        kith.insights.chart(found, kind, tmp_path / name)

    assert label in texts(tmp_path / "chart.svg")
    with Image.open(tmp_path / "chart.png") as picture:
        assert picture.convert("L").getextrema()[0] < 100


@pytest.mark.parametrize("kind", get_args(ChartType))
def test_an_empty_chat_gives_a_chart_that_says_so(kith, tmp_path, kind):
    kith.insights.chart(kith.insights.analyse(), kind, tmp_path / "chart.svg")

    assert "All chats · 0 messages" in texts(tmp_path / "chart.svg")


def test_another_programs_result_is_drawn_with_its_words_as_text(run, files, tmp_path):
    saved, out = files.write("analysis_result.json", FOREIGN), tmp_path / "chart.svg"

    drawn = run.json("chart", "--input", saved, "--type", "dashboard", "--output", out)
    assert len(drawn["files"]) == 4
    assert "<b>&报价" in texts(tmp_path / "chart_keywords.svg")

    run.json("chart", "--input", saved, "--type", "frequency", "--output", out)
    assert "5 (100%)" in texts(out)


def test_a_picture_that_is_no_chart_is_not_replaced(kith, files):
    with pytest.raises(InvalidArgumentError, match="--force"):
        kith.insights.chart(kith.insights.analyse(), "keywords", files.write("photo.png", "mine"))


def test_a_faulty_result_is_refused_with_its_path(kith, files, tmp_path):
    saved = files.write("result.json", FOREIGN | {"sentiment": {"positive": -1}})

    with pytest.raises(InputError, match=r"\$\.sentiment\.positive"):
        kith.insights.chart(saved, "sentiment", tmp_path / "chart.svg")


def test_the_command_line_offers_the_choices_of_the_api():
    assert (cli.ChartType, cli.Mode, cli.FileKind) == (ChartType, AnalysisMode, AssistantFile)
