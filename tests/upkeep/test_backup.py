import json
import os
import random
import sys
import zipfile
from contextlib import closing

import apsw
import pytest

from kith import config
from kith.api import _archive, _home_files
from kith.errors import (
    BusyError,
    DamagedStoreError,
    DeclinedError,
    InputError,
    InvalidArgumentError,
    StoreError,
)
from kith.store import database
from tests.groups import garden
from tests.upkeep.furnishing import SCREEN, TEO, capture, chat_with, opened
from tests.upkeep.reading import everything
from tests.whole.traces import Search

LATER = "18 09:00 Uma: the pottery class moved to Thursday\n09:01 Nora: thanks"


@pytest.fixture
def backup(kith, tmp_path):
    kith.upkeep.backup(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def restore(kith, backup):
    done = kith.upkeep.restore(backup, overwrite=True)
    found = kith.upkeep.doctor()
    assert (found.problems, found.warnings) == ((), ())
    return done


def altered(backup, *, store=None, more=None, **manifest):
    """The same backup with other files, another manifest, or SQL run on its store."""
    with zipfile.ZipFile(backup) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()} | (more or {})
    if store:
        path = backup.with_name("altered.sqlite3")
        path.write_bytes(contents[config.STORE])
        with closing(apsw.Connection(str(path))) as db:
            db.execute(store)
        contents[config.STORE] = path.read_bytes()
    listed = json.loads(contents.pop(_archive.MANIFEST)) | {"files": list(contents)} | manifest
    with zipfile.ZipFile(backup, "w") as archive:
        for name, content in (contents | {_archive.MANIFEST: json.dumps(listed)}).items():
            archive.writestr(name, content)
    return backup


def test_a_backup_gives_the_same_home_in_another_place(kith, backup, tmp_path):
    with opened(tmp_path / "other") as other:
        other.upkeep.restore(backup)
        assert everything(other) == everything(kith)

        other.erase.person("豆架")
        assert "豆架" not in garden.everything_in(other.home / "digests")
    assert "豆架" in garden.everything_in(kith.home / "digests")
    assert sys.platform == "win32" or backup.stat().st_mode & 0o777 == 0o600


def test_a_restore_takes_the_home_back_beside_a_reader(kith, backup, files, monkeypatch):
    monkeypatch.setattr(database, "_SCRUB_WAIT_SECONDS", 0)
    before = everything(kith)
    kith.imports.add(chat_with(files, "Uma", LATER), me="Nora")
    kith.imports.add(garden.history(files, garden.on(15)), me="林舟")
    kith.groups.digest(garden.GROUP, since="2025-03-15", until="2025-03-15")
    kith.config.set("timezone", "Asia/Tokyo")
    with opened(kith.home) as reader:
        count = reader.stats().messages
        listing = iter(reader.messages.list())
        next(listing)

        kith.upkeep.restore(backup, overwrite=True)

        assert len(list(listing)) == count - 1
        assert everything(reader) == before


def test_a_backup_waits_for_no_writer_and_holds_only_what_is_committed(kith, tmp_path, monkeypatch):
    monkeypatch.setattr(database, "WRITE_WAIT_SECONDS", 0)
    with opened(kith.home) as writer, writer._home.database.writing() as db:
        db.execute("UPDATE senders SET messages = messages + 1000")
        made = kith.upkeep.backup(tmp_path / "backup.zip")

    assert made.messages == len(list(kith.messages.list()))
    assert made.file in kith.erase.person("Teo").unreached_files


def test_a_digest_during_a_backup_is_in_it_whole(kith, files, tmp_path, monkeypatch):
    kith.imports.add(garden.history(files, garden.on(15)), me="林舟")
    digests = [lambda: kith.groups.digest(garden.GROUP, since="2025-03-15", until="2025-03-15")]
    is_safe = _home_files.is_safe

    def digest_meanwhile(name):
        while digests and name == "config.json":
            digests.pop()()
        return is_safe(name)

    monkeypatch.setattr(_home_files, "is_safe", digest_meanwhile)
    kith.upkeep.backup(tmp_path / "backup.zip")

    with opened(tmp_path / "other") as other:
        other.upkeep.restore(tmp_path / "backup.zip")
        assert (digests, everything(other)) == ([], everything(kith))


def test_no_writer_gets_in_while_a_restore_looks_at_the_present_home(kith, backup, monkeypatch):
    monkeypatch.setattr(database, "WRITE_WAIT_SECONDS", 0)

    def erase_meanwhile(*arguments):
        with opened(kith.home) as other:
            other.erase.person("Teo")

    monkeypatch.setattr("kith.api._carrying_over.carry_over", erase_meanwhile)
    before = everything(kith)
    with pytest.raises(BusyError):
        kith.upkeep.restore(backup, overwrite=True)
    assert everything(kith) == before


def test_a_home_is_replaced_only_after_a_yes(kith, backup, files, run):
    kith.imports.add(chat_with(files, "Uma", LATER), me="Nora")
    with pytest.raises(DeclinedError):
        kith.upkeep.restore(backup)
    assert run("restore", backup, stdin="n\n").returncode == 1
    assert kith.search("pottery").total == 1

    assert run.json("restore", backup, stdin="y\n")["messages"] == kith.stats().messages
    assert kith.search("pottery").total == 0


ERASURES = {
    "a person": (lambda kith: kith.erase.person("Teo"), "quillfeather"),
    "a merged person": (lambda kith: kith.erase.person("Maya Reis"), "Lisbon"),
    "a member of a group": (lambda kith: kith.erase.person("豆架"), "授粉"),
    "someone from a screen": (lambda kith: kith.erase.person("李先生"), "全屋"),
    "a conversation": (lambda kith: kith.erase.conversation("Teo"), "quillfeather"),
    "a group": (lambda kith: kith.erase.conversation(garden.GROUP), "椰糠"),
    "a message": (
        lambda kith: kith.erase.message(kith.search("locker").results[0].id),
        "quillfeather",
    ),
}


@pytest.mark.parametrize(("erase", "secret"), ERASURES.values(), ids=ERASURES)
def test_what_was_erased_since_stays_erased(kith, backup, erase, secret):
    search = Search(secret)
    assert search.under(kith.home)
    erased = erase(kith)
    expected = everything(kith)

    done = restore(kith, backup)

    assert (done.erasures, done.erased_messages) == (1, erased.messages)
    assert everything(kith) == expected
    kith.close()
    assert not search.under(kith.home)


def test_an_erasure_holds_although_the_chat_was_imported_afresh_first(kith, backup, files):
    kith.erase.conversation("Teo", tombstone=False)
    kith.imports.add(chat_with(files, "Theo", TEO.replace("Teo", "Theo")), me="Nora")
    kith.erase.person("Theo")

    restore(kith, backup)

    assert kith.search("quillfeather").total == 0
    assert kith.imports.add(chat_with(files, "Teo", TEO), me="Nora").added == 0


def test_a_restore_undoes_a_reset_but_no_erasure(kith, backup):
    kith.erase.person("Teo")
    expected = everything(kith)["messages"]
    kith.erase.reset()

    restore(kith, backup)
    assert everything(kith)["messages"] == expected
    restore(kith, backup)
    assert (everything(kith)["messages"], len(kith.erase.list())) == (expected, 2)


def test_of_two_who_were_split_since_only_the_erased_one_goes(kith, backup):
    (account,) = (one for one in kith.people.get("Maya Reis").accounts if one.platform == "wechat")
    kith.people.split("Maya Reis", accounts=[account.id])
    kith.erase.person("M. Reis")

    restore(kith, backup)

    assert (kith.search("coat").total, kith.search("Lisbon").total) == (0, 1)


def test_an_erased_stranger_leaves_the_requests_too(kith, files, tmp_path):
    kith.replies.generate("Uma", "Is the marigold kiln free?")
    kith.upkeep.backup(tmp_path / "backup.zip")
    kith.erase.person("Uma")

    restore(kith, tmp_path / "backup.zip")

    kith.close()
    assert not Search("marigold").under(kith.home)


def test_a_preference_that_was_forgotten_since_stays_forgotten(kith, backup):
    assert "helix" in (kith.home / config.PROFILE).read_text("utf-8")
    kith.preferences.forget("tooling/editor")

    assert restore(kith, backup).forgets == 1
    assert "helix" not in kith.preferences.prompt() + (kith.home / config.PROFILE).read_text(
        "utf-8"
    )


def test_a_reply_that_was_sent_since_is_not_sent_again(kith, tmp_path):
    key = kith.replies.generate("Teo", "Saturday?").audit_request.id
    kith.replies.audit(key, "modify", modified_text="Yes, Saturday.")
    kith.upkeep.backup(tmp_path / "backup.zip")
    kith.replies.send(key)

    restore(kith, tmp_path / "backup.zip")

    with pytest.raises(InvalidArgumentError, match="already"):
        kith.replies.send(key)


def test_no_id_is_given_out_again(kith, backup, files):
    def new_ids():
        imported = kith.imports.add(chat_with(files, "Uma", LATER), me="Nora")
        return {
            imported.import_id,
            kith.people.get("Uma").id,
            kith.conversations.get("Uma").id,
            kith.replies.generate("Uma", "Thursday?").audit_request.id,
            capture(kith, SCREEN, "李先生").id,
            *(one.id for one in kith.messages.list(person="Uma")),
        }

    first, revision = new_ids(), kith.revision()
    restore(kith, backup)

    assert kith.revision() > revision
    assert not first & new_ids()


def test_files_outside_the_home_stay_as_they_are_and_within_reach(kith, backup, tmp_path):
    outside, notes = tmp_path / "out", tmp_path / "AGENTS.md"
    kith.groups.digest(garden.GROUP, since="2025-03-14", until="2025-03-14", out=outside)
    kith.preferences.profile.keep_in(notes)
    written = garden.everything_in(outside)
    assert "outside the home" in kith.upkeep.backup(tmp_path / "second.zip").warnings[0]

    restore(kith, backup)

    assert (garden.everything_in(outside), "helix" in notes.read_text("utf-8")) == (written, True)
    kith.erase.person("豆架")
    kith.preferences.forget("tooling/editor")
    assert "豆架" not in garden.everything_in(outside)
    assert "helix" not in notes.read_text("utf-8")


@pytest.mark.parametrize("left", [0, 5000, -4096])
def test_a_damaged_store_is_set_aside_and_a_running_reader_moves_on(kith, backup, left):
    before, store = everything(kith), kith.home / config.STORE
    kith.close()
    with opened(kith.home) as reader:
        if sys.platform != "win32":  # There, an open file cannot be set aside.
            reader.stats()
        os.truncate(store, left % store.stat().st_size)

        done = restore(kith, backup)

        assert everything(reader) == before
    assert left < 0 or any("erase that again" in one for one in done.warnings)
    (kept,) = (path for path in kith.home.glob("*.damaged-*") if "-wal" not in path.name)
    assert str(kept) in kith.erase.person("Teo").unreached_files


def test_erasures_are_saved_from_a_store_that_was_cut_short(kith, backup, sql):
    kith.erase.person("Teo")
    sql("CREATE TABLE padding AS SELECT zeroblob(20000)")
    store = kith.home / config.STORE
    os.truncate(store, store.stat().st_size - 8192)

    assert restore(kith, backup).erasures == 1
    assert kith.search("quillfeather").total == 0


def test_an_interrupted_restore_is_reported_and_can_be_repeated(kith, backup, monkeypatch):
    kith.erase.person("Teo")
    expected, exchange = everything(kith), _home_files.exchange

    def fail_half_way(home, old, staged, new):
        exchange(home, old, staged, new[:2])
        raise OSError(5, "Input/output error")

    with monkeypatch.context() as patch, pytest.raises(StoreError, match="cannot restore"):
        patch.setattr(_home_files, "exchange", fail_half_way)
        kith.upkeep.restore(backup, overwrite=True)
    assert [one.check for one in kith.upkeep.doctor().problems] == ["restore"]

    restore(kith, backup)
    assert everything(kith) == expected


FAULTS = {
    "a newer archive": ({"format": 2}, "upgrade Kith"),
    "a newer store": ({"store": "PRAGMA user_version = 99"}, "upgrade Kith"),
    "a lost table": ({"store": "DROP TABLE decisions"}, "damaged"),
    "no store": ({"files": ["config.json"]}, "no store"),
    "no settings": ({"more": {"config.json": b"{"}}, "damaged"),
    "a lost file": ({"files": [config.STORE, "gone.md"]}, "damaged"),
    **{
        name: ({"more": {name: b"x"}}, "leads out")
        for name in ("../../x", "/x", "schemas/../../x", "C:x", "..\\x", "a/.. /x")
    },
    "a queued path": (
        {"store": "INSERT INTO group_writes VALUES (1, '../../../x', x'00', NULL)"},
        "leads out",
    ),
}


@pytest.mark.parametrize(("fault", "words"), FAULTS.values(), ids=FAULTS)
def test_a_faulty_backup_is_refused_before_anything_changes(kith, backup, fault, words):
    before = kith.revision(), sorted(kith.home.parent.rglob("*x"))

    with pytest.raises(InputError, match=words):
        kith.upkeep.restore(altered(backup, **fault), overwrite=True)

    assert (kith.revision(), sorted(kith.home.parent.rglob("*x"))) == before


def test_a_changed_or_cut_backup_is_refused(kith, backup):
    whole, chance = backup.read_bytes(), random.Random(1)
    for place in (chance.randrange(1000, len(whole) // 2) for _ in range(5)):
        for content in (whole[:place], whole[:place] + b"!!!" + whole[place + 3 :]):
            backup.write_bytes(content)
            with pytest.raises(InputError, match="damaged"):
                kith.upkeep.restore(backup, overwrite=True)


def test_a_backup_neither_holds_nor_changes_seats_tokens_or_folders_outside(kith, tmp_path):
    config.write_whole(kith.home / config.TEAM, b"today's tokens")
    made = kith.upkeep.backup(tmp_path / "backup.zip")
    assert "each seat" in made.warnings[0]
    with zipfile.ZipFile(made.file) as archive:
        assert config.TEAM not in archive.namelist()
    folders = f"""INSERT INTO group_folders VALUES (7, 'seats', 'a', 'a', NULL, 0),
            (8, '..', 'b', 'b', NULL, 0), (9, '{tmp_path}', 'c', 'c', NULL, 0);
        INSERT INTO group_writes SELECT id, 'planted', x'00', NULL
            FROM group_folders WHERE id > 6"""
    more = {config.TEAM: b"old tokens", "seats/a/planted": b"x"}

    restore(kith, altered(tmp_path / "backup.zip", store=folders, more=more))
    kith.erase.person("豆架")

    assert (kith.home / config.TEAM).read_text() == "today's tokens"
    assert list(tmp_path.rglob("planted")) == []


def test_the_erasures_of_two_homes_are_not_mixed(backup, files, tmp_path):
    with opened(tmp_path / "other") as other:
        other.imports.add(chat_with(files, "Uma", LATER), me="Nora")
        other.erase.person("Uma")

        with pytest.raises(InvalidArgumentError, match="another home"):
            other.upkeep.restore(backup, overwrite=True)


def test_a_good_backup_is_not_replaced_by_chance_or_by_a_damaged_one(kith, backup, sql):
    good = backup.read_bytes()
    with pytest.raises(InvalidArgumentError, match="--force"):
        kith.upkeep.backup(backup)
    sql("DELETE FROM search_index_data WHERE id > 10")
    with pytest.raises(DamagedStoreError, match="doctor"):
        kith.upkeep.backup(backup, overwrite=True)

    assert backup.read_bytes() == good
