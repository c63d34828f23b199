-- Each attempt to read a chat from a screen.
CREATE TABLE captures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    source TEXT NOT NULL,
    -- NULL where nothing was filed: another chat's title, or a title that awaits confirmation.
    conversation_id INTEGER REFERENCES conversations ON DELETE CASCADE,
    import_id INTEGER REFERENCES imports ON DELETE SET NULL,
    outcome TEXT NOT NULL,
    cause TEXT NOT NULL,
    name TEXT NOT NULL,      -- of the chat that was meant
    title TEXT NOT NULL,     -- as it was read
    title_png BLOB,          -- only where the title was not accepted
    counts TEXT NOT NULL,    -- JSON
    discards TEXT NOT NULL   -- JSON
) STRICT;
CREATE INDEX captures_by_conversation ON captures (conversation_id);

-- What waits for the user: a message whose speaker is in doubt, or a chat whose title is.
CREATE TABLE held (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    capture_id INTEGER NOT NULL REFERENCES captures ON DELETE CASCADE,
    kind TEXT NOT NULL,
    reason TEXT NOT NULL,
    content BLOB NOT NULL,   -- its readings; emptied once it is settled
    png BLOB,
    -- A message's neighbours, and once it is settled, the message that it became.
    after_id INTEGER REFERENCES messages ON DELETE SET NULL,
    before_id INTEGER REFERENCES messages ON DELETE SET NULL,
    message_id INTEGER REFERENCES messages ON DELETE CASCADE
) STRICT;
CREATE INDEX held_by_capture ON held (capture_id);
CREATE INDEX held_after ON held (after_id) WHERE after_id IS NOT NULL;
CREATE INDEX held_before ON held (before_id) WHERE before_id IS NOT NULL;
CREATE INDEX held_as ON held (message_id) WHERE message_id IS NOT NULL;
