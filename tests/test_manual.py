import re
from pathlib import Path

import pytest
import typer

from kith.cli.app import app

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted((ROOT / "docs").glob("*.md"))]


def command_names(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from command_names(command, f"{prefix}{name} ")
        else:
            yield prefix + name


def test_every_command_is_in_the_manual():
    page = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")

    assert [
        name for name in command_names(typer.main.get_command(app)) if f"`{name}`" not in page
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_page_and_a_heading_that_exist(page):
    for target, anchor in re.findall(
        r"\]\(([\w/.\-]+\.md)(?:#([\w\-]+))?\)", page.read_text("utf-8")
    ):
        headings = re.findall(r"^#+ (.+)", (page.parent / target).read_text("utf-8"), re.MULTILINE)
        anchors = [re.sub(r"[^\w\- ]", "", one.lower()).replace(" ", "-") for one in headings]
        assert not anchor or anchor in anchors
