"""The user's own preferences: observed, scored, and written out."""
