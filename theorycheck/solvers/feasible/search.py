"""Fix one variable at a time, in the order of the objectives, and back up when the rest has no room."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from theorycheck.solvers.feasible.candidates import CLOSE, candidates, lattice
from theorycheck.solvers.feasible.fixedpoint import log
from theorycheck.solvers.feasible.monomial import Values, unknowns
from theorycheck.solvers.feasible.region import Region
from theorycheck.terms.normal.sums import Atom, Term, raised

_CAPS = (CLOSE, Fraction(11, 10), 2, 10, 1000)
_TIDY_COST = Fraction(106, 100)
_MOST_BRANCHES = 4


@dataclass
class Backtracking:
    variables: Sequence[Atom]
    """Those that most constraints mention come first."""
    integers: Collection[Atom]
    objectives: Sequence[Term]
    equations: Sequence[Term]
    accepts: Callable[[Values], bool]
    """Whether the constraints that the last of these values completes hold exactly."""
    tidy: bool
    """Insist on short decimals, at the price of a few percent on any variable."""
    steps: int

    def run(self, region: Region, values: Values, reached: int = 0) -> Values | None:
        """Complete `values`. The first `reached` objectives are already held near their best."""
        if len(values) == len(self.variables):
            return values
        for child, more, further in islice(self._moves(region, values, reached), _MOST_BRANCHES):
            if (found := self.run(child, more, further)) is not None:
                return found
        return None

    def _moves(self, region: Region, values: Values, reached: int) -> Iterator[tuple[Region, Values, int]]:
        for index, objective in enumerate(self.objectives):
            open_powers = {s: power for s, power in unknowns(objective).items() if s not in values}
            if not open_powers or (index < reached and len(open_powers) > 1):
                continue
            best, _ = region.range(objective)
            if best is None and (scale := self._free_scale(region, values)) is not None:
                return self._fix(region, values, reached, scale, 0)
            if len(open_powers) == 1:
                ((variable, power),) = open_powers.items()
                return self._fix(region, values, reached, variable, -1 if power > 0 else 1)
            if best is not None:
                return self._cap(region, values, index, best)
        rest = [variable for variable in self.variables if variable not in values]
        return self._fix(region, values, reached, min(rest, key=lambda s: s not in self.integers), 0)

    def _free_scale(self, region: Region, values: Values) -> Atom | None:
        """A variable that only sets the units, and so leaves an objective unbounded until it is fixed."""
        wanted = [set(unknowns(objective)) for objective in self.objectives]
        others = (s for s in self.variables if s not in values and {s} not in wanted)
        return next((s for s in others if region.range(raised(s)) == (None, None)), None)

    def _cap(
        self, region: Region, values: Values, index: int, best: Fraction
    ) -> Iterator[tuple[Region, Values, int]]:
        objective = self.objectives[index]
        for factor in _CAPS[:1] if self.tidy else _CAPS:
            if self._spend() and not (child := region.capped(objective, best + log(factor))).empty:
                yield child, values, index + 1

    def _fix(
        self, region: Region, values: Values, reached: int, variable: Atom, lean: int
    ) -> Iterator[tuple[Region, Values, int]]:
        low, high = region.range(raised(variable))
        on, first = lattice(variable, self.equations, values), None
        for value in candidates(low, high, lean, integer=variable in self.integers, on=on, tidy=self.tidy):
            if first and self.tidy and lean and max(value / first, first / value) > _TIDY_COST:
                return
            if not self._spend():
                return
            more = {**values, variable: value}
            if not (child := region.fixed(variable, value)).empty and self.accepts(more):
                first = first or value
                yield child, more, reached

    def _spend(self) -> bool:
        self.steps -= 1
        return self.steps >= 0
