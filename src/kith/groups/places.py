"""Finds the folder of a group under a data root, and keeps its name in step with the group's."""

from pathlib import Path

from kith.groups import desk
from kith.groups.files import folder
from kith.groups.files.folder import Folder, id_part
from kith.ledger.directory import ConversationEntry, Directory
from kith.store import group_folders
from kith.store.database import Transaction
from kith.store.group_folders import FolderRow
from kith.text.filenames import safe_part


def group_of(row: FolderRow, directory: Directory) -> ConversationEntry | None:
    """By its id in the source too, which outlasts an undone import."""
    key = row.conversation_id or 0
    found = directory.conversations.get(directory.merged_conversations.get(key, key))
    named = (
        one
        for one in directory.conversations.values()
        if row.group_id in one.external_ids or (one.is_group and row.group_id == desk.id_of(one))
    )
    return found or next(named, None)


def folders_of(db: Transaction, directory: Directory, group: ConversationEntry) -> list[FolderRow]:
    """The latest used first."""
    return [row for row in group_folders.latest_first(db) if group_of(row, directory) is group]


def located(
    db: Transaction,
    directory: Directory,
    group: ConversationEntry,
    root: Path,
    group_id: str | None,
) -> FolderRow:
    """Where its files are or would be. The row's id is 0 until Kith has written there."""
    earlier = folders_of(db, directory, group)
    here = [row for row in earlier if row.root == str(root)]
    group_id = group_id or next((row.group_id for row in here or earlier), None)
    group_id = group_id or _unused_id(db, directory, group)
    known = next((row for row in here if row.group_id == group_id), None)
    found = [one.name for one in folder.find(root, group_id)]
    wanted = _name(group_id, group)
    name = wanted if wanted in found or not found else found[0]
    name = known.name if known and known.name in found else name
    return FolderRow(known.id if known else 0, str(root), name, group_id, group.id, 0)


def opened(db: Transaction, row: FolderRow, group: ConversationEntry | None, now: int) -> Folder:
    """For writing: renamed if the group was, and with an unfinished run finished."""
    path = Path(row.root) / row.name
    with folder.writing_to(path):
        renamed = path.with_name(_name(row.group_id, group)) if group and group.titles else path
        if path.is_dir() and not renamed.exists():
            path = path.rename(renamed)
    row = group_folders.register(db, row._replace(name=path.name, used_at=now))
    found = Folder(db, row)
    found.flush()
    return found


def current(db: Transaction, row: FolderRow) -> Folder:
    """Wherever in its root the folder is now, since the original renames it too."""
    root = Path(row.root)
    moved = [] if (root / row.name).is_dir() else folder.find(root, row.group_id)
    return Folder(db, row._replace(name=moved[0].name) if moved else row)


def _unused_id(db: Transaction, directory: Directory, group: ConversationEntry) -> str:
    """Two groups may have one title and no id, and must not share a folder."""
    usual = desk.id_of(group)
    holders = (
        group_of(row, directory) for row in group_folders.latest_first(db) if row.group_id == usual
    )
    return f"{usual}_{group.id}" if any(one not in (None, group) for one in holders) else usual


def _name(group_id: str, group: ConversationEntry) -> str:
    return f"{id_part(group_id)}-{safe_part(desk.title_of(group) or 'group')}"
