"""From the characters of one statement to its tokens."""
