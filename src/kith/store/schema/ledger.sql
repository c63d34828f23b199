-- Format 1. Times are milliseconds since 1970. Keys that users see are AUTOINCREMENT, so that
-- none is ever used twice. Columns marked "derived" can be worked out again from the others.

CREATE TABLE meta (key TEXT PRIMARY KEY, value ANY) STRICT, WITHOUT ROWID;

CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    format TEXT NOT NULL,
    paths TEXT NOT NULL,  -- JSON array
    zone TEXT NOT NULL,   -- in which its wall-clock times were read
    me TEXT NOT NULL,     -- JSON array: what --me said, a default for later imports
    added INTEGER NOT NULL DEFAULT 0,
    duplicates INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Its title and the like come from its chats. `merged_into` keeps an old id working.
CREATE TABLE conversations (id INTEGER PRIMARY KEY AUTOINCREMENT, merged_into INTEGER) STRICT;

-- A conversation as one import had it.
CREATE TABLE chats (
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    conversation_id INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
    format TEXT NOT NULL,
    platform TEXT NOT NULL,
    external_id TEXT,
    title TEXT NOT NULL,
    file_stem TEXT NOT NULL,  -- where PersonaMCP would take that for the title
    is_group INTEGER,
    known_by_title INTEGER NOT NULL,
    with_assistant INTEGER NOT NULL,
    context TEXT NOT NULL,
    captured_at INTEGER NOT NULL  -- its last message: the export is at least that recent
) STRICT;
CREATE INDEX chats_by_conversation ON chats (conversation_id, import_id);

-- Derived: accounts are grouped into people by links, names and decisions. Person 1 is me.
CREATE TABLE people (id INTEGER PRIMARY KEY AUTOINCREMENT, merged_into INTEGER) STRICT;
INSERT INTO people (id) VALUES (1);

-- Keyed by the platform's id or, for a sender who has none, by conversation and name.
CREATE TABLE accounts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    platform TEXT NOT NULL,
    external_id TEXT,
    conversation_id INTEGER REFERENCES conversations ON DELETE SET NULL,
    name TEXT NOT NULL,
    from_address_book INTEGER NOT NULL,
    person_id INTEGER REFERENCES people,  -- derived
    UNIQUE (platform, external_id)
) STRICT;
CREATE INDEX accounts_by_conversation ON accounts (conversation_id);
CREATE INDEX accounts_by_person ON accounts (person_id);

-- An account under one name in one conversation. Nobody's notices have no account.
CREATE TABLE senders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation_id INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
    account_id INTEGER REFERENCES accounts,
    name TEXT NOT NULL,
    -- Derived tallies, so that no list of people or conversations has to scan messages.
    messages INTEGER NOT NULL DEFAULT 0,
    texts INTEGER NOT NULL DEFAULT 0,
    first_at INTEGER,
    last_at INTEGER,
    first_written INTEGER,
    last_written INTEGER,
    UNIQUE (conversation_id, id)
) STRICT;
CREATE INDEX senders_by_account ON senders (account_id);

-- A sender as one import had them.
CREATE TABLE appearances (
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    sender_id INTEGER NOT NULL REFERENCES senders ON DELETE CASCADE,
    me TEXT,  -- told, other, marked or default
    captured_at INTEGER NOT NULL,
    last_at INTEGER NOT NULL,
    other_names TEXT NOT NULL,  -- JSON array
    other_ids TEXT NOT NULL,    -- JSON array
    PRIMARY KEY (sender_id, import_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX appearances_by_import ON appearances (import_id);

-- Two accounts that an import showed to be one sender: the same messages under another name.
CREATE TABLE links (
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    account_id INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    other_id INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    PRIMARY KEY (account_id, other_id, import_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX links_by_other ON links (other_id);

CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation_id INTEGER NOT NULL,
    sender_id INTEGER NOT NULL,
    -- The order: the instant (for a message with no time, a neighbour's), then the rank in it.
    at INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    -- The reading that is shown.
    written INTEGER,
    time_basis TEXT NOT NULL,
    precision TEXT,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    external_id TEXT,
    reply_ref TEXT,  -- the external id of the message that this one answers
    edited INTEGER NOT NULL,
    parts TEXT,      -- JSON: subject, signature, quote, mentions, attachments
    from_screen INTEGER NOT NULL,
    partial INTEGER NOT NULL,
    reply_to INTEGER,  -- derived from reply_ref
    FOREIGN KEY (conversation_id, sender_id) REFERENCES senders (conversation_id, id)
) STRICT;
CREATE INDEX messages_in_order ON messages (conversation_id, at, seq);
CREATE INDEX messages_awaiting_target ON messages (conversation_id)
    WHERE reply_ref IS NOT NULL AND reply_to IS NULL;
CREATE INDEX messages_by_target ON messages (reply_to) WHERE reply_to IS NOT NULL;
CREATE INDEX messages_with_documents ON messages (conversation_id)
    WHERE kind = 'notice' AND instr(parts, '"document":');
CREATE INDEX messages_loosely_timed ON messages (conversation_id)
    WHERE time_basis IN ('approximate', 'unknown') OR from_screen;

-- The imports that held a message, as ranges of ids: an import's new messages are one range.
CREATE TABLE holdings (
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    first_id INTEGER NOT NULL,
    last_id INTEGER NOT NULL
) STRICT;
CREATE INDEX holdings_by_import ON holdings (import_id);
CREATE INDEX holdings_by_end ON holdings (last_id);

-- Where imports read a message differently, each one's reading. Most messages have no row here.
CREATE TABLE readings (
    message_id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    written INTEGER,
    time_basis TEXT NOT NULL,
    precision TEXT,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    external_id TEXT,
    reply_ref TEXT,
    edited INTEGER NOT NULL,
    parts TEXT,
    from_screen INTEGER NOT NULL,
    partial INTEGER NOT NULL
) STRICT;
CREATE INDEX readings_by_message ON readings (message_id);
CREATE INDEX readings_by_import ON readings (import_id);

-- Derived. It holds no text, and `scope` holds one token: the message's row in `senders`.
CREATE VIRTUAL TABLE search_index USING fts5(
    words, scope, content = '', tokenize = 'porter ascii'
);
-- With the defaults (1 MB, 4 segments), a large import merges the same words many times over.
INSERT INTO search_index (search_index, rank) VALUES ('automerge', 12);
INSERT INTO search_index (search_index, rank) VALUES ('hashsize', 16777216);

-- What the user ruled, in order. It outlives imports, so it names accounts, never people.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    after_import INTEGER NOT NULL,  -- orders it among what --me said
    kind TEXT NOT NULL,
    value ANY,
    conversation_id INTEGER REFERENCES conversations ON DELETE SET NULL,
    -- A digest of the conversation's name, by which it is found again after an undo and a redo.
    conversation_key TEXT
) STRICT;
CREATE TABLE decision_accounts (
    decision_id INTEGER NOT NULL REFERENCES decisions ON DELETE CASCADE,
    account_id INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    PRIMARY KEY (decision_id, account_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX decision_accounts_by_account ON decision_accounts (account_id);

-- Salted digests by which an import recognises what was erased. They hold no readable text.
CREATE TABLE tombstones (
    decision_id INTEGER NOT NULL REFERENCES decisions ON DELETE CASCADE,
    mark INTEGER NOT NULL,
    PRIMARY KEY (decision_id, mark)
) STRICT, WITHOUT ROWID;

-- Files that Kith wrote outside the home, which an erasure has to report.
CREATE TABLE files (path TEXT PRIMARY KEY, kind TEXT NOT NULL, at INTEGER NOT NULL) STRICT;

-- Whatever is derived keeps the id of the last change that it saw, and catches up from there.
CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,  -- added, removed, replaced or people
    conversation_id INTEGER,
    first_at INTEGER,
    last_at INTEGER
) STRICT;
CREATE INDEX changes_by_conversation ON changes (conversation_id);

-- Derived: what a feature worked out from one period of one conversation.
CREATE TABLE segments (
    kind TEXT NOT NULL,
    conversation_id INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
    period INTEGER NOT NULL,
    watermark INTEGER NOT NULL,
    basis TEXT NOT NULL,  -- what else it depends on: its reader's version, and who is me
    content BLOB NOT NULL,
    PRIMARY KEY (conversation_id, kind, period)
) STRICT;
