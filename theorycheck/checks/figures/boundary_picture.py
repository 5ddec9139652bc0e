"""Boundaries on logarithmic axes, with the printed slope beside the fitted one."""

import math
import statistics
from collections.abc import Mapping, Sequence
from typing import Any

from theorycheck.account.picture import Chart, Marks, Picture, assignments, in_rows
from theorycheck.checks.figures.panels import INTERVAL, averaged

Evidence = Mapping[str, Any]


def _exp(logs: Sequence[float]) -> list[float]:
    return list(map(math.exp, logs))


def _chart(name: str, boundary: Evidence, case: Evidence) -> Chart:
    rungs, found = boundary["rungs"], [list(map(float, seeds)) for seeds in case["found"]]
    logs = averaged("", rungs, [list(map(math.log, seeds)) for seeds in found])
    series = [
        Marks(
            "measured",
            rungs,
            _exp(logs.ys),
            low=_exp(logs.low),
            high=_exp(logs.high),
            seeds=found,
            form="points",
        )
    ]
    if "exponent" in case:
        centre, height = statistics.geometric_mean(rungs), math.exp(statistics.fmean(logs.ys))
        for label, slope in (("fitted slope", case["exponent"]), ("printed slope", case["printed_exponent"])):
            series.append(Marks(label, rungs, [height * (x / centre) ** slope for x in rungs], form="guide"))
        fitted = f"{case['exponent']:.2f} ± {float(case['reach']):.2f}"
        result = f"fitted slope {fitted}, printed {case['printed_exponent']:.2f}"
    else:
        searches = [each for seeds in found for each in seeds]
        result = f"no fit: {sum(map(math.isnan, searches))} of {len(searches)} searches had no answer"
    return Chart(
        f"{', '.join(filter(None, [name, assignments(case['at'])]))}\n{result}",
        boundary["along"],
        f"{boundary['of']} at the boundary",
        series,
        ticks={rung: f"{rung:g}" for rung in rungs},
        x_scale="log",
        y_scale="log",
    )


def boundary_picture(title: str, evidences: Sequence[Evidence]) -> Picture:
    """All the boundaries of one claim, so that they can be compared."""
    charts = [
        _chart(each["setting"] if len(evidences) > 1 else "", each["boundary"], case)
        for each in evidences
        for case in each["boundary"]["cases"]
    ]
    titles = [each.title.strip().replace("\n", ": ") for each in charts]
    seeds = " or ".join(dict.fromkeys(str(len(each["seeds"])) for each in evidences))
    return Picture(
        title,
        f"A boundary against {charts[0].x}: {'; '.join(titles)}.",
        f"Both axes are logarithmic. A marker is the geometric mean over {seeds} seeds, and a dot is one "
        f"seed. A bar is the {INTERVAL}, in the logarithm. ± reaches the slope's one-sided 95% bounds. Both "
        "lines go through the centre of the points, since an order of magnitude gives no constant.",
        in_rows(charts),
    )
