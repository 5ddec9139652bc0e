"""How well a test set of a given size determines an error rate."""

import math

LEVEL = 1e-6


def uncertainty(error: float, points: int) -> float:
    """The distance to the farther of the two-sided Clopper-Pearson bounds at LEVEL."""
    from scipy.special import betaincinv

    if math.isnan(error):
        return math.nan
    wrong = round(error * points)
    # By symmetry, one minus the upper bound on the errors is the lower bound on the successes.
    return max(
        count / points - float(betaincinv(count, points - count + 1, LEVEL / 2))
        for count in (wrong, points - wrong)
        if count
    )
