"""The statistics that several kinds of check share: numbers in, a ruling out."""
