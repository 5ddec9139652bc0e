"""Is (state - centre)^2 a supermartingale on the real trainer? Exactly, and as observed along runs."""

import itertools
import math
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import Self

import numpy as np
import sympy

from theorycheck.checks.check import Asking, Context, Judgement, together
from theorycheck.checks.drift import planting
from theorycheck.checks.drift.evidence import Bin, DriftByBin, Drifts, Sign
from theorycheck.checks.drift.planting import UNBOUNDED
from theorycheck.checks.places import items_of, place_of
from theorycheck.checks.planting import cost
from theorycheck.checks.planting.plantable import Ground, Known, LeftOut, Mutant, Plantable
from theorycheck.checks.probe.outcomes import Outcomes, rule_on, stopping
from theorycheck.checks.probe.stopping import enough_to_refute, needs_the_rest, until_refuted
from theorycheck.checks.rules.depth import Sighting, across_depths
from theorycheck.checks.rules.means import Mean
from theorycheck.checks.rules.ruling import (
    FAIL_LEVEL,
    LONGER_RUNS,
    MORE_RUNS,
    PASS_LEVEL,
    SOUND_RUNS,
    Ruling,
    unsettled,
)
from theorycheck.checks.sampling.placing import regime_of
from theorycheck.checks.sampling.samples import (
    Sample,
    Undecidable,
    calibration_round,
    doubts_of,
    measure,
    samples,
    steps,
)
from theorycheck.checks.sampling.scope import judged
from theorycheck.runs.request import Measured
from theorycheck.runs.trainer import Array
from theorycheck.settings.setting import Family, Setting
from theorycheck.terms import operators as op
from theorycheck.terms.exact import exact
from theorycheck.terms.formula import Amount, Quantity, Relation
from theorycheck.terms.printing.phrase import Mark, NewLine, Phrase, joined, operand, sign, where
from theorycheck.terms.printing.plain import text
from theorycheck.terms.probability import expectation
from theorycheck.terms.sorts import t
from theorycheck.terms.values import value

_EDGES = tuple(sympy.Rational(halves, 2) for halves in (-4, -3, -2, -1, 0, 1, 2, 3, 4))
_BOUNDS = (-math.inf, *map(float, _EDGES), math.inf)

_VISITS = 10_000
"""A bin with fewer may have missed a rare step the other way, and would then look as if it rose steadily."""


def judge_drift(
    sums: Mapping[int, Array],
    *,
    needs_depths: bool,
    gaps: Mapping[int, float] | None = None,
    visits: Array | None = None,
) -> Ruling:
    """`sums[depth]` is seeds by bins. The first depth picks the bins, and the others must bear them out.

    The bin is known before the increment is made, so under a supermartingale no sum has a positive mean.
    `visits` counts the steps in each bin at the first depth.
    """
    first = next(iter(sums.values()))
    if not all(np.all(np.isfinite(each)) for each in sums.values()):
        return unsettled("a run gave no finite value", by=SOUND_RUNS)
    means = {index: Mean.of(column) for index, column in enumerate(first.T) if np.any(column)}
    rising = [index for index, mean in means.items() if mean.above(0, FAIL_LEVEL / first.shape[1])]
    if not rising:
        deeper_rise = any(Mean.of(column).above(0, PASS_LEVEL) for each in sums.values() for column in each.T)
        if means and not deeper_rise and all(mean.at_most(0, PASS_LEVEL) for mean in means.values()):
            return Ruling("pass", "at 95% the average is at most 0 in every bin that was visited")
        return unsettled("the sign of the average is not resolved in every bin", by=MORE_RUNS)
    if visits is not None and not (rising := [each for each in rising if visits[each] >= _VISITS]):
        few = f"the average is positive only in bins of under {_VISITS:,} steps, which may miss a rare one"
        return unsettled(few, by="more or longer runs")
    failure = Ruling("fail", f"the average over seeds is positive at level {FAIL_LEVEL:.2g}")
    sightings = []
    for depth, each in sums.items():
        pooled, gap = each[:, rising].sum(axis=1), (gaps or {}).get(depth, math.nan)
        violated = Mean.of(pooled).above(0, PASS_LEVEL)
        sightings.append(Sighting(depth, violated, int(np.sum(pooled > 0)), len(pooled), gap))
    return across_depths(sightings, failure) if needs_depths else failure


def _table(results: Sequence[Measured]) -> Array:
    """Seeds by (count, sum) by bins."""
    if doubts := doubts_of(results):
        raise Undecidable(doubts)
    return np.array([result.value for result in results])


@dataclass(frozen=True, eq=False)
class _Drift(Plantable):
    """Both kinds bin the drift by the state's distance from `rest`. `ExpectedDrift` describes the options."""

    state: Quantity
    _: KW_ONLY
    on: Setting | Family
    during: op.Window
    rest: Amount
    unit: Amount
    horizon: Amount | None = None

    def _window(self, setting: Setting) -> op.Window:
        """The part of the window that the runs reach."""
        end = min(math.floor(value(self.during[1], setting.point)), steps(self.horizon, setting))
        return self.during[0], sympy.Integer(end)

    def _increment(self, change: Quantity, centre: Amount) -> Quantity:
        """Of (state - centre)^2, without subtracting two squares."""
        return change * (2 * (self.state - centre) + change)

    def _in_bins(self, increment: Quantity, setting: Setting) -> Quantity:
        body = sympy.Tuple((self.state - self.rest) / self.unit, sympy.Tuple(*_EDGES), sympy.Tuple(increment))
        return op.Binned(body, sympy.Tuple(), sympy.Tuple(*self._window(setting)))

    def _bins(self, increment: Quantity, sample: Sample) -> Asking[Array]:
        binned = self._in_bins(increment, sample.setting)
        return _table((yield from measure(binned, sample.setting, sample.seeds, self.horizon)))

    def _gaps(self, planned: Sequence[Sample], gathered: Sequence[Array]) -> list[float]:
        """At each depth, the upward drift over the downward one beside it, or else over `unit` squared."""
        drifts = [bins[:, 1].sum(axis=0) / np.maximum(bins[:, 0].sum(axis=0), 1) for bins in gathered]
        scales = [-each[1:-1].min() for each in drifts]
        if min(scales) <= 0:
            scales = [value(self.unit, sample.setting.point) ** 2 for sample in planned]
        return [float(each.max() / scale) for each, scale in zip(drifts, scales, strict=True)]

    def _binned(self, bins: Array, sample: Sample, context: Context) -> DriftByBin:
        rows, point = [], sample.setting.point
        for (low, high), (counts, sums) in zip(itertools.pairwise(_BOUNDS), bins.T, strict=True):
            mean, visits = Mean.of(sums), float(counts.mean()) or math.nan
            sign: Sign = "positive" if mean.above(0, PASS_LEVEL) else "unresolved"
            sign = "negative" if counts.any() and mean.at_most(0, PASS_LEVEL) else sign
            drift, reach = mean.value / visits, mean.reach(PASS_LEVEL) / visits
            rows.append(Bin(start=low, end=high, visits=counts.sum(), drift=drift, reach=reach, sign=sign))
        start, end = (math.ceil(value(each, point)) for each in self._window(sample.setting))
        place = place_of(sample.setting, context)
        return DriftByBin(
            **place, runs=len(bins), window=(start, end), unit=value(self.unit, point), bins=rows
        )

    def _evidence(
        self, planned: Sequence[Sample], gathered: Sequence[Array], centre: Quantity, context: Context
    ) -> Drifts:
        return Drifts(
            state=text(self.state),
            rest=text(self.rest),
            centre=text(centre),
            drift=[self._binned(bins, each, context) for each, bins in zip(planned, gathered, strict=True)],
            assumption=items_of(context),
        )

    def _limited(self, ruling: Ruling, first: Setting) -> Ruling:
        end = math.floor(value(self.during[1], first.point))
        if ruling.verdict == "pass" and end > steps(self.horizon, first):
            return unsettled("the runs ended before the window did", by=LONGER_RUNS, leans="pass")
        return ruling

    def _claimed(self, expected: Mark, centre: Amount, law: Phrase) -> Phrase:
        start, end = self.during
        change, less_centre = sympy.Symbol("change"), [sign("-"), *operand(centre), Mark(")^2", ")^{2}")]
        window = [Mark("for all t in [", r"\forall t \in ["), start, Mark(", ", ", "), end]
        after = [expected, Mark("((", r"\bigl[ ("), self.state, sign("+"), change, *less_centre]
        before = [Mark(")", r" \bigr]"), sign("<="), Mark("(", "("), self.state, *less_centre]
        with_change = [NewLine(", "), "with ", change, sign("="), *law]
        return [*window, Mark("]: ", "] : "), *after, *before, *with_change]

    def _as_far_as_run(self) -> Self:
        """With its window cut to the horizon, so that it can pass."""
        start, end = self.during
        return self if self.horizon is None else replace(self, during=(start, sympy.Min(end, self.horizon)))

    @abstractmethod
    def _errors(self, planned: Sequence[Sample], found: Drifts) -> Asking[Iterable[Mutant]]:
        """Of a check that passes."""

    def survey(self, context: Context, ground: Ground) -> Asking[tuple[Judgement, Iterable[Mutant]]]:
        planned, last = samples(self.on, context), op.at(self.state, self.during[1])
        costliest = max((x.setting for x in planned), key=lambda x: cost.work(last, self.horizon, x))
        if not (yield from cost.within(last, self.horizon, [costliest], ground.max_work)):
            raise LeftOut(cost.TOO_COSTLY)
        judgement = yield from judged(self, context)
        if judgement.verdict != "pass" or not isinstance(judgement.evidence, Drifts):
            return judgement, ()
        return judgement, (yield from self._errors(planned, judgement.evidence))


@dataclass(frozen=True, eq=False, kw_only=True)
class ExpectedDrift(_Drift):
    """Does any centre make the exact conditional drift at most 0 at every state that a run visits?

    `changes` pairs each change that one step can make to the state with its probability. The drift is
    A - 2 B centre, so a state with B > 0 puts a floor under the centre, and one with B < 0 a ceiling on it.
    A run is a violation if some floor is above some ceiling.

    `state` is followed on runs at `on`, `during` a window whose ends are formulas in the parameters. The
    drift is binned by its distance from `rest`, in multiples of `unit`; `rest` must be known when the window
    opens. `horizon` is as for a `Probe`.
    """

    planted_as = "exact drift"

    changes: Sequence[tuple[Amount, Amount]]

    def phrase(self) -> Phrase:
        law = joined(" or ", ([change, " with probability ", chance] for change, chance in self.changes))
        centre = sympy.Symbol("c")
        claimed = self._claimed(Mark("E", r"\mathbb{E}"), centre, law)
        return ["there is a constant ", centre, ": ", *claimed, *where(*self.during, self.rest)]

    def _expected(self, of_change: Callable[[Quantity], Quantity]) -> Quantity:
        change = sympy.Dummy("change")
        mean = expectation(of_change(change), change, self.changes)
        # A mean that cancels to a constant must still be a quantity of the run, with the state's axes.
        return mean if op.free_axes(mean) else mean + exact("0") * self.state

    def _some_centre_works(self, window: op.Window) -> Relation:
        a = self._expected(lambda change: self._increment(change, 0))
        b = self._expected(lambda change: change)
        # Where B = 0 the drift is A for every centre.
        unmoved = op.Where(a > 0, 2 * UNBOUNDED, -UNBOUNDED)
        floor = op.max_over(op.Where(b > 0, a / (2 * b), op.Where(b < 0, -UNBOUNDED, unmoved)), during=window)
        ceiling = op.min_over(op.Where(b < 0, a / (2 * b), UNBOUNDED), during=window)
        axes = sorted(op.free_axes(self.state) - {t}, key=str)
        return op.for_all(floor <= ceiling, *axes) if axes else floor <= ceiling

    def _sample(self, sample: Sample, context: Context) -> Asking[tuple[Outcomes, Array]]:
        setting, increment = sample.setting, self._expected(lambda x: self._increment(x, self.rest))
        formulas = self._some_centre_works(self._window(setting)), self._in_bins(increment, setting)
        first, (results, bins) = yield from until_refuted(
            lambda seeds: [measure(each, setting, seeds, self.horizon) for each in formulas],
            sample,
            enough_to_refute(sample, 0, FAIL_LEVEL, context),
        )
        return Outcomes(first, 0.0, results, stopped=first != sample), _table(bins)

    def judge(self, context: Context) -> Asking[Judgement]:
        yield from calibration_round()
        planned = samples(self.on, context)
        regime = regime_of([sample.setting for sample in planned], context)
        rule = partial(rule_on, context=context, needs_depths=context.needs_depths(regime))
        for whole in (False, True):
            found = yield from together([self._sample(replace(x, whole=whole), context) for x in planned])
            gathered = [bins for _, bins in found]
            gaps = self._gaps(planned, gathered)
            batches = [replace(batch, gap=gap) for (batch, _), gap in zip(found, gaps, strict=True)]
            if not needs_the_rest(batches, rule):
                break
        ruling = rule(batches)
        ruling = self._limited(ruling, planned[0].setting)
        evidence = self._evidence(planned, gathered, self.rest, context)
        results = [result for batch in batches for result in batch.results]
        violations, doubts = sum(batch.tally.violations for batch in batches), doubts_of(results)
        count = f"a centre works in all {len(results)} runs"
        if violations or doubts:
            count = f"no centre works in {violations} of {len(results)} runs" + f"; {doubts}" * bool(doubts)
        signs, _ = evidence.signs()
        return Judgement.of(
            ruling,
            f"{count}, followed over {evidence.drift[0].times} at the first depth",
            *stopping(batches),
            f"take the centre at {text(self.rest)}",
            signs,
            ruling.reason,
            basis="runs",
            measured=f"{count}; {signs}",
            regime=regime,
            evidence=evidence.but(runs=[batch.evidence(context) for batch in batches]),
        )

    def _in_every_run(
        self, shown: Callable[[op.Window], Relation], planned: Sequence[Sample]
    ) -> Asking[bool]:
        askers = [measure(shown(self._window(x.setting)), x.setting, x.seeds, self.horizon) for x in planned]
        return all(each.holds for results in (yield from together(askers)) for each in results)

    def _errors(self, planned: Sequence[Sample], found: Drifts) -> Asking[Iterable[Mutant]]:
        mean, square = self._expected(lambda x: x), self._expected(lambda x: x**2)
        moves = partial(planting.moves, square)
        pulled = partial(planting.is_pulled_from_both_sides, self.state, mean)
        sure = yield from together([self._in_every_run(each, planned) for each in (moves, pulled)])
        errors = planting.without_its_pull(square), planting.pushed_away(self.changes)
        return itertools.compress(errors, sure)

    def converse(self, context: Context) -> Asking[Known]:
        yield []
        after = self._expected(lambda change: (self.state + change - self.rest) ** 2)
        changes = planting.drawn_to_rest(self.changes, self.state - self.rest, after, self.unit)
        about = "each step is drawn towards rest until its drift is gone"
        return Known(about, replace(self._as_far_as_run(), changes=changes))


@dataclass(frozen=True, eq=False, kw_only=True)
class ObservedDrift(_Drift):
    """Is the average increment of (state - `centre`)^2 at most 0, at every distance from rest?

    `change` is what the step did to the state. The other options are as for an `ExpectedDrift`.
    """

    planted_as = "observed drift"

    change: Quantity
    centre: Amount

    def phrase(self) -> Phrase:
        claimed = self._claimed(Mark("average", r"\operatorname{average}"), self.centre, [self.change])
        return [*claimed, *where(*self.during, self.centre, self.rest)]

    def judge(self, context: Context) -> Asking[Judgement]:
        yield from calibration_round()
        planned = samples(self.on, context)
        increment = self._increment(self.change, self.centre)
        gathered = yield from together([self._bins(increment, sample) for sample in planned])
        regime = regime_of([sample.setting for sample in planned], context)
        sums = {sample.depth: bins[:, 1] for sample, bins in zip(planned, gathered, strict=True)}
        gaps = dict(zip(sums, self._gaps(planned, gathered), strict=True))
        ruling = judge_drift(
            sums, needs_depths=context.needs_depths(regime), gaps=gaps, visits=gathered[0][:, 0].sum(axis=0)
        )
        ruling = self._limited(ruling, planned[0].setting)
        evidence = self._evidence(planned, gathered, self.centre, context)
        reached = f"{evidence.drift[0].runs} runs over {evidence.drift[0].times} at the first depth"
        signs, _ = evidence.signs()
        return Judgement.of(
            ruling,
            reached,
            signs,
            ruling.reason,
            basis="runs",
            measured=signs,
            regime=regime,
            evidence=evidence,
        )

    def _errors(self, planned: Sequence[Sample], found: Drifts) -> Asking[Iterable[Mutant]]:
        yield []
        return [planting.lifted(self.change, self.state - self.centre, self.unit, found.drift)]

    def converse(self, context: Context) -> Asking[Known]:
        yield []
        inwards = op.Where(self._increment(self.change, self.centre) < 0, self.change, sympy.S.Zero)
        about = "only the steps towards the centre are counted"
        return Known(about, replace(self._as_far_as_run(), change=inwards))
