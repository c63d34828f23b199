-- The folders of digests and profiles that Kith wrote to. The files there are what counts, since
-- people edit them. These rows say what has been counted, and what an erasure must reach.
CREATE TABLE group_folders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    root TEXT NOT NULL,
    name TEXT NOT NULL,
    group_id TEXT NOT NULL,
    conversation_id INTEGER,  -- no reference: the folder outlives an undone import
    used_at INTEGER NOT NULL,
    UNIQUE (root, group_id)
) STRICT;

CREATE TABLE group_digests (
    folder_id INTEGER NOT NULL REFERENCES group_folders ON DELETE CASCADE,
    file TEXT NOT NULL,
    record TEXT NOT NULL,  -- JSON: its period, its options and a checksum, but none of its words
    PRIMARY KEY (folder_id, file)
) STRICT, WITHOUT ROWID;

-- How many messages of a digest a profile has counted, so that none is counted twice.
CREATE TABLE group_counts (
    folder_id INTEGER NOT NULL REFERENCES group_folders ON DELETE CASCADE,
    place TEXT NOT NULL,  -- the profile's folder and the member's id
    file TEXT NOT NULL,
    messages INTEGER NOT NULL,
    PRIMARY KEY (folder_id, place, file)
) STRICT, WITHOUT ROWID;

-- The messages that a written line rests on (0 for none). The line is known by its checksum.
CREATE TABLE group_lines (
    folder_id INTEGER NOT NULL REFERENCES group_folders ON DELETE CASCADE,
    place TEXT NOT NULL,  -- a file's name, or as in group_counts
    mark INTEGER NOT NULL,
    message_id INTEGER NOT NULL,
    PRIMARY KEY (folder_id, place, mark, message_id)
) STRICT, WITHOUT ROWID;

-- Files that a run has still to write. They are committed with its counts, and written after.
CREATE TABLE group_writes (
    folder_id INTEGER NOT NULL REFERENCES group_folders ON DELETE CASCADE,
    file TEXT NOT NULL,
    content BLOB,  -- NULL removes the file
    replaces INTEGER,  -- the checksum of what the run found there
    UNIQUE (folder_id, file)
) STRICT;
