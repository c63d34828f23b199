import json
import os
import random
import sys
import zipfile
from array import array
from pathlib import Path

import pytest

from kith import Kith, config, scratch
from kith.store import database, group_folders, scrubbing, vectors
from kith.store.messages import by_id
from tests.upkeep.reading import everything

FERRY = "(SELECT id FROM messages WHERE text LIKE 'The ferry%')"
UNINDEX = f"""INSERT INTO search_index (search_index, rowid, words, scope)
    SELECT 'delete', id, text, char(57344) || sender_id FROM messages WHERE id = {FERRY};"""


def reindexed(words, sender="sender_id"):
    return f"""{UNINDEX} INSERT INTO search_index (rowid, words, scope)
        SELECT id, '{words}', char(57344) || {sender} FROM messages WHERE id = {FERRY}"""


DAMAGE = {
    "a row missing from the index": ("index", "lacks 1 message", UNINDEX),
    "an emptied index": (
        "index",
        "lacks",
        "INSERT INTO search_index (search_index) VALUES ('delete-all')",
    ),
    "an extra row": (
        "index",
        "msg_9000",
        "INSERT INTO search_index (rowid, words, scope) VALUES (9000, 'ghost', 'x')",
    ),
    "another word": ("index", "other words for 1", reindexed("The ferry leaves at nine on Friday")),
    "another order": ("index", "other words", reindexed("The leaves ferry at seven on Friday")),
    "another sender": (
        "index",
        "other words",
        reindexed("The ferry leaves at seven on Friday", 77),
    ),
    "no index": ("store", "lacks search_index", "DROP TABLE search_index"),
    "lost index pages": ("store", "damaged", "DELETE FROM search_index_data WHERE id > 10"),
    "an index that does not open": ("store", "damaged", "DELETE FROM search_index_config"),
    "a lost trigger": ("store", "vector_comes", "DROP TRIGGER vector_comes"),
    "a lost derived table": ("store", "segments", "DROP TABLE segments"),
    "a stale index of SQLite's": (
        "store",
        "messages_in_order",
        """PRAGMA writable_schema = ON; UPDATE sqlite_schema SET rootpage = (SELECT sum(rootpage)
        FROM sqlite_schema WHERE name IN ('messages_in_order', 'messages_by_target')) - rootpage
        WHERE name IN ('messages_in_order', 'messages_by_target')""",
    ),
    "a count": ("tallies", "1 sender", "UPDATE senders SET messages = 99 WHERE id = 1"),
    "a last time": ("tallies", "1 sender", "UPDATE senders SET last_at = 5 WHERE id = 1"),
    "no person": ("tallies", "no person", "UPDATE accounts SET person_id = NULL WHERE id = 2"),
    "a reply": ("references", "nowhere", f"UPDATE messages SET reply_to = 9000 WHERE id = {FERRY}"),
    "an orphan": ("references", "vectors", "INSERT INTO vectors VALUES (9000, 1, x'01020304')"),
    "a short vector": ("vectors", "fit", "UPDATE vectors SET content = x'01' WHERE message_id = 1"),
    "a vector's sender": (
        "vectors",
        "fit",
        "UPDATE vectors SET sender_id = 9 WHERE message_id = 1",
    ),
    "a count of vectors": ("vectors", "count", "UPDATE vector_tallies SET indexed = 7"),
    "a lost shelf": ("vectors", "pack", "DELETE FROM vector_shelves"),
    "a wrong shelf": ("vectors", "pack", "UPDATE vector_shelves SET ids = zeroblob(length(ids))"),
    "a segment": (
        "segments",
        "damaged",
        "UPDATE segments SET content = CAST(replace(content, 'Lisbon', 'London') AS BLOB)",
    ),
    "a segment's place": ("segments", "damaged", "UPDATE segments SET period = period + 1"),
}


@pytest.fixture
def with_vectors(kith):
    with kith._home.database.writing() as db:
        vectors.start_over(db, vectors.Space("four", b"\1\2\3\4", b"\1\2\3\4"))
        vectors.add(db, [(row, b"\1\2\3\4") for row in by_id(db, [1, 2])])
        rows = vectors.belonging_on(db, 0)
        columns = (bytes(array(code, (row[n] for row in rows))) for n, code in enumerate("Iqq"))
        vectors.stock(db, 0, vectors.Shelf(*columns, bytes(16)))


def checks(found):
    return {one.check for one in found}


def test_a_used_home_is_sound_and_a_missing_one_is_not_made(kith, with_vectors, tmp_path):
    found = kith.upkeep.doctor()

    assert (found.ok, found.problems, found.warnings) == (True, (), ())
    assert Kith(tmp_path / "new").upkeep.doctor(fix=True).ok
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(("check", "words", "damage"), DAMAGE.values(), ids=DAMAGE)
def test_damage_to_derived_data_is_seen_and_mended(kith, sql, with_vectors, check, words, damage):
    ledger = "SELECT * FROM messages; SELECT * FROM decisions; SELECT * FROM tombstones"
    before = everything(kith), sql(ledger)
    sql(damage)

    found = kith.upkeep.doctor()
    assert not found.ok
    assert any(one.check == check and words in one.message for one in found.problems), found

    mended = kith.upkeep.doctor(fix=True)
    assert (mended.ok, mended.fixed) == (True, found.problems)
    assert (everything(kith), sql(ledger)) == before


def test_a_models_claim_whose_quote_is_not_in_its_message_is_dropped(kith, sql):
    sql("UPDATE claims SET quote = 'words that nobody said'")

    assert checks(kith.upkeep.doctor().problems) == {"evidence"}
    assert kith.upkeep.doctor(fix=True).ok
    assert "nobody said" not in str(kith.contacts.card("Maya Reis"))


def test_a_message_that_was_changed_by_hand_stays_and_the_rest_follows_it(kith, sql):
    assert kith.contacts.card("Maya Reis").facts["home"].value == "Lisbon"
    sql("UPDATE messages SET text = 'I live in Vienna now' WHERE id = 1")

    assert checks(kith.upkeep.doctor().problems) >= {"index", "evidence"}
    assert kith.upkeep.doctor(fix=True).ok
    assert kith.contacts.card("Maya Reis").facts["home"].value == "Vienna"
    assert (kith.search("Vienna").total, kith.search("Lisbon").total) == (1, 0)


def test_a_message_that_was_deleted_by_hand_leaves_no_trace_after_a_fix(kith, sql):
    sql("DELETE FROM messages WHERE text LIKE '%tide pools%'")

    assert checks(kith.upkeep.doctor().problems) >= {"references", "index", "tallies", "evidence"}
    assert kith.upkeep.doctor(fix=True).ok
    assert b"tide pools" not in (kith.home / config.STORE).read_bytes()


def test_a_read_works_a_damaged_segment_out_again(kith, sql):
    sql(DAMAGE["a segment"][2])

    assert kith.contacts.card("Maya Reis").facts["home"].value == "Lisbon"


@pytest.mark.parametrize(
    "damage", ["DELETE FROM senders WHERE id = 1", "DROP TABLE decision_accounts"]
)
def test_damage_to_the_ledger_itself_is_reported_as_beyond_a_fix(kith, sql, damage):
    sql(damage)

    found = kith.upkeep.doctor(fix=True)

    assert not found.ok
    assert not any(one.fixable for one in found.problems)


def test_any_page_that_is_overwritten_is_seen_and_a_fix_changes_nothing_else(kith, sql):
    roots = "SELECT rootpage FROM sqlite_schema WHERE name IN ('messages', 'meta', 'decisions')"
    store, pages = kith.home / config.STORE, [1, *(page for (page,) in sql(roots))]
    whole = store.read_bytes()
    for page in pages:
        kith.close()
        start = (page - 1) * 4096 + 100 * (page == 1)
        damaged = whole[:start] + b"\x55" * 2000 + whole[start + 2000 :]
        store.write_bytes(damaged)

        assert checks(kith.upkeep.doctor(fix=True).problems) == {"store"}
        kith.close()
        assert store.read_bytes() == damaged


@pytest.mark.parametrize("left", [0, 10_000], ids=["nothing", "a part"])
def test_a_store_that_does_not_open_still_gives_one_json_value(kith, run, left):
    os.truncate(kith.home / config.STORE, left)

    done = run("doctor", "--json")

    found = json.loads(done.stdout)
    assert (done.returncode, found["ok"], len(found["problems"])) == (1, False, 1)
    assert done.stderr.startswith("Error: ")


def test_settings_that_cannot_be_read_are_a_problem(kith):
    (kith.home / "config.json").write_text("{")

    assert checks(kith.upkeep.doctor().problems) == {"settings"}


def test_it_neither_waits_for_a_writer_nor_holds_one_up(kith, monkeypatch):
    monkeypatch.setattr(database, "WRITE_WAIT_SECONDS", 0)
    with Kith(kith.home) as other, other._home.database.writing() as db:
        db.execute("UPDATE senders SET messages = 99")
        assert kith.upkeep.doctor().ok
        db.execute("UPDATE senders SET messages = messages - 99")

    def write_meanwhile(db):
        with Kith(kith.home) as other:
            other.people.rename("Teo", "Theo")
        return 0

    monkeypatch.setattr("kith.store.derived_check.miscounted_senders", write_meanwhile)
    assert kith.upkeep.doctor().ok
    assert kith.people.get("Theo")


def test_an_erasure_that_a_reader_held_up_is_named_and_finished(kith, monkeypatch):
    monkeypatch.setattr(database, "_SCRUB_WAIT_SECONDS", 0)
    with Kith(kith.home) as other, other._home.database.reading() as db:
        assert not scrubbing.is_pending(db)
        assert kith.erase.person("Teo").pending
        assert checks(kith.upkeep.doctor().warnings) == {"erasure"}

    assert kith.upkeep.doctor(fix=True).warnings == ()
    assert not any(b"quillfeather" in path.read_bytes() for path in kith.home.glob("kith.*"))


def test_a_digest_that_was_cut_off_is_named_and_finished(kith):
    with kith._home.database.writing() as db:
        (row,) = group_folders.latest_first(db)
        group_folders.queue(db, row.id, [group_folders.Write("late.md", b"late", None)])

    found = kith.upkeep.doctor()
    assert (found.ok, checks(found.warnings)) == (True, {"digests"})
    assert kith.upkeep.doctor(fix=True).warnings == ()
    assert (kith.home / "digests" / row.name / "late.md").read_bytes() == b"late"


def test_only_the_temporary_files_that_nobody_holds_are_cleared_away(kith):
    left = kith.home / f"{scratch.PREFIX}left{scratch.SUFFIX}"
    left.write_text("private words")
    with scratch.file(kith.home) as (out, live), scratch.folder(kith.home) as folder:
        out.write(b"in use")
        out.flush()
        assert checks(kith.upkeep.doctor(fix=True).fixed) == {"leftovers"}
        assert (left.exists(), live.exists(), folder.exists()) == (False, True, True)


def test_an_erasure_clears_away_what_a_killed_process_left(kith):
    (folder,) = (kith.home / "digests").iterdir()
    places = [kith.home, folder / "profiles", kith.home.parent / "out"]
    kith.exports.write(places[2] / "all.jsonl")
    left = [place / f"{scratch.PREFIX}left{scratch.SUFFIX}" for place in places]
    for path in left:
        path.write_text("quillfeather")

    kith.erase.person("Teo")

    assert not any(path.exists() for path in left)


@pytest.mark.skipif(sys.platform == "win32", reason="no POSIX modes")
def test_files_that_others_can_read_are_named_and_closed(kith):
    store = kith.home / config.STORE
    kith.home.chmod(0o755)
    store.chmod(0o644)

    assert checks(kith.upkeep.doctor().warnings) == {"permissions"}
    assert kith.upkeep.doctor(fix=True).warnings == ()
    assert (kith.home.stat().st_mode & 0o777, store.stat().st_mode & 0o777) == (0o700, 0o600)


def test_random_damage_gives_a_report_and_never_stands_in_the_way_of_a_restore(kith):
    backup, store = Path(__file__).with_name("format_1.zip"), kith.home / config.STORE
    with zipfile.ZipFile(backup) as archive:
        whole, chance = archive.read(config.STORE), random.Random(3)
    used = [place for place, byte in enumerate(whole) if byte]
    for number in range(12):
        damaged = bytearray(whole)
        for place in chance.sample(used, 8):
            damaged[place] ^= 0x91
        store.write_bytes(damaged)

        assert not kith.upkeep.doctor().ok
        kith.upkeep.doctor(fix=True)
        if number % 4 == 0:
            kith.upkeep.restore(backup, overwrite=True)
            assert kith.upkeep.doctor().ok
        kith.close()
