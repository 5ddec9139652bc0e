"""The largest input that is read. Each limit is far above real use."""

LENGTH = 4_000
"""Characters in one statement."""
TOTAL_LENGTH = 10_000
"""Characters in the goal and the hypotheses together."""
HYPOTHESES = 100
RELATIONS = 100
"""Relations in one statement, once chains and lists are spelled out."""
READINGS = 16
"""Ways to read the goal and the hypotheses together."""
NESTING = 30
"""Brackets, functions, powers and signs inside one another."""
LITERAL_DIGITS = 1_000
"""Digits of a number as typed, and the size of the exponent in 1e-9."""
DIGITS = 100_000
"""Digits of a constant, were it computed exactly."""
DEGREE = 10_000
"""Degree of a power in the variables."""
EXP_ARGUMENT = 1e100
