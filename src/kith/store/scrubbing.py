"""Takes deleted words out of the bytes on disk: the index's segments, free pages and the log."""

import apsw

from kith.store import meta, search_index

# Each holds how many erasures have passed that stage, so one that begins meanwhile is not missed.
_BEGUN, _VACUUMED, _DONE = "erasures begun", "erasures vacuumed", "erasures done"


def begin(db: apsw.Connection) -> None:
    """In the transaction that deletes, so that a crash leaves the rest to be finished."""
    # A delete only adds a marker. Merging all segments drops the words, and the prefixes of
    # them that FTS5 keeps as keys of its pages, which its secure-delete option does not.
    db.execute("INSERT INTO search_index (search_index) VALUES ('optimize')")
    if _may_keep_markers(db):
        search_index.rebuild(db)
    meta.put(db, _BEGUN, (meta.get(db, _BEGUN) or 0) + 1)


def _may_keep_markers(db: apsw.Connection) -> bool:
    """FTS5 drops markers, which spell the deleted words, only when it merges into its top level.

    'optimize' stops short of that if all segments lay on one level. The index's structure record
    then ends in a level that is empty: no merge under way, and no segment.
    """
    structure: bytes = db.execute("SELECT block FROM search_index_data WHERE id = 10").get
    return structure.endswith(b"\0\0")


def finish(db: apsw.Connection) -> bool:
    """Outside a transaction. Whether nothing is left to do."""
    begun = meta.get(db, _BEGUN)
    try:
        if meta.get(db, _VACUUMED) != begun:
            # Zeroing freed cells is not enough: balancing pages leaves stale copies of rows.
            db.execute("VACUUM")
            meta.put(db, _VACUUMED, begun)
        if meta.get(db, _DONE) != begun:
            db.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)
            meta.put(db, _DONE, begun)
    except (apsw.BusyError, apsw.FullError, apsw.IOError, apsw.ReadOnlyError, apsw.CantOpenError):
        return False  # The erasure itself is committed, and must not be reported as failed.
    return True


def leave_log_to_empty(db: apsw.Connection) -> None:
    """For a clean store that is about to overwrite another, whose words are then in the log."""
    meta.put(db, _DONE, None)


def is_pending(db: apsw.Connection) -> bool:
    return bool(meta.get(db, _DONE) != meta.get(db, _BEGUN))
