"""From tokens to a parse tree, and from that to terms."""
