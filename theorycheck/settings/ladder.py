"""Settings that differ in one quantity, all of them inside the assumption."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from functools import lru_cache

from theorycheck.errors import InputError
from theorycheck.settings.setting import Family, Setting
from theorycheck.terms.exact import rational
from theorycheck.terms.formula import Amount, Quantity, Relation
from theorycheck.terms.operators import expanded
from theorycheck.terms.printing.plain import text
from theorycheck.terms.symbols import Number, Parameter, read_number

FEWEST_RUNGS = 4


@dataclass(frozen=True, eq=False)
class Ladder:
    """Multiplies `varies` by each of `factors`, which run towards the limit that an order is claimed in.

    To vary a compound such as `sigma_p**2 * d`, or to keep a log's argument still, `moves` gives the power of
    the factor that each parameter is multiplied by. Every rung satisfies `given`.

    `towards` names that limit, as 0 or `oo`. It is needed if the factors lead towards 1, as eps from 0.01
    upwards, where they are more likely the wrong way round. Without it, both ends are then tried.
    """

    varies: Quantity
    factors: Sequence[Number]
    _: KW_ONLY
    moves: Mapping[Parameter, int] = field(default_factory=dict)
    given: Mapping[str, Relation] = field(default_factory=dict)
    towards: Amount | None = None

    def __post_init__(self) -> None:
        factors = self.steps
        if self.towards is not None and float(self.towards) not in (0, math.inf):
            raise InputError(f"the ladder in {self.name} goes towards=0 or towards=oo, not {self.towards}")
        if len(set(factors)) < max(FEWEST_RUNGS, len(factors)) or min(factors) <= 0:
            raise InputError(
                f"the ladder in {self.name} needs {FEWEST_RUNGS} or more different positive factors"
            )
        if factors not in (sorted(factors), sorted(factors, reverse=True)):
            raise InputError(f"the factors of the ladder in {self.name} must rise or fall throughout")
        if not (self.moves or isinstance(self.varies, Parameter)):
            raise InputError(f"the ladder in {self.name} needs moves=, since that is not one parameter")

    @property
    def name(self) -> str:
        return text(self.varies)

    @property
    def steps(self) -> list[Fraction]:
        return [read_number("a factor", factor) for factor in self.factors]

    @property
    def moved(self) -> list[Parameter]:
        return list(self.moves or [self.varies])

    def ways(self, first: float, last: float) -> list[list[Fraction]]:
        """The factors in the order of each limit that may be meant, given the values at their ends."""
        rising, back = last > first, self.steps[::-1]
        if self.towards is not None or getattr(self.varies, "whole", False):
            return [self.steps if rising == (self.towards != 0) else back]
        return [self.steps, back] if (first < 1 if rising else first > 1) else [self.steps]

    def _scales(self, factor: Fraction) -> dict[Parameter, Fraction]:
        return {parameter: factor**power for parameter, power in (self.moves or {self.varies: 1}).items()}

    def climb(self, foot: Setting, factors: Sequence[Fraction]) -> list[Setting]:
        rungs = []
        for factor in factors:
            moved = {each: foot.point[each.name] * scale for each, scale in self._scales(factor).items()}
            rungs.append(
                foot.but({each: round(value) if each.whole else value for each, value in moved.items()})
            )
        return rungs

    def inside(self, family: Family, depth: int, factors: Sequence[Fraction]) -> list[Setting]:
        """The cheapest foot from which both ends have the depth; every rung is then checked exactly."""
        wanted = {**family.constraints(depth), **self.given}
        constraints = {}
        for end, factor in (("first", factors[0]), ("last", factors[-1])):
            moved = {
                parameter: rational(scale) * parameter for parameter, scale in self._scales(factor).items()
            }
            for name, relation in wanted.items():
                constraints[f"{name} at the {end} rung"] = _moved(relation, tuple(moved.items()))
        rungs = self.climb(family.solved(constraints), factors)
        if not all(family.inside.has_depth(rung.point, depth) for rung in rungs):
            raise InputError(f"a rung of the ladder in {self.name} falls short of depth {depth} once rounded")
        return rungs


@lru_cache(maxsize=1024)
def _moved(relation: Relation, moves: tuple[tuple[Parameter, Quantity], ...]) -> Relation:
    return relation.func(*(expanded(side).xreplace(dict(moves)) for side in relation.args), evaluate=False)
