import pytest

from tests.groups.garden import Garden


@pytest.fixture(autouse=True)
def _away_from_real_preferences(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "user"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def garden(kith, files, tmp_path):
    return Garden(kith, files, tmp_path / "out")
