"""Which runs a check gets, and what they may cost."""
