"""The kinds of check that say what a paper's figures show."""
