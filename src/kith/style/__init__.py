"""How the user writes."""
