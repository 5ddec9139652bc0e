"""Networks with shared filters on any two-patch data, trained in the span of the patches."""
