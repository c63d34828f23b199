"""Kith: memory of people, from chat history."""
