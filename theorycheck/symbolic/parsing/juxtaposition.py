"""Refuse the products and quotients that people read in two ways, such as 1/2x and log x y."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from lark import Token, Tree

from theorycheck.symbolic.parsing.grammar import start_of
from theorycheck.symbolic.parsing.source import Source
from theorycheck.symbolic.parsing.vocabulary import LETTERS

_FUNCTIONS = ("call", "bare", "root")
_GAP = re.compile(r"(?:\s|\\[,;: ])+\Z")
_WIDE_GAP = re.compile(r"(?:\\q?quad|[&$]|\\[(\[])(?:\s|\\left|\\[bB]igg?l?|\\[,;:! ])*$")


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


def is_derivative(top: Any, bottom: Any) -> bool:
    """Whether a fraction looks like d/dx or dy/dx."""
    above, below = (sole(group.children[1]) for group in (top, bottom))
    if kind_of(below) != "run" or len(below.children) != 2 or below.children[0] != "d":
        return False
    return bool(_base(above.children[0] if kind_of(above) == "run" else above) == "d")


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
    before = source.text[max(0, at - 80) : at]
    gap = "".join(_GAP.findall(before))
    if kind_of(left) == "power" and not gap and source.text[at] != "\\":
        base, _, exponent = left.children
        is_constant = kind_of(base) == "NUMBER" or base == "e"
        if is_constant and kind_of(exponent.children[-1]) in ("NUMBER", "NAME"):
            raise source.error(at, "where the exponent ends is ambiguous; write e^(2*x) or e^2 * x")
    if kind_of(_base(left)) == "NAME" and source.text[start_of(left)] in "ΣΠ":
        raise source.error(start_of(left), "sums and products over an index are not supported; name the term")
    if _WIDE_GAP.search(before) or ("\n" in gap and not source.is_latex) or (gap and left in ("0", "1")):
        raise source.error(at, "write 'and' between two statements, or * between two factors")
    if gap and _is_equation_number(right):
        raise source.error(at, "leave out the equation's number, or write * before a factor")
    for factor in (left, right):
        if gap and _is_prose(factor):
            raise source.error(start_of(factor), f"if {factor} is a variable, write * between the factors")


def _is_equation_number(factor: Any) -> bool:
    return kind_of(factor) == "group" and kind_of(sole(factor.children[1])) == "NUMBER"


def _is_prose(factor: Any) -> bool:
    """A word as in `n >= 1 integer`, or a function that is not known as in `gelu x`."""
    return (
        kind_of(factor) == "NAME"
        and bool(re.fullmatch("[A-Za-z][a-z]{2,}", factor))
        and factor not in LETTERS
    )


def check_signs(source: Source, term: Sequence[Any]) -> None:
    for first, second in pairwise(term):
        if kind_of(second) != "SIGN" or kind_of(first) not in ("SIGN", "TIMES"):
            continue
        at = start_of(first)
        if source.text[at : at + 2] == "+-":
            raise source.error(at, "+- may mean plus or minus; write + (-x), or state each sign on its own")
        if re.fullmatch(r"\S[*∗⋆]\s", source.text[at - 1 : at + 2]):
            raise source.error(at, "write w^* for a starred name, or w*(-x) for a product")


def check_division(source: Source, before: Any, slash: Token, after: Any) -> None:
    """The runs of factors on each side of a slash."""
    if len(after.children) > 1:
        raise source.error(
            start_of(after.children[1]), "where the divisor ends is ambiguous; write a/(b*c) or (a/b)*c"
        )
    last, divisor, at = before.children[-1], after.children[0], start_of(slash)
    is_tight = not source.text[at - 1].isspace()
    if kind_of(last) == "bare" and is_tight and kind_of(_base(divisor)) not in _FUNCTIONS:
        name, argument = last.children[0].children[0], last.children[1]
        if name == "sqrt" and kind_of(argument) == "NUMBER" and argument != "1":
            return
        raise source.error(
            at, f"where the argument of {name} ends is ambiguous; write {name}(x/y) or {name}(x)/y"
        )
    if kind_of(last) == "power" and is_tight and kind_of(divisor) == "NUMBER":
        *signs, exponent = last.children[2].children
        if exponent == "1" or (signs and kind_of(exponent) == "NUMBER"):
            raise source.error(at, "where the exponent ends is ambiguous; write x^(1/2) or (x^1)/2")
