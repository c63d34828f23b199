"""Takes what was erased, and whoever has opted out, out of every folder that Kith wrote to."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from kith import config
from kith.api._home import Home
from kith.api._snapshot import Snapshot
from kith.errors import KithError
from kith.groups import forgetting, places
from kith.groups.desk import Desk
from kith.groups.discretion import with_first_names
from kith.groups.files import extend
from kith.groups.files.extend import Preferences
from kith.groups.files.folder import REPLACED, Folder
from kith.groups.files.profiles import FOLDERS
from kith.groups.forgetting import Loss
from kith.groups.roster import ids_of
from kith.groups.writing import answers as digest_answers
from kith.ledger.directory import ConversationEntry, Directory, PersonEntry
from kith.store import answers, files, group_folders, messages
from kith.store.database import Transaction
from kith.store.group_folders import FolderRow
from kith.store.rows import Row
from kith.store.scope import Scope
from kith.types import DigestVersion


def after_erasure(home: Home, before: Snapshot) -> None:
    """Before the commit, while another connection still shows what went."""
    db, after = before.db, Directory(before.db, hide_private=False)
    gone = [one for key, one in before.directory.people.items() if key not in after.people]
    for row in group_folders.latest_first(db):
        was = places.group_of(row, before.directory)
        group = after.conversations.get(was.id) if was else None
        if was and group is None:
            with _changing(home, db, row) as folder:
                forgetting.remove_all(folder)
            _remove_folder(home, db, folder)
            continue
        lost = _lost_rows(home, db, was, group) if was and group else []
        # Someone of another chat is no business of this group's, though they share a name.
        people = [
            one for one in gone if not one.is_me and (was is None or was in one.conversations)
        ]
        if lost or people:
            loss = _loss(lost, people, group, by_name=was is not None)
            _forget(home, db, after, row, loss, list(FOLDERS))


def after_exclusion(
    home: Home, db: Transaction, person: PersonEntry, versions: Sequence[DigestVersion]
) -> list[str]:
    """Returns the folders that could not be changed."""
    directory, unreached = Directory(db, hide_private=False), set(files.paths(db))
    person = directory.people[person.id]
    for group in (one for one in person.conversations if one.is_group):
        # A model may have put their words in its own.
        theirs = {sender.row.id for sender in person.senders}
        rows = list(messages.in_order(db, [group.id], Scope(frozenset(theirs))))
        said = {row.id for row in rows}
        stored = answers.about(db, [group.id], digest_answers.TASK).items()
        shown = (
            k
            for k, one in stored
            if one.basis in versions and said & answers.sources_of(db, k).keys()
        )
        answers.delete(db, list(shown))
    for row in group_folders.latest_first(db):
        found = places.group_of(row, directory)
        if found is None or found in person.conversations:
            scope = Scope(frozenset(sender.row.id for sender in person.senders))
            rows = list(messages.in_order(db, [found.id], scope)) if found else []
            loss = _loss(rows, [person], found, by_name=found is not None)
            loss.is_erasure = False
            _forget(home, db, directory, row, loss, versions)
    return [path for path in files.paths(db) if path not in unreached]


def _lost_rows(
    home: Home, db: Transaction, was: ConversationEntry, group: ConversationEntry
) -> list[Row]:
    if sum(s.row.messages for s in was.senders) == sum(s.row.messages for s in group.senders):
        return []
    left = set(messages.ids_in(db, group.id, Scope()))
    with home.database.reading() as earlier:
        return messages.by_id(earlier, set(messages.ids_in(earlier, was.id, Scope())) - left)


def _loss(
    rows: list[Row], people: list[PersonEntry], group: ConversationEntry | None, *, by_name: bool
) -> Loss:
    """In a folder whose group is not in the ledger, only an id shows who is meant."""
    leaving = {one.id for one in people}
    senders = group.senders if group else []
    staying = [s.row.name for s in senders if s.person and s.person.id not in leaving]
    return Loss(
        rows,
        (
            key
            for one in people
            for key in ids_of(s for s in one.senders if _is_in(s.conversation, group))
        ),
        with_first_names(name for one in people for name in one.names) if by_name else (),
        with_first_names(staying),
    )


def _is_in(conversation: ConversationEntry, group: ConversationEntry | None) -> bool:
    return group is None or conversation.id == group.id


def _forget(
    home: Home,
    db: Transaction,
    directory: Directory,
    row: FolderRow,
    loss: Loss,
    versions: Sequence[DigestVersion],
) -> None:
    settings, preferences = home.settings(), Preferences()
    with suppress(KithError):  # No fault in it may stand in the way of an erasure.
        preferences = extend.load(home.path)
    group, zone = places.group_of(row, directory), config.zone(settings.timezone)
    with _changing(home, db, row) as folder:
        desk = (
            Desk(db, directory, group, folder, preferences, zone, settings.name) if group else None
        )
        forgetting.forget(folder, desk, loss, versions)


@contextmanager
def _changing(home: Home, db: Transaction, row: FolderRow) -> Iterator[Folder]:
    """What cannot be changed is noted, so that the erasure names it."""
    folder = places.current(db, row)
    unreached = folder.unreached = []
    with suppress(KithError):
        folder.flush()
    group_folders.clear_queue(db, row.id)
    try:
        yield folder
        folder.queue()
        folder.flush()
    except (KithError, OSError):
        unreached.append(str(folder.path))
        group_folders.clear_queue(db, row.id)
    files.register(db, unreached, "export", home.now())


def _remove_folder(home: Home, db: Transaction, folder: Folder) -> None:
    group_folders.delete(db, folder.row.id)
    for place in (*FOLDERS.values(), REPLACED, ""):
        with suppress(OSError):
            (folder.path / place).rmdir()
    if folder.path.exists():
        files.register(db, [str(folder.path)], "export", home.now())
