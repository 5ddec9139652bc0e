"""A phase boundary, found by bisection, against a printed power law."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from fractions import Fraction

import numpy as np
import sympy

from theorycheck.account.words import assignments
from theorycheck.checks.check import Asking, Context, Judgement, together
from theorycheck.checks.figures.boundary.evidence import Boundaries, Crossings, Sought
from theorycheck.checks.figures.check import (
    GridCheck,
    one_choice_of,
    require_quantity,
    require_varied,
    span,
    written,
)
from theorycheck.checks.figures.rule import judge_over_choices
from theorycheck.checks.rules.ruling import PASS_LEVEL, Ruling, unsettled
from theorycheck.checks.sampling.placing import regime_of
from theorycheck.checks.sampling.samples import measure, seeds
from theorycheck.checks.sampling.sweep import Changes, cases_of
from theorycheck.checks.scaling.climb import Climb
from theorycheck.checks.scaling.rule import SIGNS_AGAINST, judge_scaling
from theorycheck.errors import InputError
from theorycheck.runs.request import DOUBTS
from theorycheck.settings.ladder import FEWEST_RUNGS
from theorycheck.settings.setting import Setting
from theorycheck.terms.asymptotic import Order
from theorycheck.terms.formula import Quantity
from theorycheck.terms.operators import closed, expanded
from theorycheck.terms.printing.phrase import NewLine, Phrase, Written, for_each, one_of, where
from theorycheck.terms.printing.plain import figure, text
from theorycheck.terms.symbols import Number, Observable, Parameter, read_number
from theorycheck.terms.values import value

Reaches = Callable[[Fraction], Asking[bool]]
"""Whether a run with this value of the parameter reaches the level."""

_MOST_HALVINGS = 16


class NotFound(Exception):
    """The search has no answer, for the reason given."""


@dataclass(frozen=True)
class Bisection:
    """A search in the logarithm, from an end that should be `short` of the level to one that should reach it.

    It takes the outcome to cross the level once.
    """

    short: Fraction
    reaching: Fraction
    halvings: int

    @property
    def width(self) -> float:
        """Of the last bracket, in the logarithm. The brackets cover the range with one to spare."""
        return math.log(self.reaching / self.short) / ((1 << self.halvings) - 1)

    def _value(self, place: float) -> Fraction:
        return Fraction(f"{float(self.short) * math.exp(place * self.width):.6g}")

    def search(self, reaches: Reaches, shift: float) -> Asking[float]:
        """The middle of the last bracket, with every bracket moved back by `shift` of its width.

        With `shift` uniform on [0, 1) the rounding has mean zero and differs between seeds, so an interval
        over seeds covers it. Fixed brackets would give every seed the same error, and no spread to show it.
        """
        low, high = 0, 1 << self.halvings
        for _ in range(self.halvings):
            middle = (low + high) // 2
            low, high = (low, middle) if (yield from reaches(self._value(middle - shift))) else (middle, high)
        # An end is run only if no other run has shown the crossing to be on this side of it.
        if low == 0 and (yield from reaches(self.short)):
            raise NotFound("reached the level over the whole range")
        if high == 1 << self.halvings and not (yield from reaches(self.reaching)):
            raise NotFound("reached the level nowhere in the range")
        return float(self._value(low + 0.5 - shift))


def _excess(climb: Climb, kind: str) -> float:
    """The least, at 95%, by which the measured exponent goes against an order of this kind."""
    return max(climb.needed(side).exponent().low() for side in SIGNS_AGAINST[kind])


@dataclass(frozen=True)
class _Searched:
    """At one choice of what the paper leaves out."""

    crossings: Crossings
    ruling: Ruling
    differs: bool = False
    """Whether it passes although the measured exponent is seen, at 95%, not to be the printed one."""

    def words(self, of: str) -> str:
        at = f"at {assignments(self.crossings.at)} " if self.crossings.at else ""
        if self.crossings.exponent is None:
            return at + self.ruling.reason
        middles = ", ".join(map(figure, self.crossings.middles))
        return f"{at}the boundary lies at {of} = {middles}, and {self.ruling.reason}"


@dataclass(frozen=True, eq=False)
class Boundary(GridCheck):
    """Is the value of `of` at which `outcome` reaches `level` of the given `order`, as `along` moves?

    For each seed and each of the `rungs`, it is sought in `halvings` runs `between` two positive values:
    first one at which the outcome is under the level, then one at which it is not. It is judged as a
    `Scaling` is, on these rungs alone, and noise may hide an exponent of `tolerance`. `seeds` is by default
    the profile's number for a ladder. `on`, `left_out` and `untried` are as in an `Experiment`.
    """

    outcome: Quantity
    order: Order
    _: KW_ONLY
    level: Number
    of: Parameter
    between: tuple[Number, Number]
    along: Parameter
    rungs: Sequence[Number]
    halvings: int = 5
    seeds: int | None = None
    tolerance: float = 0.2

    def __post_init__(self) -> None:
        super().__post_init__()
        require_quantity(self.id, f"the outcome of {self.id}", self.outcome)
        read_number("level", self.level)
        require_varied(self.id, self.of, self.between, self.on)
        require_varied(self.id, self.along, self.rungs, self.on)
        if len({self.of, self.along, *self.left_out}) < 2 + len(self.left_out):
            raise InputError(f"{self.id} varies one parameter in two ways")
        printed = expanded(closed(self.order.of, f"the order of {self.id}"))
        plain = self.order.kind in SIGNS_AGAINST and not self.order.tilde
        if not plain or printed.has(Observable, sympy.log, self.of):
            raise InputError(
                f"{self.id} needs O, Omega or Theta of a power of the other parameters, and no log"
            )
        ends = [self.of.read(end) for end in self.between]
        if len(ends) != 2 or ends[0] == ends[1] or min(ends) <= 0 or self.of.whole:
            raise InputError(f"{self.id} needs two different positive ends, of a parameter that is not whole")
        rungs = [self.along.read(rung) for rung in self.rungs]
        rising = {a < b for a, b in itertools.pairwise(rungs)}
        if len(set(rungs)) < max(len(rungs), FEWEST_RUNGS) or len(rising) > 1 or min(rungs) <= 0:
            raise InputError(f"{self.id} needs {FEWEST_RUNGS} or more different positive rungs, in order")
        if not 2 <= self.halvings <= _MOST_HALVINGS:
            raise InputError(f"{self.id} needs from 2 to {_MOST_HALVINGS} halvings")
        if self.seeds is not None and self.seeds < 2:
            raise InputError(f"{self.id} needs at least 2 seeds")

    @property
    def _bisection(self) -> Bisection:
        return Bisection(self.of.read(self.between[0]), self.of.read(self.between[1]), self.halvings)

    @property
    def _places(self) -> list[float]:
        return [float(self.along.read(rung)) for rung in self.rungs]

    def phrase(self) -> Phrase:
        boundary, (low, high) = sympy.Symbol("boundary"), map(Written, self.between)
        relation = self.order.contains(boundary)
        return [
            *(relation, ", along ", *one_of(self.along, self.rungs), *for_each(self.left_out), NewLine()),
            *(boundary, " = the ", self.of, " between ", low, " and ", high, " at which ", self.outcome),
            *(" reaches ", Written(self.level), f", at {self.on.name}", *where(self.outcome, relation)),
        ]

    def _find(self, rung: Setting, index: int, seed: int) -> Asking[float | str]:
        """The boundary for one seed, or why there is none."""

        def reaches(number: Fraction) -> Asking[bool]:
            (result,) = yield from measure(self.outcome, rung.but({self.of: number}), [seed], None)
            if result.doubt:
                raise NotFound(f"met a run that {DOUBTS[result.doubt]}")
            return bool(result.value >= float(read_number("level", self.level)))

        try:
            return (yield from self._bisection.search(reaches, np.random.default_rng([seed, index]).random()))
        except NotFound as reason:
            return str(reason)

    def _rule(self, climb: Climb) -> Ruling:
        """As for any order, though these rungs are not made longer."""
        ruling = judge_scaling(climb, self.order.kind, tolerance=self.tolerance).ruling
        if ruling.verdict != "inconclusive":
            return ruling
        leans = _excess(climb, self.order.kind) > self.tolerance
        return unsettled(ruling.reason, by="more rungs or seeds", leans="fail" if leans else None)

    def _case(self, setting: Setting, point: Changes, run_seeds: range) -> Asking[_Searched]:
        rungs = [setting.but(point).but({self.along: rung}) for rung in self.rungs]
        found = yield from together(
            [self._find(rung, index, seed) for index, rung in enumerate(rungs) for seed in run_seeds]
        )
        measured = np.reshape([math.nan if isinstance(x, str) else x for x in found], (len(rungs), -1))
        printed = np.array([value(self.order.of, rung.point) for rung in rungs])
        crossings = Crossings(at=written(point), found=measured.tolist(), verdict="inconclusive")
        if lost := Counter(each for each in found if isinstance(each, str)):
            reason = "; ".join(f"{count} of {len(found)} searches {why}" for why, count in lost.items())
            remedy = f"a range of {self.of} that holds the boundary, and in which every run gives a value"
            return _Searched(crossings, unsettled(reason, by=remedy))
        climb = Climb(np.array(self._places), measured, printed, printed)
        ruling = self._rule(climb)
        (exponent, claimed), reach = climb.exponents(), climb.needed(1).exponent().reach(PASS_LEVEL)
        if np.all(printed > 0):
            crossings = crossings.but(exponent=exponent, reach=reach, printed_exponent=claimed)
        reason = f"the exponent is {exponent:.2f} ± {reach:.2f}, printed {claimed:g}; {ruling.reason}"
        differs = ruling.verdict == "pass" and _excess(climb, "Theta") > 0
        return _Searched(crossings.but(verdict=ruling.verdict), replace(ruling, reason=reason), differs)

    def _judge_at(self, setting: Setting, context: Context) -> Asking[Judgement]:
        run_seeds = seeds(context, self.seeds or context.profile.ladder_seeds)
        points = cases_of(self.left_out)
        corners = itertools.product(points, self.rungs, self.between)
        regime = regime_of([setting.but({**at, self.along: a, self.of: b}) for at, a, b in corners], context)
        cases = yield from together([self._case(setting, point, run_seeds) for point in points])
        ruling = judge_over_choices([(case.crossings.at, case.ruling) for case in cases], self.untried)
        crossings = [case.crossings for case in cases]
        fitted = [each.exponent for each in crossings if each.exponent is not None]
        exponents = span(fitted, "{:.2f}".format)
        method = (
            f"at {self.along} = {', '.join(map(str, self.rungs))}, each of {len(run_seeds)} seeds was "
            f"bisected to a factor of {math.exp(abs(self._bisection.width)):.2f}, and ± reaches the "
            "exponent's one-sided 95% bounds"
        )
        measured = f"exponent {exponents} in {self.along}, against {text(self.order.of)}"
        if lost := len(cases) - len(fitted):
            measured += f"; no fit in {lost} of {len(cases)} cases"
        caveat = ""
        if ruling.verdict == "pass" and any(case.differs for case in cases):
            printed = crossings[0].printed_exponent
            caveat = f"the measured exponent, {exponents}, differs from the printed {printed:g}"
            measured += "; the exponents differ"
        between = [float(self.of.read(end)) for end in self.between]
        sought = Sought(
            of=self.of.name, along=self.along.name, rungs=self._places, between=between, cases=crossings
        )
        return Judgement.of(
            ruling,
            ruling.reason,
            caveat,
            method,
            *(case.words(self.of.name) for case in cases),
            one_choice_of(self.untried),
            basis="scaling",
            measured=measured if fitted else "no boundary found",
            regime=regime,
            reach=f"{self.along} to {self.rungs[-1]}",
            evidence=Boundaries.at(setting, run_seeds, boundary=sought),
        )
