"""Public data sets: where they are, reading them, and fetching them."""
