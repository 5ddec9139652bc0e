"""An order of magnitude: each ladder on logarithmic axes, with the printed slope beside the fitted one."""

import math
import statistics
from collections.abc import Sequence

from theorycheck.report.pictures.labels import Evidence, label, listed
from theorycheck.report.pictures.picture import Chart, Series, Sketch
from theorycheck.report.wording import counted

# A ladder alone has no verdict, so it is not given a verdict's words.
_OUTCOMES = {"pass": "agrees", "fail": "disagrees", "inconclusive": "unresolved"}
_ONE_SIDED = {
    "O": "O is an upper bound, so the runs may fall below the printed line by any amount.",
    "Omega": "Omega is a lower bound, so the runs may rise above the printed line by any amount.",
}


def _mean(seeds: Sequence[float], *, plain: bool) -> float:
    if not all(map(math.isfinite, seeds)):
        return math.nan
    return statistics.geometric_mean(seeds) if min(seeds) > 0 and not plain else statistics.fmean(seeds)


def _slopes(ladder: Evidence, xs: Sequence[float], means: Sequence[float]) -> tuple[str, list[Series]]:
    """In words, and as lines. The printed one meets the runs at the first rung, since it has no constant."""
    if "rule" not in ladder:
        return "no slope can be fitted", []
    words, fitted, start = "the formula moves only as a logarithm", [], means[0]
    if ladder["rule"] == "exponent":
        slope, offset = statistics.linear_regression(list(map(math.log, xs)), list(map(math.log, means)))
        line = [math.exp(offset + slope * math.log(x)) for x in xs]
        fitted = [Series("fitted slope", xs, line, form="guide")]
        found, reach, stated = (
            float(ladder[k]) for k in ("measured_exponent", "exponent_reach", "printed_exponent")
        )
        words = f"slope {found:z.2f} ± {reach:.2f}, printed {stated:zg}".replace("-", "−")
    printed = [float(rung["printed"]) for rung in ladder["rungs"]]
    return words, [
        *fitted,
        Series("printed slope", xs, [start * y / printed[0] for y in printed], form="guide"),
    ]


def _chart(ladder: Evidence, y: str, *, name_depth: bool, bound: str, plain: bool) -> Chart:
    xs = [float(rung["value"]) for rung in ladder["rungs"]]
    seeds = [list(map(float, rung["measured"])) for rung in ladder["rungs"]]
    means = [_mean(each, plain=plain) for each in seeds]
    slopes, lines = _slopes(ladder, xs, means)
    along = f"along {ladder['parameter']}" + f", depth {ladder['depth']}" * name_depth
    outcome = _OUTCOMES[ladder["verdict"]]
    if bound and lines and ladder["verdict"] == "pass":
        # Slopes of 1 and 3 do not agree, though the one may keep to the bound of the other.
        ratio = means[-1] / lines[-1].ys[-1]
        outcome = (
            "within the bound" if (ratio <= 1 if bound == "O" else ratio >= 1) else "within a constant factor"
        )
    return Chart(
        f"{along}: {outcome}\n{slopes}",
        f"{ladder['parameter']} ({'rising' if xs[-1] > xs[0] else 'falling'} to the limit)",
        y,
        [Series("mean, and each seed", xs, means, seeds=seeds, form="points"), *lines],
        x_scale="log",
        y_scale="linear" if any(value <= 0 for rung in seeds for value in rung) else "log",
        shares_y=False,
    )


def ladder_sketch(evidence: Evidence) -> Sketch:
    ladders, y = evidence["ladders"], label(evidence.get("quantity", ""), "measured quantity")
    deeper = len({each["depth"] for each in ladders}) > 1
    kind = str(evidence.get("order", "")).partition("(")[0]
    side = _ONE_SIDED.get(kind.removesuffix("~"), "")
    plain, bound = bool(evidence.get("in_expectation")), kind.removesuffix("~") * bool(side)
    charts = [_chart(each, y, name_depth=deeper, bound=bound, plain=plain) for each in ladders]
    values = [float(value) for each in ladders for rung in each["rungs"] for value in rung["measured"]]
    lost, first = sum(not math.isfinite(value) for value in values), ladders[0]["rungs"][0]
    # A trainer with no randomness is run once, and its value stands for every seed.
    alike = all(len(set(rung["measured"])) == 1 for each in ladders for rung in each["rungs"])
    count = "One value" if alike else counted(len(first["measured"]), "seed")
    words = [
        f"{count} a rung, on {first['setting']}.",
        "Axes are logarithmic"
        + " and means geometric" * (not plain)
        + (", where values are positive." if min(values) <= 0 else "."),
        "The printed formula has no constant, so its line is moved to meet the runs at the first rung.",
        side,
        "The verdict is not read from the slope, but from whether measured / printed stays bounded; "
        "± reaches the one-sided 95% bounds.",
        "A disagreement counts only if it shows at every depth." * deeper,
        f"{lost} of {len(values)} runs gave no value, and are not drawn." * bool(lost),
    ]
    along = listed(list(dict.fromkeys(each["parameter"] for each in ladders)))
    return Sketch(f"{y} against {along}, with the fitted and the printed slope.", charts, words)
