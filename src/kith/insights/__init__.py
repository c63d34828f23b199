"""What a chat is about, how it feels, and what is asked and promised in it."""
