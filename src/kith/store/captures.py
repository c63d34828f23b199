"""Attempts to read chats from a screen."""

from apsw import Connection


def last_outcomes(db: Connection) -> dict[int, str]:
    """By conversation."""
    query = "SELECT conversation_id, outcome, max(id) FROM captures GROUP BY conversation_id"
    return {key: outcome for key, outcome, _ in db.execute(query)}
