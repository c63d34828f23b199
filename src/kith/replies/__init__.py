"""Drafts of replies, what they are drawn from, and the decision that lets one out."""
