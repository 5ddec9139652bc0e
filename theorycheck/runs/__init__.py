"""Training runs: what they record, the workers and the store."""
