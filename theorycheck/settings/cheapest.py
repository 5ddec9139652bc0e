"""The cheapest point that meets some constraints. Many checks ask for the same one, so it is remembered."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from sympy import Le, Rational

from theorycheck.errors import InputError
from theorycheck.terms.formula import Quantity, Relation
from theorycheck.terms.symbols import Parameter
from theorycheck.terms.values import holds

Constraints = tuple[tuple[str, Relation], ...]
Values = tuple[tuple[Parameter, Fraction], ...]


class NoPoint(InputError):
    """No point satisfies what was asked, or the search found none."""

    def __init__(self, explanation: str, conflict: Sequence[str]) -> None:
        super().__init__(explanation)
        self.conflict = tuple(conflict)


@lru_cache(maxsize=1024)
def cheapest_point(constraints: Constraints, costs: tuple[Quantity, ...], held: Values) -> Values:
    """In decimals wherever there is room, so that the point stays inside when it is saved as floats."""
    found = _search(constraints, costs, held)
    if awkward := _awkward(found, held):
        with suppress(NoPoint):
            roomy = _search(tuple((name, _roomier(each, awkward)) for name, each in constraints), costs, held)
            rounded = dict(roomy)
            for each in _awkward(roomy, held):
                rounded[each] = Fraction(f"{float(rounded[each]):.4g}")
            point = {each.name: number for each, number in rounded.items()}
            if all(holds(relation, point) for _, relation in constraints):
                return tuple(rounded.items())
    return found


def _search(constraints: Constraints, costs: tuple[Quantity, ...], held: Values) -> Values:
    from theorycheck.solvers.feasible.solve import Infeasible, find_point

    whole = {each for _, relation in constraints for each in relation.free_symbols if each.whole}
    found = find_point(dict(constraints), integers=whole, minimise=costs, held=dict(held))
    if isinstance(found, Infeasible):
        raise NoPoint(found.explanation.replace("**", "^"), found.conflict)
    return tuple(found.values.items())


def _awkward(values: Values, held: Values) -> set[Parameter]:
    """The parameters that the search gave a value which a float would change."""
    chosen = [(each, number) for each, number in values if (each, number) not in held]
    return {each for each, x in chosen if x.denominator != 1 and Fraction(repr(float(x))) != x}


def _roomier(relation: Relation, around: set[Parameter]) -> Relation:
    """With room for rounding those parameters to four digits."""
    if relation.rel_op == "==" or not relation.free_symbols & around:
        return relation
    return Le(Rational(1002, 1000) * relation.lts, relation.gts, evaluate=False)
