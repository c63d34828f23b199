-- A reading job that a model or an agent answered, so that it is not asked again.
CREATE TABLE answers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    task TEXT NOT NULL,   -- such as "summary", or "facts" with its schema's name
    basis TEXT NOT NULL,  -- the versions of the prompt and of the schema
    origin TEXT NOT NULL,
    at INTEGER NOT NULL,
    content TEXT          -- for a task that gives text and no claims
) STRICT;

-- The messages that a job showed. An answer goes when any of them goes or is reworded.
CREATE TABLE answer_sources (
    answer_id INTEGER NOT NULL REFERENCES answers ON DELETE CASCADE,
    message_id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    -- For a message that the job was to read, the one before it then (0 for none). Else NULL.
    read_after INTEGER,
    PRIMARY KEY (answer_id, message_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX answer_sources_by_message ON answer_sources (message_id);
CREATE TRIGGER answer_goes_with_source AFTER DELETE ON answer_sources BEGIN
    DELETE FROM answers WHERE id = old.answer_id;
END;
CREATE TRIGGER answer_goes_with_wording AFTER UPDATE OF text, kind, sender_id ON messages
WHEN (old.text, old.kind, old.sender_id) != (new.text, new.kind, new.sender_id) BEGIN
    DELETE FROM answer_sources WHERE message_id = old.id;
END;

-- What the gate let through of an answer. The rules' claims are derived, and kept in segments.
CREATE TABLE claims (
    answer_id INTEGER NOT NULL REFERENCES answers ON DELETE CASCADE,
    field TEXT NOT NULL,
    value TEXT NOT NULL,  -- JSON
    stance TEXT NOT NULL,
    basis TEXT NOT NULL,
    message_id INTEGER NOT NULL,  -- this and question_id are among the answer's sources
    quote TEXT NOT NULL,
    question_id INTEGER
) STRICT;
CREATE INDEX claims_by_answer ON claims (answer_id);

-- What each job cost and came to. It holds no words of any message.
CREATE TABLE job_log (
    at INTEGER NOT NULL,
    reader TEXT NOT NULL,  -- the model's name, or "agent"
    task TEXT NOT NULL,
    conversation_id INTEGER REFERENCES conversations ON DELETE SET NULL,
    failure TEXT,
    calls INTEGER NOT NULL,
    input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    accepted INTEGER NOT NULL,
    refused TEXT NOT NULL  -- JSON: counts by reason
) STRICT;
CREATE INDEX job_log_by_conversation ON job_log (conversation_id);
