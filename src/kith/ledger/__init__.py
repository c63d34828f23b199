"""The one door for messages: identity, de-duplication, undo and erasure."""
