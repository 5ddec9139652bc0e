"""Errors that a selftest plants in a check, as far as several kinds of check share them."""
