"""Claims, and the suite of them that stands for one paper."""
