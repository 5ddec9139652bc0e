"""Refuse the products and quotients that people read in two ways, such as 1/2x and log x y."""

from typing import Any

from lark import Token, Tree

from theorycheck.symbolic.parsing.grammar import start_of
from theorycheck.symbolic.parsing.source import Source

_FUNCTIONS = ("call", "bare", "root")


def kind_of(node: Any) -> str:
    """The rule or the token type."""
    return str(node.data) if isinstance(node, Tree) else node.type if isinstance(node, Token) else ""


def sole(node: Any) -> Any:
    """The one factor that a sum consists of, or else the largest part with several."""
    while kind_of(node) in ("sum", "term", "run") and len(node.children) == 1:
        node = node.children[0]
    return node


def _base(factor: Any) -> Any:
    return factor.children[0] if kind_of(factor) == "power" else factor


def _is_numeric_fraction(factor: Any) -> bool:
    if kind_of(factor) != "fraction":
        return False
    return all(kind_of(sole(group.children[1])) == "NUMBER" for group in factor.children[1:])


def check_neighbours(source: Source, left: Any, right: Any) -> None:
    """Two factors with no sign between them."""
    at = start_of(right)
    if kind_of(left) == "bare" and kind_of(_base(right)) not in _FUNCTIONS:
        name = left.children[0].children[0]
        raise source.error(
            at, f"where the argument of {name} ends is ambiguous; write {name}(x*y) or {name}(x)*y"
        )
    if kind_of(right) == "NUMBER" or (kind_of(left) == "NUMBER" and kind_of(_base(right)) == "NUMBER"):
        raise source.error(at, "a sign is missing before this number; write x*2, x^2 or x_2")
    if kind_of(left) == "NUMBER" and _is_numeric_fraction(right):
        raise source.error(at, "this may be a mixed number; write 2 + 1/2 or 2 * (1/2)")
    if kind_of(left) == "power" and not source.text[at - 1].isspace() and not source.is_latex:
        base, _, exponent = left.children
        is_constant = kind_of(base) == "NUMBER" or base == "e"
        if is_constant and kind_of(exponent.children[-1]) in ("NUMBER", "NAME"):
            raise source.error(at, "where the exponent ends is ambiguous; write e^(2*x) or e^2 * x")


def check_division(source: Source, before: Any, slash: Token, after: Any) -> None:
    """The runs of factors on each side of a slash."""
    if len(after.children) > 1:
        raise source.error(
            start_of(after.children[1]), "where the divisor ends is ambiguous; write a/(b*c) or (a/b)*c"
        )
    last, divisor, at = before.children[-1], after.children[0], start_of(slash)
    is_tight = not source.text[at - 1].isspace()
    if kind_of(last) == "bare" and is_tight and kind_of(_base(divisor)) not in _FUNCTIONS:
        name = last.children[0].children[0]
        raise source.error(
            at, f"where the argument of {name} ends is ambiguous; write {name}(x/y) or {name}(x)/y"
        )
    if kind_of(last) == "power" and is_tight and kind_of(divisor) == "NUMBER":
        *signs, exponent = last.children[2].children
        if exponent == "1" or (signs and kind_of(exponent) == "NUMBER"):
            raise source.error(at, "where the exponent ends is ambiguous; write x^(1/2) or (x^1)/2")
