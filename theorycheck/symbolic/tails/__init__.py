"""True tail probabilities, and relations between them decided at a point."""

from theorycheck.symbolic.tails.decide import decide_tail, log_probability
from theorycheck.symbolic.tails.expressions import (
    BinomialLowerTail,
    BinomialTail,
    ChiSquareLowerTail,
    ChiSquareTail,
    GaussianTail,
    Tail,
    union_bound,
)

__all__ = [
    "BinomialLowerTail",
    "BinomialTail",
    "ChiSquareLowerTail",
    "ChiSquareTail",
    "GaussianTail",
    "Tail",
    "decide_tail",
    "log_probability",
    "union_bound",
]
