"""One ladder, made longer or given more seeds until its rule is content or the budget is spent."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal

import sympy

from theorycheck.checks.check import Asking, Context, together
from theorycheck.checks.places import place_of
from theorycheck.checks.rules.ruling import FAIL_LEVEL, LONGER_RUNS, PASS_LEVEL, SOUND_RUNS, Ruling, unsettled
from theorycheck.checks.sampling import budget
from theorycheck.checks.sampling.budget import longest
from theorycheck.checks.sampling.placing import inside_by_data
from theorycheck.checks.sampling.samples import Undecidable, doubts_of, measure, seeds, steps
from theorycheck.checks.scaling.climb import Climb
from theorycheck.checks.scaling.evidence import Fitted, Rung
from theorycheck.checks.scaling.rule import Outlook, judge_scaling
from theorycheck.checks.scaling.rungs import Gauge
from theorycheck.errors import InputError
from theorycheck.runs.request import Crashed, Measured
from theorycheck.runs.trainer import is_seeded
from theorycheck.settings.ladder import FEWEST_RUNGS, Ladder
from theorycheck.settings.setting import Setting
from theorycheck.terms.printing.plain import figure
from theorycheck.terms.values import value

_MOST_RUNGS, _RUNGS_TO_MAKE_SURE = 24, 12
_MOST_SEEDS = 16
"""Times the count that a ladder starts with."""
_RUNS_FOR_A_MEAN = 59

End = Literal["budget", "range", "runs", "crash"]
_FINAL = ("range", "runs", "crash")
"""No more work would get past these."""


class _Ended(Exception):
    """The ladder can go no further."""

    def __init__(self, end: End, note: str = "") -> None:
        super().__init__(note)
        self.end, self.note = end, note


@dataclass(frozen=True)
class Climbed:
    ladder: Ladder
    depth: int
    factors: list[Fraction]
    rungs: list[Setting]
    results: list[list[Measured]]
    climb: Climb
    outlook: Outlook
    end: End | None = None
    """Why it is no longer, if that was wanted."""
    note: str = ""

    @property
    def ruling(self) -> Ruling:
        return self.outlook.ruling

    @property
    def rising(self) -> bool:
        return self.factors[-1] > self.factors[0]

    @property
    def span(self) -> str:
        first, last = map(figure, self.climb.parameter[[0, -1]])
        return f"as {self.ladder.name} goes from {first} to {last}"

    def evidence(self, context: Context) -> Fitted:
        climb = self.climb
        columns = zip(self.rungs, climb.parameter, climb.printed, climb.measured, self.results, strict=True)
        rungs = [
            Rung(**place_of(rung, context), value=at, printed=printed, measured=[*row], steps=longest(runs))
            for rung, at, printed, row, runs in columns
        ]
        fit: dict[str, Any] = {}
        if climb.fits:
            fit["rule"] = "bounded ratio" if climb.log_only else "exponent"
            fit["measured_exponent"], fit["printed_exponent"] = climb.exponents()
            fit["exponent_reach"] = climb.needed(1).exponent().reach(PASS_LEVEL)
        return Fitted(
            parameter=self.ladder.name,
            depth=self.depth,
            verdict=self.ruling.verdict,
            reason=self.ruling.reason,
            constant=self.outlook.constant,
            rungs=rungs,
            **fit,
        )


@dataclass
class Climber(Gauge):
    context: Context
    depth: int = 1
    level: float = FAIL_LEVEL
    share: float = 1
    """Of the profile's budget."""
    rising: bool | None = None
    """The way to go on from a single rung."""
    optional: bool = False
    """Whether even its first rungs are the engine's choice, so that a crash there is no error."""
    _runs: dict[tuple[Hashable, int], Measured | None] = field(default_factory=dict)
    """By point and seed. None is a run outside the assumption."""
    _spent: float = 0

    @property
    def _seeded(self) -> bool:
        return is_seeded(self.question.on.trainer)

    @property
    def _first_seeds(self) -> int:
        count = max(3, round(self.context.profile.ladder_seeds * self.question.seeds_factor))
        for_a_mean = max(self.context.profile.runs, _RUNS_FOR_A_MEAN) * self.question.in_expectation
        return max(count, for_a_mean) if self._seeded else 1

    def settings(self, factors: Sequence[Fraction]) -> list[Setting]:
        on = self.question.on
        if isinstance(on, Setting):
            return self.ladder.climb(on, factors)
        return self.ladder.inside(on.with_constants(self.context.constants), self.depth, factors)

    def _ask(
        self, rung: Setting, run_seeds: Sequence[int], cap: int | None, *, optional: bool
    ) -> Asking[Any]:
        """With a `cap`, a run may go on past its horizon. Its length is then raised to match."""
        question = self.question
        horizon = question.horizon if cap is None else sympy.Integer(cap)
        if cap is not None and (length := rung.length_name) in rung.point:
            rung = rung.but(
                {each: max(cap, int(rung.point[length])) for each in rung.values if each.name == length}
            )
        askers: list[Asking[Any]] = [
            measure(question.quantity, rung, run_seeds, horizon, optional=optional, metered=True),
            inside_by_data(rung, run_seeds, horizon, self.context, self.depth, optional=optional),
        ]
        results, inside = yield from together(askers)
        return [
            each if ok or isinstance(each, Crashed) else None
            for each, ok in zip(results, inside, strict=True)
        ]

    def _fill(self, rung: Setting, count: int, cap: int | None = None, *, optional: bool) -> Asking[None]:
        if missing := [seed for seed in seeds(self.context, count) if (_key(rung), seed) not in self._runs]:
            results = yield from self._ask(rung, missing, cap, optional=optional)
            if crash := next((each for each in results if isinstance(each, Crashed)), None):
                raise _Ended("crash", f"a run at {self._place(rung)} crashed: {crash.message}")
            self._runs |= {(_key(rung), seed): each for seed, each in zip(missing, results, strict=True)}
            if optional:
                self._spent += sum(self._work(rung, each.steps, (rung, [each])) for each in results if each)

    def _work(self, rung: Setting, length: float, like: tuple[Setting, list[Measured]]) -> float:
        """A long loop may have 1/eta turns."""
        turns = self.sizes(rung) if like[1][0].lines is None else []
        return budget.work(rung, max([length, *turns]), like)

    def _place(self, rung: Setting) -> str:
        return f"{self.ladder.name} = {figure(value(self.ladder.varies, rung.point))}"

    def _judged(self, factors: list[Fraction], rungs: list[Setting], count: int) -> Climbed:
        """On the seeds that are inside the assumption at every rung."""
        table = [[self._runs[_key(rung), seed] for rung in rungs] for seed in seeds(self.context, count)]
        columns = [[each for each in column if each] for column in table if all(column)]
        if len(columns) < min(3, count):
            raise Undecidable("too few of its runs meet what the assumption asks of their data")
        results = [list(row) for row in zip(*columns, strict=True)]
        stops = ((k, self.stopped_by(rungs[: k + 1], results[: k + 1])) for k in range(1, len(rungs)))
        sound, note = next((each for each in stops if each[1]), (None, ""))
        factors, rungs, results = factors[:sound], rungs[:sound], results[:sound]
        climb, question = self.numbers(rungs, results), self.question
        every = [each for row in results for each in row]
        if doubts := doubts_of(every):
            short = any(each.doubt in ("censored", "uncovered") for each in every)
            outlook = Outlook(
                unsettled(doubts, by=LONGER_RUNS if short else SOUND_RUNS), "nothing", ended=True
            )
        else:
            outlook = judge_scaling(
                climb, question.order.kind, question.tolerance, question.log_power, self.level
            )
        end: End | None = "runs" if note else None
        return Climbed(self.ladder, self.depth, factors, rungs, results, climb, outlook, end, note)

    def at(self, factors: Sequence[Fraction]) -> Asking[Climbed]:
        """Just these rungs."""
        rungs, count = self.settings(factors), self._first_seeds
        try:
            yield from together([self._fill(rung, count, optional=self.optional) for rung in rungs])
        except _Ended as ended:
            raise Undecidable(ended.note) from None
        return self._judged(list(factors), rungs, count)

    def _next_rungs(self, so_far: Climbed, factors: list[Fraction]) -> list[Setting]:
        try:
            rungs = self.settings(factors)
        except InputError:
            raise _Ended("range") from None
        assumption, last = self.context.assumption, rungs[-1].point
        leaves = (
            assumption and assumption.place(last).inside != assumption.place(so_far.rungs[0].point).inside
        )
        if leaves or last == rungs[-2].point or not 0 < value(self.question.order.of, last) < math.inf:
            raise _Ended("range")
        return rungs

    def _longer(self, so_far: Climbed, count: int, allowed: float, by: int) -> Asking[Climbed]:
        factors, profile = so_far.factors, self.context.profile
        rising = so_far.rising if self.rising is None else self.rising
        factors = [*factors, factors[-1] * (by if rising else Fraction(1, by))]
        distances = [abs(math.log(each / factors[0])) for each in factors]
        length = budget.next_steps(so_far.results, distances)
        left = allowed * self.share * profile.work - self._spent
        like = so_far.rungs[-1], so_far.results[-1]
        if max(count, 2) * budget.work(so_far.rungs[-1], length, like) > left:
            raise _Ended("budget")
        rungs = self._next_rungs(so_far, factors)
        lengths = [*map(longest, so_far.results), length]
        new = [(rung, each) for rung, each in zip(rungs, lengths, strict=True) if self._is_new(rung)]
        if max(count, 2) * sum(self._work(*each, like) for each in new) > left:
            raise _Ended("budget")
        if not budget.bearable(self.question.on.trainer, so_far.results, distances, count, profile):
            raise _Ended("budget", "a further rung would take too much time or memory")
        yield from together([self._fill(rung, count, optional=True) for rung in rungs])
        yield from self._wait_longer(so_far, rungs[-1], count, math.ceil(budget.SPARE_STEPS * length))
        return self._usable(factors, rungs, count)

    def _is_new(self, rung: Setting) -> bool:
        return (_key(rung), seeds(self.context, 1)[0]) not in self._runs

    def _wait_longer(self, so_far: Climbed, rung: Setting, count: int, cap: int) -> Asking[None]:
        """The cap on a wait was set for the suite's rungs. It is raised if that changes no earlier run."""
        keys = [(_key(rung), seed) for seed in seeds(self.context, count)]
        censored = any((each := self._runs[key]) and each.doubt == "censored" for key in keys)
        named = map(str, sympy.Tuple(self.question.quantity, self.question.order.of).free_symbols)
        if not censored or cap <= steps(self.question.horizon, rung) or rung.length_name in named:
            return
        before, seed = so_far.rungs[-1], seeds(self.context, 1)
        (again,) = yield from self._ask(before, seed, cap, optional=True)
        if (known := self._runs[_key(before), seed[0]]) and getattr(again, "value", None) == known.value:
            self._runs = {key: each for key, each in self._runs.items() if key not in keys}
            yield from self._fill(rung, count, cap, optional=True)

    def _usable(self, factors: list[Fraction], rungs: list[Setting], count: int) -> Climbed:
        try:
            found = self._judged(factors, rungs, count)
        except Undecidable:
            raise _Ended("range") from None
        for rung, results in zip(found.rungs, found.results, strict=True):
            if doubts := doubts_of(results):
                raise _Ended("runs", f"at {self._place(rung)}, {doubts}")
        return found

    def _more_seeds(self, so_far: Climbed, count: int) -> Asking[Climbed]:
        pairs = zip(so_far.rungs, so_far.results, strict=True)
        cost = count / 2 * sum(self._work(rung, longest(runs), (rung, runs)) for rung, runs in pairs)
        left = 2 * self.share * self.context.profile.work - self._spent
        if not self._seeded or count > _MOST_SEEDS * self._first_seeds or cost > left:
            raise _Ended("budget")
        yield from together([self._fill(rung, count, optional=True) for rung in so_far.rungs])
        return self._usable(so_far.factors, so_far.rungs, count)

    def _moves(self, so_far: Climbed, count: int) -> Iterator[tuple[Asking[Climbed], int]]:
        """What to try next, the best first, each with the count of seeds that it has."""
        wants, rungs = so_far.outlook.wants, len(so_far.rungs)
        if wants == "seeds":
            yield self._more_seeds(so_far, 2 * count), 2 * count
        most = _RUNGS_TO_MAKE_SURE if wants == "nothing" else _MOST_RUNGS
        if not (so_far.outlook.ended or so_far.end in _FINAL) and rungs < most:
            # A ratio that is growing needs length more than precision.
            kept = count if so_far.ruling.verdict == "pass" or wants == "seeds" else self._first_seeds
            sure = wants == "nothing" and rungs >= FEWEST_RUNGS
            many = max(self._first_seeds / self.context.profile.ladder_seeds, 1)
            for by in (4,) if sure else (4, 2):
                yield self._longer(so_far, kept, min(budget.SECOND_LOOK * many, 1) if sure else 1, by), kept
        if wants == "rungs" and so_far.ruling.verdict != "pass" and rungs >= FEWEST_RUNGS:
            yield self._more_seeds(so_far, 2 * count), 2 * count

    def to_the_end(self, factors: Sequence[Fraction]) -> Asking[Climbed]:
        """From these rungs on. A failure is believed only at the end, since a plateau can be long."""
        found, count = (yield from self.at(factors)), self._first_seeds
        while True:
            for move, seeds_then in self._moves(found, count):
                try:
                    better = yield from move
                except _Ended as ended:
                    end = found.end if found.end in _FINAL else ended.end
                    found = replace(found, end=end, note=found.note or ended.note)
                    continue
                same = len(better.rungs) == len(found.rungs) and not better.end
                found, count = replace(better, end=found.end, note=found.note) if same else better, seeds_then
                break
            else:
                return found


def _key(rung: Setting) -> Hashable:
    return frozenset(rung.point.items())
