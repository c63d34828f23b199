"""Homes as earlier versions left them. The `.zip` and `.json` files here must never change."""

import json
import zipfile
from pathlib import Path

import pytest

from kith.store import migrations
from tests.groups import garden
from tests.upkeep.furnishing import ERASED, chat_with, opened
from tests.upkeep.reading import everything

FORMATS = [Path(__file__).with_name(f"format_{n}.zip") for n in range(1, migrations.FORMAT + 1)]


def as_far_as(found, expected):
    """Without the keys that later versions have added."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {key: as_far_as(found[key], expected[key]) for key in found if key in expected}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return list(map(as_far_as, found, expected))
    return found


@pytest.fixture(params=FORMATS, ids=lambda path: path.stem)
def backup(request):
    return request.param


@pytest.fixture
def old(backup, tmp_path):
    with zipfile.ZipFile(backup) as archive:
        archive.extractall(tmp_path / "old")
    with opened(tmp_path / "old") as kith:
        yield kith


def assert_whole(kith, backup):
    expected = json.loads(backup.with_suffix(".json").read_text("utf-8"))
    assert as_far_as(everything(kith), expected) == expected
    assert kith.upkeep.doctor().problems == ()


def test_an_old_home_opens_whole(old, backup):
    assert_whole(old, backup)


def test_an_old_backup_restores_whole(backup, tmp_path):
    with opened(tmp_path / "new") as kith:
        kith.upkeep.restore(backup)
        assert_whole(kith, backup)


def test_an_old_homes_decisions_and_group_folder_go_on_working(old, files):
    assert old.imports.add(chat_with(files, "Ivo", ERASED), me="Nora").added == 0
    assert old.imports.add(garden.history(files, garden.DAY + garden.on(15)), me="林舟").added == 28

    (digest,) = old.groups.digest(garden.GROUP).digests

    (profile,) = old.home.glob("digests/*/profiles/wxid_doujia7-*")
    assert Path(digest.path) == profile.parents[1] / "2025-03-15.md"
    assert "total_messages: 10" in profile.read_text("utf-8")
    assert "青椒姐" not in digest.text
    old.preferences.observe("Please never use emoji.")
    assert old.preferences.get("style/emoji").user_state == "forgotten"
    old.erase.person("豆架")
    assert "豆架" not in garden.everything_in(old.home / "digests")
