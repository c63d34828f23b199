-- Each attempt to read a chat from a screen. It goes with its conversation.
CREATE TABLE captures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    conversation_id INTEGER REFERENCES conversations ON DELETE CASCADE,
    outcome TEXT NOT NULL
) STRICT;
