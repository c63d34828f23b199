"""What is known of contacts: facts, the context for a reply, verdicts, hand-over."""
