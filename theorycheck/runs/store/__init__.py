"""Results on disk, and the fingerprints that name them."""
