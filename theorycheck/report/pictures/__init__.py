"""Choosing which pictures a report shows, and painting them."""
