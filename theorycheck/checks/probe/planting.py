"""How much room a bound leaves on runs, so that an error can be planted just past it."""

import math

import sympy

from theorycheck.checks.check import Asking, together
from theorycheck.checks.planting.in_bounds import Clearance
from theorycheck.checks.planting.sites import Site
from theorycheck.checks.sampling.samples import Sample, calibration_round, measure
from theorycheck.terms.formula import Amount
from theorycheck.terms.operators import Where


def clearance(
    bound: Site, sample: Sample, horizon: Amount | None, lasting: Amount | None
) -> Asking[Clearance | None]:
    """The ratio is followed by itself, since the bound's own deciding point may be a tie of 0 with 0."""
    yield from calibration_round()
    small, large = bound.part.lts, bound.part.gts
    gauges = [bound.part]
    if large.is_Number:  # Sympy would decide the condition on its sign as soon as it is rebuilt.
        gauges += [sympy.Le(small / large, 1, evaluate=False)] if large > 0 else []
    else:
        ratio = Where(sympy.Gt(large, 0, evaluate=False), small / large, sympy.S.Zero)
        gauges.append(sympy.Le(ratio, 1, evaluate=False))
    as_stated, *ratios = yield from together(
        [measure(bound.alone(each), sample.setting, sample.seeds, horizon, lasting) for each in gauges]
    )
    by_ratio = ratios[0] if ratios else []
    margins = [each.margin for each in as_stated if math.isfinite(each.margin)]
    if not margins:
        return None
    least = min((each.lhs for each in by_ratio if math.isfinite(each.lhs)), default=0)
    return Clearance(sample.setting.point, -math.log(least) if least > 0 else math.inf, max(margins))
