"""The signs that a number may have, and those of its sums, products and powers."""

from functools import cache

from theorycheck.terms.normal.sums import Exponent

Signs = frozenset[int]
POSITIVE, NEGATIVE = frozenset({1}), frozenset({-1})
NONNEGATIVE, NONPOSITIVE = frozenset({0, 1}), frozenset({-1, 0})
NULL = frozenset({0})
NONZERO = frozenset({-1, 1})
ANY_SIGN = frozenset({-1, 0, 1})
SIGNS = {"<": NEGATIVE, "<=": NONPOSITIVE, "==": NULL, "!=": NONZERO, ">=": NONNEGATIVE, ">": POSITIVE}
"""The signs that each comparison allows its left side less its right."""


@cache
def times(left: Signs, right: Signs) -> Signs:
    return frozenset(a * b for a in left for b in right)


@cache
def plus(left: Signs, right: Signs) -> Signs:
    return frozenset(s for a in left for b in right for s in (ANY_SIGN if a * b < 0 else {a or b}))


def powered(signs: Signs, exponent: Exponent) -> Signs:
    signs = signs & NONZERO if exponent < 0 else signs
    if not isinstance(exponent, int):
        return signs & NONNEGATIVE
    return signs if exponent % 2 else frozenset(abs(sign) for sign in signs)
