"""An assumption as a list of items: where a point lies with respect to it, and its cheapest point."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field, replace
from fractions import Fraction
from functools import lru_cache

import sympy
from sympy.core.relational import Relational

from theorycheck.errors import InputError
from theorycheck.solvers.feasible.implications import implications
from theorycheck.solvers.feasible.solve import NoPoint, find_point
from theorycheck.terms.asymptotic import OrderRelation
from theorycheck.terms.exact import rational
from theorycheck.terms.formula import Quantity, Relation
from theorycheck.terms.operators import expanded, term
from theorycheck.terms.printing.phrase import definitions
from theorycheck.terms.printing.plain import text
from theorycheck.terms.symbols import Number, Observable, Parameter
from theorycheck.terms.values import Point, holds, value

_Constraints = tuple[tuple[str, Relation], ...]
_Values = tuple[tuple[Parameter, Fraction], ...]


@dataclass(frozen=True)
class Item:
    """An item of an assumption: its `relation` is one inequality between positive quantities.

    `hidden` says that the paper has a constant, and perhaps logs, on the right-hand side; we take it to be
    `constant`. `when` limits the item to the settings that it concerns. An item may name observables, as in
    `eta <= 1 / max_over(x_norm2, i)`. Each run is then placed by it, at every time and index left free.
    """

    id: str
    relation: Relation
    _: KW_ONLY
    hidden: bool = False
    when: Relation | None = None
    constant: Fraction = Fraction(1)

    def __post_init__(self) -> None:
        if not isinstance(term(self.relation), Relational) or self.relation.rel_op in ("==", "!="):
            raise InputError(f"item {self.id} must be one inequality, not {self.relation}")

    @property
    def on_runs(self) -> bool:
        return bool(self.relation.has(Observable))

    def applies(self, point: Point) -> bool:
        """True as well while `point` leaves it open."""
        if self.when is None or any(symbol.name not in point for symbol in self.when.free_symbols):
            return True
        return holds(self.when, point) is not False

    @lru_cache(maxsize=1024)  # noqa: B019  Items live as long as their suite.
    def at_depth(self, depth: int) -> Relation:
        """The relation with its constant written in, and a factor of `depth` to spare if that is hidden."""
        spare = Fraction(depth if self.hidden else 1)
        factor = self.constant * (spare if self.relation.rel_op.startswith(">") else 1 / spare)
        return self.relation.func(self.relation.lhs, rational(factor) * self.relation.rhs, evaluate=False)

    def as_order(self, *, tilde: bool = True) -> Relation | OrderRelation:
        """What the paper assumes, with the constant left hidden, and with `tilde` the logs too."""
        if not self.hidden:
            return expanded(self.relation)
        kind = "Omega" if self.relation.rel_op.startswith(">") else "O"
        return OrderRelation(expanded(self.relation.lhs), expanded(self.relation.rhs), kind, tilde=tilde)


@dataclass(frozen=True)
class PlacedItem:
    id: str
    formula: str
    applies: bool
    holds: bool
    slack: float
    """The large side over the small side. Below 1, it is missed by the reciprocal. NaN if runs decide."""


@dataclass(frozen=True)
class Placement:
    items: tuple[PlacedItem, ...]
    depth: int | None

    @property
    def misses(self) -> list[str]:
        return [item.id for item in self.items if not item.holds]

    @property
    def inside(self) -> bool:
        return not self.misses


@dataclass(frozen=True, eq=False)
class Assumption:
    """What a paper assumes of its parameters, as `items`, under an `id` such as `asm-3.1`.

    A point has depth K if each item with a hidden constant has a factor K to spare and `for_depth` holds.
    `convention` says so in words, for the report. A point is derived by making each of `cheapest` as small as
    can be, in that order. `of_interest` names quantities whose implied bounds are listed. `far_inside` has
    three or more depths, each with values to hold; a step fails if it is refuted at all of them.
    """

    id: str
    items: Sequence[Item]
    _: KW_ONLY
    convention: str = ""
    for_depth: Mapping[str, Relation] = field(default_factory=dict)
    cheapest: Sequence[Quantity] = ()
    of_interest: Sequence[Quantity] = ()
    far_inside: Mapping[int, Mapping[Parameter, Number]] = field(default_factory=dict)

    @property
    def hides_constants(self) -> bool:
        """If it does, a violation inside it must outlast larger ones."""
        return any(item.hidden for item in self.items)

    @property
    def on_parameters(self) -> list[Item]:
        """The items that a point meets or misses before any run."""
        return [item for item in self.items if not item.on_runs]

    def with_constants(self, constants: Mapping[str, Fraction]) -> "Assumption":
        """`constants` has keys such as `asm-3.1/eta`."""
        items = [
            replace(item, constant=constants.get(f"{self.id}/{item.id}", item.constant))
            for item in self.items
        ]
        return replace(self, items=items)

    def relations(self, depth: int, point: Point) -> dict[str, Relation]:
        """All that a point of this depth satisfies, by name, given the values in `point`."""
        items = {item.id: item.at_depth(depth) for item in self.on_parameters if item.applies(point)}
        return {**items, **self.for_depth}

    def cheapest_values(
        self, constraints: Mapping[str, Relation], held: Mapping[Parameter, Number]
    ) -> dict[Parameter, Number]:
        """`held`, and the cheapest values of the other parameters that meet `constraints`."""
        written_out = tuple((name, expanded(relation)) for name, relation in constraints.items())
        symbols = set().union(*(relation.free_symbols for _, relation in written_out))
        costs = tuple(cost for cost in map(expanded, self.cheapest) if cost.free_symbols <= symbols)
        fixed = tuple((each, each.read(number)) for each, number in held.items() if each in symbols)
        return {**dict(_cheapest_point(written_out, costs, fixed)), **held}

    def far_point(self, depth: int) -> Point:
        """The cheapest point of one of the depths in `far_inside`."""
        held = self.far_inside[depth]
        constraints = self.relations(depth, {each.name: each.read(number) for each, number in held.items()})
        values = self.cheapest_values(constraints, held)
        return {each.name: each.read(number) for each, number in values.items()}

    def as_orders(self, *ids: str, tilde: bool = True) -> dict[str, Relation | OrderRelation]:
        """The items, or those named, as hypotheses for a statement about orders of magnitude."""
        orders = {item.id: item.as_order(tilde=tilde) for item in self.on_parameters}
        return {name: orders[name] for name in ids or orders}

    def definitions(self) -> str:
        """The names that the items use, spelt out."""
        return definitions(*(item.relation for item in self.items)).removeprefix(", where ")

    def has_depth(self, point: Point, depth: int) -> bool:
        return all(holds(relation, point) for relation in self.relations(depth, point).values())

    def place(self, point: Point) -> Placement:
        """Membership is decided in exact arithmetic; only the slack is rounded."""
        values = frozenset(point.items())
        placed = tuple(_place(item, values) for item in self.items)
        pairs = zip(placed, self.items, strict=True)
        slacks = [each.slack for each, item in pairs if item.hidden and each.applies and not item.on_runs]
        nearest = round(min([*slacks, 1e9]) if slacks else 1)
        depths = (depth for depth in (nearest, nearest - 1) if depth >= 1 and self.has_depth(point, depth))
        return Placement(placed, next(depths, None))


# Many checks run at the same points, and each asks where they lie.
@lru_cache(maxsize=8192)
def _place(item: Item, values: frozenset[tuple[str, Fraction]]) -> PlacedItem:
    relation, point = item.at_depth(1), dict(values)
    if item.on_runs or not item.applies(point):
        return PlacedItem(item.id, text(relation), applies=item.applies(point), holds=True, slack=math.nan)
    small, large = value(relation.lts, point), value(relation.gts, point)
    slack = large / small if small and math.isfinite(small) else math.inf
    return PlacedItem(item.id, text(relation), applies=True, holds=bool(holds(relation, point)), slack=slack)


def implied_by(assumption: Assumption, point: Point) -> list[str]:
    """Bounds that follow from the items once other parameters are eliminated."""
    items = {item.id: expanded(item.at_depth(1)) for item in assumption.on_parameters if item.applies(point)}
    powers_only = {name: relation for name, relation in items.items() if not relation.has(sympy.log)}
    found = implications(powers_only, keep=[expanded(each) for each in assumption.of_interest])
    return [text(relation) for relation in found]


# Many checks ask for the same point.
@lru_cache(maxsize=1024)
def _cheapest_point(constraints: _Constraints, costs: tuple[Quantity, ...], held: _Values) -> _Values:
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


def _search(constraints: _Constraints, costs: tuple[Quantity, ...], held: _Values) -> _Values:
    whole = {each for _, relation in constraints for each in relation.free_symbols if each.whole}
    return tuple(find_point(dict(constraints), integers=whole, minimise=costs, held=dict(held)).items())


def _awkward(values: _Values, held: _Values) -> set[Parameter]:
    """The parameters that the search gave a value which a float would change."""
    chosen = [(each, number) for each, number in values if (each, number) not in held]
    return {each for each, x in chosen if x.denominator != 1 and Fraction(repr(float(x))) != x}


def _roomier(relation: Relation, around: set[Parameter]) -> Relation:
    """With room for rounding those parameters to four digits."""
    if relation.rel_op == "==" or not relation.free_symbols & around:
        return relation
    return sympy.Le(sympy.Rational(1002, 1000) * relation.lts, relation.gts, evaluate=False)
