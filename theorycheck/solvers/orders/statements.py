"""Goals and hypotheses, split into comparisons of two terms."""

from dataclasses import dataclass
from typing import Literal

import sympy
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanAtom

from theorycheck.terms.asymptotic import OrderRelation
from theorycheck.terms.formula import Relation
from theorycheck.terms.normal.holding import ProductReader
from theorycheck.terms.normal.products import Product
from theorycheck.terms.normal.reading import Need

Sign = Literal["O", "o", "<=", "<", "==", "!="]

_MIRRORED = {"Omega": "O", "omega": "o", ">=": "<=", ">": "<"}


class NoVerdict(Exception):
    """The order solver gives up on the whole problem, for the reason in the message."""


@dataclass(frozen=True)
class OrderComparison:
    """`small = O(large)`, `small = o(large)`, or a plain relation with `small` on its left."""

    small: Product
    sign: Sign
    large: Product
    tilde: bool = False
    needs: tuple[Need[Product], ...] = ()

    @property
    def plain(self) -> bool:
        return self.sign not in ("O", "o")

    @property
    def terms(self) -> list[Product]:
        return [self.small, self.large, *(need.term for need in self.needs)]


def conjuncts(statement: Relation) -> list[Relation]:
    """The relations that a statement asserts. A Theta is two."""
    if isinstance(statement, sympy.And):
        return [part for inner in statement.args for part in conjuncts(inner)]
    if isinstance(statement, OrderRelation):
        if statement.kind not in ("O", "Omega", "Theta", "o", "omega"):
            raise NoVerdict(f"{statement.kind} is not a kind of order")
        kinds = ("O", "Omega") if statement.kind == "Theta" else (statement.kind,)
        return [OrderRelation(statement.lhs, statement.rhs, kind, statement.tilde) for kind in kinds]
    if isinstance(statement, Relational):
        return [statement]
    if isinstance(statement, bool | BooleanAtom):
        return [sympy.Le(0 if statement else 1, 0, evaluate=False)]
    raise NoVerdict(f"the order solver reads relations joined by 'and', not {statement}")


def read_relation(relation: Relation, reader: ProductReader) -> OrderComparison:
    left, right = reader.read(*relation.args[:2])
    unsure = tuple(dict.fromkeys(need for need in reader.needs if need.term.sign != 1))
    is_order = isinstance(relation, OrderRelation)
    sign = relation.kind if is_order else relation.rel_op
    if sign in _MIRRORED:
        left, sign, right = right, _MIRRORED[sign], left
    return OrderComparison(left, sign, right, is_order and relation.tilde, unsure)


def domain(relation: Relation) -> list[Relation]:
    """What it takes for the relation to be defined, inner parts first, unless its form shows it."""
    needs = read_relation(relation, ProductReader()).needs
    return [sympy.Rel(need.part, 0, need.sign, evaluate=False) for need in needs]


def like_signs(relation: Relation) -> list[Relation]:
    """That the sides of a lower bound have one sign, unless their form shows it.

    Some authors take Omega of the absolute value and others of the value, so a verdict must suit both.
    """
    if not isinstance(relation, OrderRelation) or relation.kind not in ("Omega", "omega"):
        return []
    comparison = read_relation(relation, ProductReader())
    product = comparison.small * comparison.large
    if product.coefficient >= 0 and not product.signed:
        return []
    both = relation.lhs if comparison.small.sign == 1 else sympy.Mul(*relation.args[:2], evaluate=False)
    return [sympy.Ge(both, 0, evaluate=False)]
