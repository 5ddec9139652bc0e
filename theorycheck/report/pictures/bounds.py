"""A probe, run by run: the quantity against its bound, or else the margin against 0."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from theorycheck.report.pictures.labels import Evidence, each_seed, label, runs_of, seeds_of
from theorycheck.report.pictures.picture import Chart, Form, Series, Sketch, assignments

_LOOKS: dict[str, Form] = {"holds": "dots", "undecided": "rings", "violated": "crosses"}
_FALSE_SIDE = "the relation is false"
_TIGHT = 0.01
"""A margin below this share of the bound cannot be seen beside it."""
_WIDE_RANGE = 100
_FEW_CASES = 3


@dataclass(frozen=True)
class Sides:
    """What `lhs` and `rhs` are called. `sign` times their difference is the margin."""

    lhs: str
    rhs: str
    sign: int

    @classmethod
    def of(cls, evidence: Evidence) -> "Sides | None":
        """None unless the relation is one inequality."""
        found = evidence.get("sides")
        if not found or found["relation"][0] not in "<>":
            return None
        lhs, rhs = label(found["lhs"], "left side"), label(found["rhs"], "right side")
        return cls(lhs, rhs, 1 if found["relation"][0] == ">" else -1)


def margin_label(sides: Sides | None) -> str:
    if sides is None:
        return "margin of the relation"
    larger, smaller = (sides.lhs, sides.rhs)[:: sides.sign]
    smaller = f"({smaller})" if " + " in smaller or " - " in smaller else smaller
    plain = " − ".join(("left side", "right side")[:: sides.sign])
    return "margin: " + label(f"{larger} − {smaller}", plain)


def below_zero() -> list[Series]:
    """The backdrop of a margin."""
    across = (-math.inf, math.inf)
    return [
        Series(_FALSE_SIDE, across, (), low=(-math.inf, -math.inf), high=(0, 0), form="shade"),
        Series("no margin", across, (0, 0), form="rule"),
    ]


@dataclass(frozen=True)
class _Run:
    seed: int
    outcome: str
    lhs: float
    rhs: float
    margin: float


def _recorded(batch: Evidence) -> list[_Run]:
    """Those with a value. Where the evidence has no others, that is the closest run alone."""
    if "each_run" not in batch:
        if not (closest := batch.get("closest")):
            return []
        outcome = "violated" if batch["violations"] else "undecided" if batch["undecided"] else "holds"
        return [_Run(int(closest["seed"]), outcome, *(float(closest[k]) for k in ("lhs", "rhs", "margin")))]
    each, seeds = batch["each_run"], each_seed(batch)
    outcomes = {seed: word for word in ("violated", "undecided") for seed in each[f"{word}_seeds"]}
    columns = [each[k] * (len(seeds) if len(each[k]) == 1 else 1) for k in ("lhs", "rhs", "margin")]
    rows = zip(seeds, *columns, strict=True)
    runs = [_Run(seed, outcomes.get(seed, "holds"), *map(float, numbers)) for seed, *numbers in rows]
    return [run for run in runs if math.isfinite(run.margin)]


def _is_tie(run: _Run) -> bool:
    return run.outcome == "holds" and run.margin < 0


def _runs(batch: Evidence) -> list[_Run]:
    """An axis fitted to rounding errors would put a tie deep on the false side."""
    return [replace(run, margin=0.0) if _is_tie(run) else run for run in _recorded(batch)]


def _scatter(
    title: str, batches: Sequence[Evidence], field: str, y: str, backdrop: Sequence[Series]
) -> Chart:
    """Several batches stand side by side, each with its runs in the order of their seeds."""
    placed: list[tuple[float, _Run]] = []
    for slot, runs in enumerate(map(_runs, batches)):
        for k, run in enumerate(runs):
            placed.append((slot + 0.7 * ((k + 0.5) / len(runs) - 0.5) if len(batches) > 1 else run.seed, run))
    series = list(backdrop)
    for outcome, form in _LOOKS.items():
        if spots := [(x, getattr(run, field)) for x, run in placed if run.outcome == outcome]:
            series.append(Series(outcome, [x for x, _ in spots], [y for _, y in spots], form=form))
    if len(batches) == 1:
        return Chart(title, "seed", y, series)
    deep = all(each.get("depth") for each in batches)
    ticks = {float(k): str(each["depth"] if deep else k + 1) for k, each in enumerate(batches)}
    return Chart(title, "depth inside the assumption" if deep else "setting", y, series, ticks=ticks)


def margins_chart(
    title: str, batches: Sequence[Evidence], sides: Sides | None, among: Sequence[Evidence]
) -> Chart:
    """It has the kind of axis that suits all the batches that it stands `among`."""
    sizes = [abs(run.margin) for batch in among for run in _runs(batch) if run.margin]
    wide = bool(sizes) and max(sizes) > _WIDE_RANGE * min(sizes)
    chart = _scatter(title, batches, "margin", margin_label(sides), below_zero())
    return replace(chart, y_scale="signed log" if wide else "linear")


def _quantity_chart(title: str, batches: Sequence[Evidence], sides: Sides, bound: str) -> Chart:
    quantity, sign = ("lhs", sides.sign) if bound == "rhs" else ("rhs", -sides.sign)
    reach = 0.5 if len(batches) > 1 else math.inf
    levels = [float(each["each_run"][bound][0]) if "each_run" in each else math.nan for each in batches]
    xs = [x for slot in range(len(batches)) for x in (slot - reach, slot + reach, math.nan)]
    ys = [y for level in levels for y in (level, level, math.nan)]
    backdrop = [
        Series(_FALSE_SIDE, xs, (), low=ys, high=[-sign * math.inf] * len(xs), form="shade"),
        Series(f"bound: {getattr(sides, bound)}", xs, ys, form="rule"),
    ]
    return _scatter(title, batches, quantity, getattr(sides, quantity), backdrop)


def _bound(batches: Sequence[Evidence]) -> str | None:
    """The side that is the same in all the runs of each setting."""
    columns = [each["each_run"] for each in batches if "each_run" in each]
    return next((k for k in ("rhs", "lhs") if columns and all(len(each[k]) == 1 for each in columns)), None)


def case_of(batch: Evidence, evidence: Evidence) -> str:
    return assignments({name: batch["parameters"][name] for name in evidence.get("swept", ())})


def account(evidence: Evidence) -> list[str]:
    """What was run, and what of it cannot be seen."""
    batches = evidence["runs"]
    runs = [run for batch in batches for run in _recorded(batch)]
    total, violated = (sum(each[k] for each in batches) for k in ("runs", "violations"))
    each = " in each case" * bool(evidence.get("swept"))
    tally = f"{violated} of {total} {'is a violation' if violated == 1 else 'are violations'}"
    words = [f"{runs_of(batches)}{each}, from {seeds_of(batches[0])}: {tally}."]
    if not any("each_run" in batch for batch in batches):
        words.append("This report keeps only the closest run of each setting, so the others are not drawn.")
    elif len(runs) < total:
        words.append(f"{total - len(runs)} runs gave no value, and are not drawn.")
    if any(run.outcome == "undecided" for run in runs):
        words.append(
            "An undecided run ended too early or was too close to call, and is no evidence of a pass."
        )
    if any(map(_is_tie, runs)):
        words.append("A negative margin within rounding error is a tie: it holds, and is drawn at 0.")
    return words


def bound_sketch(evidence: Evidence) -> Sketch | None:
    """None if no run got as far as a value."""
    batches, sides = evidence["runs"], Sides.of(evidence)
    runs = [run for batch in batches for run in _runs(batch)]
    if not runs:
        return None
    cases: dict[str, list[Evidence]] = {}
    for batch in batches:
        cases.setdefault(case_of(batch, evidence), []).append(batch)
    # A chart for each case would hold one mark.
    if lone := len(cases) > _FEW_CASES and all(len(its) == its[0]["runs"] == 1 for its in cases.values()):
        numbered = "; ".join(f"{k}: {case}" for k, case in enumerate(cases, 1))
        cases = {"": [{**batch, "depth": None} for batch in batches]}
    charts = []
    if sides and (bound := _bound(batches)):
        charts = [_quantity_chart(case, its, sides, bound) for case, its in cases.items()]
    if not charts or any(0 < abs(run.margin) < _TIGHT * abs(run.rhs) for run in runs):
        charts += [margins_chart(case, its, sides, batches) for case, its in cases.items()]
    key = "A mark is one run, at the step and index that decide it."
    if lone:
        key += f" The settings are {numbered}."
    return Sketch(f"Each run's {charts[0].y}, against its bound.", charts, [key, *account(evidence)])
