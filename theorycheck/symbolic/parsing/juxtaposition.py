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
_CONTINUED = re.compile(r"\\\\\s*&(?:\s|\\q?quad)*\Z")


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
    # A radical pasted from a PDF has lost the bar that showed how far it reaches.
    is_under_bar = source.text[start_of(left)] in "√∛" and source.text[at] not in "√∛"
    if kind_of(left) == "bare" and (is_under_bar or kind_of(_base(right)) not in _FUNCTIONS):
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
    if (
        _WIDE_GAP.search(before)
        or ("\n" in gap and not source.is_latex)
        or left == "0"
        or (gap and left == "1")
    ):
        raise source.error(at, "write 'and' between two statements, or * between two factors")
    _check_notation(source, left, right, is_spaced=bool(gap))


def _check_notation(source: Source, left: Any, right: Any, *, is_spaced: bool) -> None:
    """Neighbours that are more often a label, a call, a transpose or prose than a product."""
    at, is_named = start_of(right), kind_of(_base(left)) == "NAME" and _base(left) != "e"
    if is_named and kind_of(_bracketed(_base(right))) == "NAME":
        name = _base(left)
        raise source.error(start_of(left), f"unknown function {name}; write {name}*(...) for a product")
    if is_named and kind_of(left) == "power" and _unbraced(left.children[2].children[-1]) == "T":
        raise source.error(at, "variables are real numbers, with no transpose; write x^T * y for a power")
    if left in ("O", "Omega", "Theta"):
        raise source.error(at, f"write {left}(...) for an order, or * for a product")
    if left == "x" and is_spaced and _base(right) == "10":
        raise source.error(start_of(left), "x is a variable; write * for a product, as in 2*10^3")
    for factor in (left, right):
        if is_spaced and kind_of(_bracketed(factor)) in ("NUMBER", "NAME"):
            raise source.error(start_of(factor), "leave out the equation's number, or write * for a product")
        if is_spaced and _is_prose(factor):
            raise source.error(start_of(factor), f"if {factor} is a variable, write * between the factors")


def _bracketed(factor: Any) -> Any:
    """What stands in round or square brackets; None for any other factor."""
    is_group = kind_of(factor) == "group" and factor.children[0] in ("(", "[")
    return sole(factor.children[1]) if is_group else None


def _unbraced(factor: Any) -> Any:
    return sole(factor.children[1]) if kind_of(factor) == "group" and factor.children[0] == "{" else factor


def _is_prose(factor: Any) -> bool:
    """A word as in `n >= 1 integer`, or a function that is not known as in `gelu x`."""
    return (
        kind_of(factor) == "NAME"
        and bool(re.fullmatch("[A-Za-z][a-z]{2,}", factor))
        and factor not in LETTERS
    )


def check_middle(source: Source, side: Any) -> None:
    """A side between two relations. In `x < y \\quad -z < 1` it is the end of one statement and the next."""
    for sign in side.children[1::2]:
        before = source.text[max(0, start_of(sign) - 80) : start_of(sign)]
        is_apart = _WIDE_GAP.search(before) or (not source.is_latex and re.search(r"\n\s*\Z", before))
        if is_apart and not _CONTINUED.search(before):
            raise source.error(start_of(sign), "write 'and' between two statements, or close up this gap")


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
    if kind_of(last) == "bare" and kind_of(_base(divisor)) not in _FUNCTIONS:
        name, argument = last.children[0].children[0], last.children[1]
        is_clear = (name == "sqrt" and argument != "1") if kind_of(argument) == "NUMBER" else not is_tight
        if is_clear:
            return
        raise source.error(
            at, f"where the argument of {name} ends is ambiguous; write {name}(x/y) or {name}(x)/y"
        )
    if kind_of(last) == "power" and is_tight and kind_of(divisor) == "NUMBER":
        *signs, exponent = last.children[2].children
        if exponent == "1" or (signs and (kind_of(exponent) == "NUMBER" or last.children[0] == "e")):
            raise source.error(at, "where the exponent ends is ambiguous; write x^(1/2) or (x^1)/2")
