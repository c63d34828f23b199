import shutil
from contextlib import closing

import apsw
import pytest

from kith import config
from tests.support import Files
from tests.upkeep.furnishing import furnish, opened


@pytest.fixture(scope="session")
def furnished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("furnished")
    with pytest.MonkeyPatch.context() as patch:
        _away_from_preferences(patch, folder)
        furnish(folder / "home", Files(folder / "files"))
    return folder / "home"


def _away_from_preferences(patch, folder):
    for variable in ("HOME", "USERPROFILE", "XDG_CONFIG_HOME"):
        patch.setenv(variable, str(folder / "user"))
    patch.chdir(folder)


@pytest.fixture(autouse=True)
def _away_from_real_preferences(tmp_path, monkeypatch):
    _away_from_preferences(monkeypatch, tmp_path)


@pytest.fixture
def kith(furnished, tmp_path):
    with opened(shutil.copytree(furnished, tmp_path / "home")) as copy:
        yield copy


@pytest.fixture
def sql(kith):
    """Changes the store behind Kith's back."""

    def run(statements):
        kith.close()
        with closing(apsw.Connection(str(kith.home / config.STORE))) as db:
            return db.execute(statements).fetchall()

    return run
