"""Build a statement from its parse tree: chains, lists, intervals and orders of magnitude."""

import re
from typing import Any

import sympy
from lark import Token, Tree
from sympy import Expr
from sympy.logic.boolalg import Boolean

from theorycheck.terms.asymptotic import Kind, Order, OrderRelation
from theorycheck.terms.reading import limits
from theorycheck.terms.reading.expressions import Builder
from theorycheck.terms.reading.grammar import kind_of, sole, start_of
from theorycheck.terms.reading.juxtaposition import check_middle
from theorycheck.terms.reading.source import Source
from theorycheck.terms.reading.unevaluated import in_order
from theorycheck.terms.reading.vocabulary import ORDERS

_CLASSES = {"<": sympy.Lt, "<=": sympy.Le, ">": sympy.Gt, ">=": sympy.Ge, "=": sympy.Eq, "!=": sympy.Ne}
_SIGN_KINDS: dict[str, Kind] = {"≲": "O", "≳": "Omega", "≍": "Theta"}
_DIRECTIONS = {"<": 1, "<=": 1, "≲": 1, ">": -1, ">=": -1, "≳": -1}
_BOUNDS: dict[tuple[int, Kind], Kind] = {
    (1, "O"): "O",
    (1, "o"): "o",
    (1, "Theta"): "O",
    (-1, "Omega"): "Omega",
    (-1, "omega"): "omega",
    (-1, "Theta"): "Omega",
}
"""What x <= K(y) (direction 1) and x >= K(y) (direction -1) say."""


def build_statement(source: Source, tree: Tree[Token]) -> Boolean:
    """True for a statement that only says that its variables are real."""
    builder = Builder(source)
    clauses: list[Any] = tree.children[::2]
    separators: list[Any] = [*tree.children[1::2], None]
    relations: list[Boolean] = []
    shared: list[Boolean] = []
    subjects: list[Any] = []
    for clause, separator, following in zip(clauses, separators, [*clauses[1:], None], strict=True):
        if separator is not None and source.text.startswith((",", "∧", r"\wedge"), start_of(separator)):
            shared += _shared_bounds(builder, clause, separator, following)
        first, *rest = clause.children
        if not rest:
            if (
                separator != ","
                or kind_of(_magnitude(first)) != "NAME"
                or (relations and _may_continue(tree, clause))
            ):
                raise builder.refuse(first, "this is not a statement: it needs a relation such as <=, = or >")
            subjects.append(first)
            continue
        if subjects and (len(rest) > 2 or kind_of(_magnitude(first)) != "NAME"):
            raise builder.refuse(first, "a list of names takes one relation, as in a, b > 0")
        for subject in [*subjects, first]:
            relations += _chain(builder, [subject, *rest])
            if len(relations) > limits.RELATIONS:
                raise builder.refuse(subject, f"more than {limits.RELATIONS} relations in one statement")
        subjects = []
    return in_order(sympy.And, list(dict.fromkeys(relations + shared))) if relations else sympy.true


def _may_continue(tree: Tree[Token], clause: Any) -> bool:
    """Whether a lone name could belong to the relation before it, as b does in 0 < a, b, c < 1."""
    position = next(i for i, child in enumerate(tree.children) if child is clause)
    before: Any = tree.children[position - 2]
    is_listed = tree.children[position - 1] == ","
    return is_listed and len(before.children) > 1 and kind_of(_magnitude(before.children[-1])) == "NAME"


def _shared_bounds(builder: Builder, clause: Any, comma: Token, following: Any) -> list[Boolean]:
    """What 0 < a, b < 1 adds if it is a list. A comma may also group digits, and a wedge be a minimum."""
    source, at = builder.source, start_of(comma)
    if re.match("[0-9],[0-9]", source.text[at - 1 :]):
        raise builder.refuse(comma, "write numbers without commas, as in 1000 or 0.5")
    if len(clause.children) == 1 or len(following.children) == 1:
        return []
    last, first = clause.children[-1], following.children[0]
    same_way = _DIRECTIONS.get(clause.children[-2], 0) * _DIRECTIONS.get(following.children[1], 0) == 1
    kinds = {kind_of(_magnitude(side)) for side in (last, first)}
    is_list = kinds == {"NAME"} or (kinds == {"power"} and kind_of(sole(clause.children[-3])) == "NUMBER")
    is_repeated = first in clause.children or last in following.children
    is_apart = re.match(r",\s*\\q?quad", source.text[at:])
    if not same_way or not is_list or is_apart or last == first or (is_repeated and comma == ","):
        return []
    advice = "this has two readings; write 'and', or a list as in a, b in (0, 1)"
    if comma != ",":
        raise builder.refuse(comma, "this has two readings; write 'and', or min(a, b)")
    if not source.choose((clause, following), at, advice):
        return []
    return _chain(builder, [*clause.children[-3:-1], first]) + _chain(
        builder, [last, *following.children[1:3]]
    )


def _magnitude(side: Any) -> Any:
    """x, of both x and |x|."""
    return sole(sole(side).children[1]) if kind_of(sole(side)) == "bars" else sole(side)


def _chain(builder: Builder, parts: list[Any]) -> list[Boolean]:
    signs = parts[1::2]
    direction = 0
    for sign in signs:
        if len(signs) > 1 and (sign in ("!=", "∈") or _DIRECTIONS.get(sign, 0) * direction < 0):
            raise builder.refuse(
                sign, "a chain must run one way, as in a < b <= c; join the parts with 'and'"
            )
        direction = _DIRECTIONS.get(sign, direction)
    if signs == ["∈"] and kind_of(sole(parts[2])) != "order":
        return _interval(builder, builder.build(parts[0]), sole(parts[2]))
    for middle in parts[2:-1:2]:
        check_middle(builder.source, middle)
    sides = [_side(builder, part) for part in parts[::2]]
    return [_relate(builder, *triple) for triple in zip(sides, signs, sides[1:], strict=False)]


def _side(builder: Builder, node: Any) -> Expr | Order:
    if kind_of(sole(node)) != "order":
        return builder.build(node)
    name, group = sole(node).children
    return Order(ORDERS[name.rstrip("~")], builder.build(group), name.endswith("~"))


def _relate(builder: Builder, left: Expr | Order, sign: Token, right: Expr | Order) -> Boolean:
    direction = _DIRECTIONS.get(sign, 0)
    if isinstance(left, Order):
        if isinstance(right, Order):
            # O(f) = O(g) says that whatever is O(f) is O(g), which is to say f = O(g).
            if (
                sign != "="
                or left.kind != right.kind
                or left.kind in ("o", "omega")
                or left.tilde > right.tilde
            ):
                raise builder.refuse(sign, "compare a quantity with an order, as in f = O(g)")
            return right.contains(left.of)
        if not direction:
            raise builder.refuse(sign, "put the order on the right, as in x = O(y)")
        left, right, direction = right, left, -direction
    if not isinstance(right, Order):
        if sign in _SIGN_KINDS:
            return OrderRelation(left, right, _SIGN_KINDS[sign])
        return _CLASSES[sign](left, right, evaluate=False)
    if sign in ("=", "∈"):
        return right.contains(left)
    if not direction:
        raise builder.refuse(sign, "an order takes =, <=, >= or 'in'")
    if (direction, right.kind) not in _BOUNDS:
        meant = "O" if direction > 0 else "Omega"
        raise builder.refuse(
            sign,
            f"{right.kind}(y) is no bound from {'above' if direction > 0 else 'below'}; "
            f"write x = {meant}{'~' * right.tilde}(y) if that is meant",
        )
    return OrderRelation(left, right.of, _BOUNDS[direction, right.kind], right.tilde)


def _interval(builder: Builder, member: Expr, group: Any) -> list[Boolean]:
    if kind_of(group) != "group" or len(group.children) != 5 or group.children[0] not in ("(", "["):
        raise builder.refuse(group, "expected an interval such as (0, 1], or an order such as O(n)")
    opening, low, _, high, closing = group.children
    relations = []
    if _leaves(low) != ["-", "∞"]:
        relations.append(
            _CLASSES["<" if opening == "(" else "<="](builder.build(low), member, evaluate=False)
        )
    if _leaves(high) not in (["∞"], ["+", "∞"]):
        relations.append(
            _CLASSES["<" if closing == ")" else "<="](member, builder.build(high), evaluate=False)
        )
    return relations


def _leaves(side: Any) -> list[Any]:
    """The signs and the sole factor of a side that is one term."""
    return [sole(child) for child in side.children[0].children] if len(side.children) == 1 else []
