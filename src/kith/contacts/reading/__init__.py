"""The rule-based reader, in parts that every schema shares."""
