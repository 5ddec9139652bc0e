"""A probe's picture: each run against its bound, and if it can be, the run that came closest over time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from theorycheck.account.picture import ACROSS, Chart, Form, Marks, Picture, in_rows
from theorycheck.account.words import label
from theorycheck.checks.places import runs_by_depth
from theorycheck.checks.probe.batch import UNREACHED, Batch, Closest, Sides

_LOOKS: dict[str, Form] = {"holds": "dots", "undecided": "rings", "violated": "crosses"}
_FALSE_SIDE = "the relation is false"
_TIGHT = 0.01
"""A margin below this share of the bound cannot be seen beside it."""
_WIDE_RANGE = 100
_FEW_CASES = 3

_BELOW_ZERO = (
    Marks(_FALSE_SIDE, ACROSS, (), low=(-math.inf, -math.inf), high=(0, 0), form="shade"),
    Marks("no margin", ACROSS, (0, 0), form="rule"),
)
"""The backdrop of a margin."""

_FEW_STEPS = 16
_ALIKE = 1e-3
"""Sides that move by less than this share of their size would need ticks of too many digits."""


def _margin_label(sides: Sides | None) -> str:
    if sides is None:
        return "margin of the relation"
    larger, smaller = sides.labels[:: sides.sign]
    smaller = f"({smaller})" if " + " in smaller or " - " in smaller else smaller
    plain = " − ".join(("left side", "right side")[:: sides.sign])
    return "margin: " + label(f"{larger} − {smaller}", plain)


@dataclass(frozen=True)
class _Dot:
    seed: int
    outcome: str
    lhs: float
    rhs: float
    margin: float

    @property
    def is_tie(self) -> bool:
        return self.outcome == "holds" and self.margin < 0

    @property
    def drawn_margin(self) -> float:
        """An axis fitted to rounding errors would put a tie deep on the false side."""
        return 0.0 if self.is_tie else self.margin


def _dots(batch: Batch) -> list[_Dot]:
    """The runs with a value. Where the evidence has no others, that is the closest run alone."""
    if (each := batch.each_run) is None:
        outcome = "violated" if batch.violations else "undecided" if batch.undecided else "holds"
        return [_Dot(run.seed, outcome, run.lhs, run.rhs, run.margin)] if (run := batch.closest) else []
    seeds = batch.each_seed
    outcomes = dict.fromkeys(each.violated_seeds, "violated")
    outcomes |= dict.fromkeys(each.undecided_seeds, "undecided")
    columns = [[*x] * (len(seeds) if len(x) == 1 else 1) for x in (each.lhs, each.rhs, each.margin)]
    rows = zip(seeds, *columns, strict=True)
    dots = (_Dot(seed, outcomes.get(seed, "holds"), *numbers) for seed, *numbers in rows)
    return [dot for dot in dots if math.isfinite(dot.margin)]


def _chart(title: str, batches: Sequence[Batch], field: str, y: str, backdrop: Sequence[Marks]) -> Chart:
    """Several batches stand side by side, each with its runs in the order of their seeds."""
    placed: list[tuple[float, _Dot]] = []
    for slot, dots in enumerate(map(_dots, batches)):
        for k, dot in enumerate(dots):
            placed.append((slot + 0.7 * ((k + 0.5) / len(dots) - 0.5) if len(batches) > 1 else dot.seed, dot))
    series = list(backdrop)
    for outcome, form in _LOOKS.items():
        if spots := [(x, getattr(dot, field)) for x, dot in placed if dot.outcome == outcome]:
            series.append(Marks(outcome, [x for x, _ in spots], [y for _, y in spots], form=form))
    if len(batches) == 1:
        return Chart(title, "seed", y, series)
    deep = all(each.depth for each in batches)
    ticks = {float(k): str(each.depth if deep else k + 1) for k, each in enumerate(batches)}
    return Chart(title, "depth inside the assumption" if deep else "setting", y, series, ticks=ticks)


def _against_its_bound(title: str, batches: Sequence[Batch], sides: Sides, bound: str) -> Chart:
    quantity, sign = ("lhs", sides.sign) if bound == "rhs" else ("rhs", -sides.sign)
    names = dict(zip(("lhs", "rhs"), sides.labels, strict=True))
    reach = 0.5 if len(batches) > 1 else math.inf
    levels = [getattr(each.each_run, bound)[0] if each.each_run else math.nan for each in batches]
    xs = [x for slot in range(len(batches)) for x in (slot - reach, slot + reach, math.nan)]
    ys = [y for level in levels for y in (level, level, math.nan)]
    backdrop = [
        Marks(_FALSE_SIDE, xs, (), low=ys, high=[-sign * math.inf] * len(xs), form="shade"),
        Marks(f"bound: {names[bound]}", xs, ys, form="rule"),
    ]
    return _chart(title, batches, quantity, names[quantity], backdrop)


@dataclass(frozen=True)
class Scatter:
    batches: Sequence[Batch]
    sides: Sides | None
    """None unless the relation is one inequality."""
    swept: Sequence[str]

    def margins(self, title: str, batches: Sequence[Batch]) -> Chart:
        """Of some of the batches, on the kind of axis that suits them all."""
        sizes = [abs(dot.drawn_margin) for batch in self.batches for dot in _dots(batch) if dot.drawn_margin]
        wide = bool(sizes) and max(sizes) > _WIDE_RANGE * min(sizes)
        chart = _chart(title, batches, "drawn_margin", _margin_label(self.sides), _BELOW_ZERO)
        return replace(chart, y_scale="signed log" if wide else "linear")

    def _bound(self) -> str | None:
        """The side that is the same in all the runs of each setting."""
        columns = [each.each_run for each in self.batches if each.each_run]
        fixed = (side for side in ("rhs", "lhs") if all(len(getattr(each, side)) == 1 for each in columns))
        return next(fixed, None) if columns else None

    def caption(self) -> list[str]:
        """What was run, and what of it cannot be seen."""
        batches = self.batches
        dots = [dot for batch in batches for dot in _dots(batch)]
        total, violated = sum(each.runs for each in batches), sum(each.violations for each in batches)
        made = runs_by_depth([(each.runs, each) for each in batches]) + " in each case" * bool(self.swept)
        tally = f"{violated} of {total} {'is a violation' if violated == 1 else 'are violations'}"
        words = [f"{made}, from {batches[0].seed_words}: {tally}."]
        if not any(batch.each_run for batch in batches):
            words.append(
                "This report keeps only the closest run of each setting, so the others are not drawn."
            )
        elif len(dots) < total:
            words.append(f"{total - len(dots)} runs gave no value, and are not drawn.")
        if any(dot.outcome == "undecided" for dot in dots):
            words.append(
                "An undecided run ended too early or was too close to call, and is no evidence of a pass."
            )
        if any(each.closest and each.closest.unreached for each in batches):
            words.append(f"In some runs {UNREACHED}.")
        if any(dot.is_tie for dot in dots):
            words.append("A negative margin within rounding error is a tie: it holds, and is drawn at 0.")
        return words

    def picture(self) -> Picture | None:
        """None if no run got as far as a value."""
        if not (dots := [dot for batch in self.batches for dot in _dots(batch)]):
            return None
        cases: dict[str, list[Batch]] = {}
        for batch in self.batches:
            cases.setdefault(batch.only(self.swept), []).append(batch)
        key = "A mark is one run, at the step and index that decide it."
        # A chart for each case would hold one mark.
        if len(cases) > _FEW_CASES and all(len(its) == its[0].runs == 1 for its in cases.values()):
            key += f" The settings are {'; '.join(f'{k}: {case}' for k, case in enumerate(cases, 1))}."
            cases = {"": [batch.but(depth=None) for batch in self.batches]}
        charts = []
        if self.sides and (bound := self._bound()):
            charts = [_against_its_bound(case, its, self.sides, bound) for case, its in cases.items()]
        if not charts or any(0 < abs(dot.drawn_margin) < _TIGHT * abs(dot.rhs) for dot in dots):
            charts += [self.margins(case, its) for case, its in cases.items()]
        about = f"Each run's {charts[0].y}, against its bound."
        return Picture(about, [key, *self.caption()], in_rows(charts))


class _Trace:
    """Rows are (steps since the window opened, least margin, greatest margin), and perhaps both sides."""

    def __init__(self, run: Closest, sides: Sides | None, *, violated: bool) -> None:
        self.run, self.sides, self.violated = run, sides, violated
        self.start, tie = run.trace[0][0], 0 if violated else run.tolerance
        self.rows = [
            [row[0] - self.start, *(0 if -tie <= each < 0 else each for each in row[1:3]), *row[3:]]
            for row in run.trace
        ]
        self.decided_at = run.time - self.start
        self.end = max(self.rows[-1][0], min(run.window[1], run.steps) - self.start, self.decided_at)

    def _chart(self, title: str, y: str, series: list[Marks]) -> Chart:
        # Readings double their distance, which suits a logarithmic axis unless what matters comes late.
        linear = self.end <= _FEW_STEPS
        if self.violated and (first := self.run.first_violation) is not None:
            xs = [first - self.start] * 2
            linear |= xs[0] > self.end / 4
            series.append(Marks(f"first violation, t = {first:,}", xs, ACROSS, form="moment"))
        x = f"steps after t = {self.start:,.0f}" if self.start else "step t"
        return Chart(title, x, y, series, x_scale="linear" if linear else "signed log", shares_y=False)

    def _readings(self) -> list[tuple[float, float, float]]:
        """Time and both sides, with the deciding step among them."""
        found = {row[0]: (row[3], row[4]) for row in self.rows}
        if math.isfinite(self.decided_at):
            found[self.decided_at] = (self.run.lhs, self.run.rhs)
        return [(time, *found[time]) for time in sorted(found)]

    def _worst(self, y: float) -> list[Marks]:
        return [Marks("violated", [self.decided_at], [y], form="crosses")] * self.violated

    def sides_chart(self, sides: Sides) -> Chart:
        times, lhs, rhs = zip(*self._readings(), strict=True)
        known = [each for each in (*lhs, *rhs) if math.isfinite(each)]
        alike = bool(known) and 0 < max(known) - min(known) < _ALIKE * abs(known[0])
        less = known[0] if alike else 0
        series = [
            Marks(name, times, [each - less for each in side], form="band")
            for name, side in zip(sides.labels, (lhs, rhs), strict=True)
        ]
        y = f"each side, less the {less:.6g} at which the left one starts" if alike else "each side"
        return self._chart("both sides in one run", y, series + self._worst(self.run.lhs - less))

    def sentences(self, which: str) -> list[str]:
        chosen = "with the worst violation" if self.violated else "that came closest"
        stop, closes = self.start + self.end, self.run.window[1]
        window = f" of a window that ends at t = {closes:,.3g}" * (stop + 1 <= closes < math.inf)
        dips = not self.violated and any(row[1] < 0 for row in self.rows)
        return [
            f"The run over time is the one {chosen} ({which}), drawn to t = {stop:,.0f}{window}.",
            "It is chosen by its margin as a share of its sides.",
            "The sides are read at the marked steps, at whichever index is then closest." * bool(self.sides),
            "A negative margin at some steps is no violation here." * dips,
        ]

    def margin_chart(self) -> Chart:
        ends = [*(row[0] for row in self.rows[1:]), self.end]
        xs = [x for row, end in zip(self.rows, ends, strict=True) for x in (row[0], end)]
        low, high = ([row[k] for row in self.rows for _ in range(2)] for k in (1, 2))
        stairs = Marks(
            "least margin between readings, and its range", xs, low, low=low, high=high, form="stairs"
        )
        series = [*_BELOW_ZERO, stairs, *self._worst(self.run.margin)]
        title = "the margin in that run" if self.sides else "the margin in one run"
        return replace(self._chart(title, _margin_label(self.sides), series), y_scale="linear")


def over_time(scatter: Scatter) -> Picture | None:
    """None unless a run was followed over several steps."""
    traced = [(each, run) for each in scatter.batches if (run := each.closest) and len(run.trace) > 1]
    if not traced:
        return None
    batch, run = min(traced, key=lambda pair: pair[0].closeness)
    case = batch.only(scatter.swept)
    trace = _Trace(run, scatter.sides if len(run.trace[0]) > 3 else None, violated=bool(batch.violations))
    alongside = [each for each in scatter.batches if each.only(scatter.swept) == case]
    title = " at ".join(filter(None, ["the deciding margin of each run", case]))
    charts = [trace.margin_chart(), replace(scatter, batches=alongside).margins(title, alongside)]
    about = "The margin over time in one run, and the deciding margin of each run."
    if trace.sides:
        charts.insert(0, trace.sides_chart(trace.sides))
        about = "{} against {} over time, with the margin between them.".format(*trace.sides.labels)
    which = ", ".join(filter(None, [f"seed {run.seed}", f"depth {batch.depth}" * bool(batch.depth), case]))
    return Picture(about, [*trace.sentences(which), *scatter.caption()], in_rows(charts))
