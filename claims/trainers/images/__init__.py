"""Deep networks on real images."""
