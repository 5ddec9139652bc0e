"""Goals and hypotheses, split into comparisons of two terms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import sympy
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from theorycheck.symbolic.asymptotic import OrderRelation
from theorycheck.symbolic.orders.reading import Need, Reader, UnsupportedError
from theorycheck.symbolic.orders.terms import Term

Sign = Literal["O", "o", "<=", "<", "==", "!="]


@dataclass(frozen=True)
class Comparison:
    """`small = O(large)`, `small = o(large)`, or a plain relation with `small` on its left."""

    small: Term
    sign: Sign
    large: Term
    tilde: bool = False

    @property
    def plain(self) -> bool:
        return self.sign not in ("O", "o")


@dataclass(frozen=True)
class Statement:
    comparisons: tuple[Comparison, ...]
    needs: tuple[Need, ...]

    @property
    def terms(self) -> list[Term]:
        sides = [side for part in self.comparisons for side in (part.small, part.large)]
        return [*sides, *(term for term, _ in self.needs)]


def conjuncts(statement: Boolean) -> list[Boolean]:
    """The order relations and plain relations that a statement asserts."""
    if isinstance(statement, sympy.And):
        return [part for inner in statement.args for part in conjuncts(inner)]
    if isinstance(statement, OrderRelation | Relational):
        return [statement]
    if isinstance(statement, bool | sympy.logic.boolalg.BooleanAtom):
        return [sympy.Le(0 if statement else 1, 0, evaluate=False)]
    raise UnsupportedError(f"the order solver reads relations joined by 'and', not {statement}")


def read_statement(relations: Sequence[Boolean], reader: Reader) -> Statement:
    needs: list[Need] = []
    comparisons: list[Comparison] = []
    for relation in relations:
        comparisons += _comparisons(relation, *(reader.read(side, needs) for side in relation.args[:2]))
    unsure = (need for need in needs if need[0].sign != 1)
    return Statement(tuple(comparisons), tuple(dict.fromkeys(unsure)))


def _comparisons(relation: Boolean, left: Term, right: Term) -> Iterator[Comparison]:
    if isinstance(relation, OrderRelation):
        if relation.kind not in ("O", "Omega", "Theta", "o", "omega"):
            raise UnsupportedError(f"{relation.kind} is not a kind of order")
        sign: Sign = "o" if relation.kind in ("o", "omega") else "O"
        if relation.kind in ("O", "o", "Theta"):
            yield Comparison(left, sign, right, relation.tilde)
        if relation.kind in ("Omega", "omega", "Theta"):
            yield Comparison(right, sign, left, relation.tilde)
    elif relation.rel_op in (">", ">="):
        yield Comparison(right, relation.rel_op.replace(">", "<"), left)
    else:
        yield Comparison(left, relation.rel_op, right)
