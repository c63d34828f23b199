-- What a message means to the embedding model that `meta` names. Each row comes from one message
-- alone, so it goes with that message and tells nothing of any other.
CREATE TABLE vectors (
    message_id INTEGER PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    sender_id INTEGER NOT NULL,
    -- A byte a dimension: the whole text, then its passages. Empty for a message with no words.
    content BLOB NOT NULL
) STRICT;

-- Derived, so that coverage is known without a scan.
CREATE TABLE vector_tallies (
    sender_id INTEGER PRIMARY KEY REFERENCES senders ON DELETE CASCADE,
    indexed INTEGER NOT NULL,
    wordless INTEGER NOT NULL
) STRICT;

-- Derived: the vectors of 4,096 consecutive ids at a bit a dimension, packed to be scanned at
-- once. Any change to one of them empties the shelf, which is then stocked anew.
CREATE TABLE vector_shelves (
    number INTEGER PRIMARY KEY,
    senders BLOB,
    ids BLOB,
    instants BLOB,
    signs BLOB
) STRICT;

CREATE TRIGGER vector_comes AFTER INSERT ON vectors BEGIN
    INSERT INTO vector_tallies VALUES (new.sender_id, new.content != x'', new.content = x'')
    ON CONFLICT DO UPDATE SET indexed = indexed + excluded.indexed,
        wordless = wordless + excluded.wordless;
    INSERT INTO vector_shelves (number) VALUES (new.message_id >> 12)
    ON CONFLICT DO UPDATE SET senders = NULL, ids = NULL, instants = NULL, signs = NULL;
END;
CREATE TRIGGER vector_goes AFTER DELETE ON vectors BEGIN
    UPDATE vector_tallies SET indexed = indexed - (old.content != x''),
        wordless = wordless - (old.content = x'') WHERE sender_id = old.sender_id;
    UPDATE vector_shelves SET senders = NULL, ids = NULL, instants = NULL, signs = NULL
    WHERE number = old.message_id >> 12;
END;
CREATE TRIGGER vector_goes_with_wording AFTER UPDATE OF text, kind, sender_id ON messages
WHEN (old.text, old.kind, old.sender_id) != (new.text, new.kind, new.sender_id) BEGIN
    DELETE FROM vectors WHERE message_id = old.id;
END;
CREATE TRIGGER shelf_goes_with_time AFTER UPDATE OF at ON messages WHEN old.at != new.at BEGIN
    UPDATE vector_shelves SET senders = NULL, ids = NULL, instants = NULL, signs = NULL
    WHERE number = old.id >> 12;
END;
