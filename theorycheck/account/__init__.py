"""What a kind of check tells a reader: sentences, tables and pictures. Every format can set these three."""
