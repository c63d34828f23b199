"""Tokens, names, dates and word lists: pure functions."""
