-- In `samples` and `requests`, `contact` and `account_id` say whom the words were for. The account
-- is NULL for someone whom Kith did not know. It is no foreign key, so that words whose person was
-- undone never pass to a namesake.

-- kb_data.json without its samples: intents, templates, times, and the fields that Kith does not know.
CREATE TABLE knowledge (id INTEGER PRIMARY KEY CHECK (id = 1), document TEXT NOT NULL) STRICT;

CREATE TABLE samples (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document TEXT NOT NULL,  -- JSON, as in kb_data.json
    origin TEXT NOT NULL,    -- added, learned, sent or history
    shared INTEGER NOT NULL,
    at INTEGER NOT NULL,     -- when its words were first said, which retention goes by
    contact TEXT,
    account_id INTEGER
) STRICT;

-- The messages that a sample was learned from. It goes when any of them goes or is reworded.
CREATE TABLE sample_sources (
    sample_id INTEGER NOT NULL REFERENCES samples ON DELETE CASCADE,
    message_id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    PRIMARY KEY (sample_id, message_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX sample_sources_by_message ON sample_sources (message_id);
CREATE TRIGGER sample_goes_with_source AFTER DELETE ON sample_sources BEGIN
    DELETE FROM samples WHERE id = old.sample_id;
END;
CREATE TRIGGER sample_goes_with_wording AFTER UPDATE OF text ON messages
WHEN old.text != new.text BEGIN
    DELETE FROM sample_sources WHERE message_id = old.id;
END;

-- A request for a reply. What became of it is worked out from its trail.
CREATE TABLE requests (
    id TEXT PRIMARY KEY,
    at INTEGER NOT NULL,
    said_at INTEGER NOT NULL,   -- when its input was said, if that is known to be earlier
    contact TEXT NOT NULL,
    account_id INTEGER,
    input TEXT NOT NULL,
    purpose TEXT NOT NULL,      -- answer or reengage
    message_ids TEXT NOT NULL,  -- JSON array: the stored messages that its input repeats
    imported TEXT               -- JSON: its entry in reply_history.json, without the candidates
) STRICT;

CREATE TABLE candidates (
    request_id TEXT NOT NULL REFERENCES requests ON DELETE CASCADE,
    number INTEGER NOT NULL,
    document TEXT NOT NULL,     -- JSON, as in reply_history.json
    -- What it was drawn from, for an erasure to follow. An undo leaves the record as it is.
    sample_id INTEGER,
    message_ids TEXT NOT NULL,  -- JSON array
    said_at INTEGER,            -- the time of the oldest words that it may repeat
    PRIMARY KEY (request_id, number)
) STRICT;

CREATE TABLE trail (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    request_id TEXT NOT NULL REFERENCES requests ON DELETE CASCADE,
    at INTEGER NOT NULL,
    action TEXT NOT NULL,
    author TEXT NOT NULL,  -- user, agent or import
    text TEXT,             -- for approve and modify: the reply
    detail TEXT,           -- the channel, its receipt, or why it failed
    until INTEGER          -- for sending: when the attempt is over at the latest
) STRICT;
CREATE INDEX trail_by_request ON trail (request_id);

-- The record only grows. An erasure alone, which sets the key below, takes anything out of it.
CREATE TRIGGER trail_is_not_changed BEFORE UPDATE ON trail BEGIN
    SELECT RAISE(ABORT, 'the audit trail is append-only');
END;
CREATE TRIGGER trail_is_not_replaced BEFORE INSERT ON trail
WHEN EXISTS (SELECT 1 FROM trail WHERE id = new.id) BEGIN
    SELECT RAISE(ABORT, 'the audit trail is append-only');
END;
CREATE TRIGGER trail_goes_only_with_its_request BEFORE DELETE ON trail
WHEN EXISTS (SELECT 1 FROM requests WHERE id = old.request_id) BEGIN
    SELECT RAISE(ABORT, 'the audit trail is append-only');
END;
CREATE TRIGGER request_is_not_changed BEFORE UPDATE ON requests BEGIN
    SELECT RAISE(ABORT, 'the audit trail is append-only');
END;
CREATE TRIGGER request_is_not_replaced BEFORE INSERT ON requests
WHEN EXISTS (SELECT 1 FROM requests WHERE id = new.id) BEGIN
    SELECT RAISE(ABORT, 'the audit trail is append-only');
END;
CREATE TRIGGER request_goes_only_by_erasure BEFORE DELETE ON requests
WHEN NOT EXISTS (SELECT 1 FROM meta WHERE key = 'erasing replies' AND value) BEGIN
    SELECT RAISE(ABORT, 'the audit trail is append-only');
END;
CREATE TRIGGER candidate_is_not_changed BEFORE UPDATE ON candidates BEGIN
    SELECT RAISE(ABORT, 'the audit trail is append-only');
END;
CREATE TRIGGER candidate_is_not_replaced BEFORE INSERT ON candidates
WHEN EXISTS (SELECT 1 FROM candidates WHERE request_id = new.request_id AND number = new.number)
BEGIN
    SELECT RAISE(ABORT, 'the audit trail is append-only');
END;
CREATE TRIGGER candidate_goes_only_by_erasure BEFORE DELETE ON candidates
WHEN NOT EXISTS (SELECT 1 FROM meta WHERE key = 'erasing replies' AND value) BEGIN
    SELECT RAISE(ABORT, 'the audit trail is append-only');
END;
