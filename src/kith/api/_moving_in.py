"""Brings a home of PersonaMCP's over."""

from contextlib import closing
from pathlib import Path

from kith import config
from kith.api._home import Home
from kith.ledger import door
from kith.ledger import from_personamcp as old_chats
from kith.ledger.spool import Spool
from kith.ledger.voices import WhoIsMe
from kith.ledger.withholding import Withholding
from kith.store import imports
from kith.style import profile_files


def from_personamcp(home: Home, old_store: Path) -> None:
    """The settings are written last, so a run that dies is repeated, and adds nothing twice."""
    old_home, now = old_store.parent, home.now()
    who = WhoIsMe((), config.load(old_home), ())
    with closing(Spool(config.zone(""), now)) as spool:
        for _ in spool.take(old_chats.readings(old_store, home.path), old_chats.FORMAT):
            pass
        with home.database.writing() as db:
            is_done = any(one.format == old_chats.FORMAT for one in imports.newest_first(db))
            if not is_done and (pieces := Withholding(db, spool, who, None).sift()):
                import_id = imports.begin(
                    db, now, old_chats.FORMAT, [str(old_store)], str(spool.zone), ()
                )
                door.admit(db, import_id, pieces, who, now=now, observer=True)
    config.carry_over(old_home, home.path)
    if profile_files.exist(old_home):
        home.write_profile_files()
