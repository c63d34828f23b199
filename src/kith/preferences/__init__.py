"""The user's standing preferences: observed in their own words, scored, and left to fade."""
