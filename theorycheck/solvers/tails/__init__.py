"""True tail probabilities, and relations between them decided at a point."""
