"""Goals and hypotheses, split into comparisons of two terms."""

from dataclasses import dataclass
from typing import Literal

import sympy
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean, BooleanAtom

from theorycheck.solvers.orders.reading import Need, Reader, UnsupportedError
from theorycheck.solvers.orders.terms import Term
from theorycheck.terms.asymptotic import OrderRelation

Sign = Literal["O", "o", "<=", "<", "==", "!="]

_MIRRORED = {"Omega": "O", "omega": "o", ">=": "<=", ">": "<"}


@dataclass(frozen=True)
class Comparison:
    """`small = O(large)`, `small = o(large)`, or a plain relation with `small` on its left."""

    small: Term
    sign: Sign
    large: Term
    tilde: bool = False
    needs: tuple[Need, ...] = ()

    @property
    def plain(self) -> bool:
        return self.sign not in ("O", "o")

    @property
    def terms(self) -> list[Term]:
        return [self.small, self.large, *(need.term for need in self.needs)]


def conjuncts(statement: Boolean) -> list[Boolean]:
    """The relations that a statement asserts. A Theta is two."""
    if isinstance(statement, sympy.And):
        return [part for inner in statement.args for part in conjuncts(inner)]
    if isinstance(statement, OrderRelation):
        if statement.kind not in ("O", "Omega", "Theta", "o", "omega"):
            raise UnsupportedError(f"{statement.kind} is not a kind of order")
        kinds = ("O", "Omega") if statement.kind == "Theta" else (statement.kind,)
        return [OrderRelation(statement.lhs, statement.rhs, kind, statement.tilde) for kind in kinds]
    if isinstance(statement, Relational):
        return [statement]
    if isinstance(statement, bool | BooleanAtom):
        return [sympy.Le(0 if statement else 1, 0, evaluate=False)]
    raise UnsupportedError(f"the order solver reads relations joined by 'and', not {statement}")


def read_relation(relation: Boolean, reader: Reader) -> Comparison:
    needs: list[Need] = []
    left, right = (reader.read(side, needs) for side in relation.args[:2])
    unsure = tuple(dict.fromkeys(need for need in needs if need.term.sign != 1))
    is_order = isinstance(relation, OrderRelation)
    sign = relation.kind if is_order else relation.rel_op
    if sign in _MIRRORED:
        left, sign, right = right, _MIRRORED[sign], left
    return Comparison(left, sign, right, is_order and relation.tilde, unsure)


def domain(relation: Boolean) -> list[Boolean]:
    """What it takes for the relation to be defined, inner parts first, unless its form shows it."""
    needs = read_relation(relation, Reader()).needs
    return [sympy.Rel(need.part, 0, need.sign, evaluate=False) for need in needs]


def like_signs(relation: Boolean) -> list[Boolean]:
    """That the sides of a lower bound have one sign, unless their form shows it.

    Some authors take Omega of the absolute value and others of the value, so a verdict must suit both.
    """
    if not isinstance(relation, OrderRelation) or relation.kind not in ("Omega", "omega"):
        return []
    comparison = read_relation(relation, Reader())
    product = comparison.small * comparison.large
    if product.coefficient >= 0 and not product.signed:
        return []
    both = relation.lhs if comparison.small.sign == 1 else sympy.Mul(*relation.args[:2], evaluate=False)
    return [sympy.Ge(both, 0, evaluate=False)]
