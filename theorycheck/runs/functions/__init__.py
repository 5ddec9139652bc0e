"""An ordinary Python function as a trainer, and the mistakes that one may have."""
