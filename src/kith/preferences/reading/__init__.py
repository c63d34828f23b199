"""Reads stated preferences out of one message, by rules."""
