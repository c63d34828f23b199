"""Pixels and UI trees to messages. It knows nothing of the store."""
