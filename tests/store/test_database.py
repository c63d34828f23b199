import stat
import sys

import apsw
import pytest

from kith import Kith, config
from kith.errors import BusyError, StoreError
from kith.store import database
from kith.text import tokens

CHAT = "09:00 Teo: 火锅 tonight?\n09:01 Nora: yes"


def test_reading_makes_no_home(tmp_path):
    with Kith(tmp_path / "new") as kith:
        assert (kith.stats().messages, kith.search("a").total, list(kith.messages.list())) == (
            0,
            0,
            [],
        )

    assert not (tmp_path / "new").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="no POSIX modes")
def test_only_its_owner_can_read_the_home(kith, files):
    kith.imports.add(files.whatsapp(CHAT), me="Nora")

    assert stat.S_IMODE(kith.home.stat().st_mode) == 0o700
    assert {stat.S_IMODE(path.stat().st_mode) for path in kith.home.iterdir()} == {0o600}


def test_a_reader_does_not_wait_for_a_writer_and_a_second_writer_is_told(kith, files, monkeypatch):
    kith.imports.add(files.whatsapp(CHAT), me="Nora")
    monkeypatch.setattr(database, "WRITE_WAIT_SECONDS", 0)
    seen = []

    def meanwhile(progress):
        if progress.stage == "storing":
            with Kith(kith.home) as other:
                seen.append(other.stats().messages)
                with pytest.raises(BusyError, match="try again"):
                    other.people.rename("Teo", "T")

    kith.imports.add(files.whatsapp("20 09:00 Nora: more"), progress=meanwhile)

    assert (seen, kith.stats().messages) == ([2], 3)


def test_a_newer_format_is_refused(kith):
    kith.init()
    kith.close()
    db = apsw.Connection(str(kith.home / config.STORE))
    db.pragma("user_version", 2)
    db.close()

    with pytest.raises(StoreError, match="upgrade Kith"):
        kith.stats()


def test_a_file_that_is_no_store_is_reported(kith):
    (kith.home / config.STORE).write_bytes(b"not a database" * 100)

    with pytest.raises(StoreError, match="damaged"):
        kith.stats()


def test_an_index_made_by_other_rules_is_rebuilt_by_the_next_write(kith, files, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(tokens, "VERSION", "0")
        older.setattr(tokens, "index_text", str)
        kith.imports.add(files.whatsapp(CHAT), me="Nora")
    assert kith.search("锅").total == 0

    kith.init()

    assert kith.search("锅").total == 1
