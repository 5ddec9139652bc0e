"""Training runs: what a trainer is, and what is asked of one."""
