"""Results on disk, and the fingerprints that name them. Nothing here imports a large library."""
