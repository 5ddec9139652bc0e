"""The verdict rules for runs: numbers in, a ruling out."""
