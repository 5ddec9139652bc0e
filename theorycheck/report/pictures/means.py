"""A bound in expectation: each run's value, with the mean of both sides."""

import math
from statistics import fmean

from theorycheck.report.pictures.bounds import Sides, case_of
from theorycheck.report.pictures.labels import Evidence, each_seed, label, seeds_of
from theorycheck.report.pictures.picture import Chart, Series, Sketch
from theorycheck.report.pictures.samples import INTERVAL, averaged
from theorycheck.report.wording import counted


def _chart(batch: Evidence, evidence: Evidence) -> Chart:
    seeds, series = each_seed(batch), []
    ends, across, sides = (seeds[0], seeds[-1]), (-math.inf, math.inf), Sides.of(evidence)
    columns = {side: list(map(float, batch[side])) for side in ("lhs", "rhs")}
    varying = [side for side, values in columns.items() if min(values) < max(values)]
    for side, plain in ("lhs", "left side"), ("rhs", "right side"):
        name, values = label(evidence["sides"][side], plain), columns[side]
        if side in varying:
            series.append(Series(name, seeds, values, form="dots" if side == varying[0] else "rings"))
            series.append(averaged(f"mean of {name}", ends, [values] * 2))
        elif varying and sides:
            beyond = [sides.sign * (math.inf if side == "lhs" else -math.inf)] * 2
            series.append(
                Series("a mean here breaks the bound", across, (), low=values[:2], high=beyond, form="shade")
            )
            series.append(Series(f"bound: {name}", across, values[:2], form="rule"))
        else:
            series.append(Series(name, ends, [fmean(values)] * 2))
    when = f"t = {batch['time']:,.0f}, the time of least room" if "time" in batch else ""
    return Chart("; ".join(filter(None, [case_of(batch, evidence), when])), "seed", "value", series)


def means_sketch(evidence: Evidence) -> Sketch | None:
    """None if some run of every case gave no value."""
    whole = [x for x in evidence["means"] if all(math.isfinite(float(each)) for each in x["lhs"] + x["rhs"])]
    if not whole:
        return None
    first, lost = whole[0], len(evidence["means"]) - len(whole)
    words = [
        "A mark is one run. The claim is about the means, so a run may lie past the bound.",
        f"A band is the {INTERVAL}.",
        f"{counted(len(first['lhs']), 'run')}{' in each case' * bool(evidence.get('swept'))}, "
        f"on {first['setting']}, from {seeds_of(first)}.",
        f"Not drawn: {counted(lost, 'case')} in which a run gave no value." * bool(lost),
    ]
    return Sketch("Both sides of the bound, with their means.", [_chart(x, evidence) for x in whole], words)
