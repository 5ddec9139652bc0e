"""From a suite to a report."""
