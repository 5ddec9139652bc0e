"""The result model, and one renderer for each format."""
