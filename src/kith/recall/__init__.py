"""Finds messages: `search` by their words, `ranking` by a question."""
