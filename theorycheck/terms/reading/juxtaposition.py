"""Refuse neighbours that look like a product or a quotient, but are more likely something else."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from theorycheck.terms.reading.grammar import base_of, bracketed, kind_of, sole, start_of
from theorycheck.terms.reading.source import Source
from theorycheck.terms.reading.vocabulary import LETTERS

_GAP = re.compile(r"(?:\s|\\[,;: ])+\Z")
_WIDE_GAP = re.compile(r"(?:\\q?quad|[&$]|\\[(\[])(?:\s|\\left|\\[bB]igg?l?|\\[,;:! ])*$")
_CONTINUED = re.compile(r"\\\\\s*&(?:\s|\\q?quad)*\Z")


def factors_of(side: Any) -> list[Any]:
    inner = sole(side)
    return list(inner.children) if kind_of(inner) == "run" else [inner]


def check_derivative(source: Source, above: Sequence[Any], below: Sequence[Any], at: int) -> None:
    """The factors of a quotient such as d/dx or dy/dx."""
    if len(below) > 1 and below[0] in ("d", "D") and any(base_of(factor) == below[0] for factor in above):
        raise source.error(at, "derivatives are not supported; write the derivative out")


def check_neighbours(source: Source, left: Any, right: Any) -> None:
    """Two factors with no sign between them."""
    at = start_of(right)
    before = source.text[max(0, at - 80) : at]
    gap = "".join(_GAP.findall(before))
    after_script = source.is_latex and re.search(r"[_^](?:\{[^{}]*\}|[A-Za-z0-9]|\\[A-Za-z]+) ?\Z", before)
    is_number = kind_of(right) == "NUMBER" or kind_of(left) == kind_of(base_of(right)) == "NUMBER"
    if is_number and not after_script:
        raise source.error(at, "a sign is missing before this number; write x*2, x^2 or x_2")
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
    at, is_named = start_of(right), kind_of(base_of(left)) == "NAME" and base_of(left) != "e"
    if is_named and kind_of(bracketed(base_of(right))) in ("NAME", "NUMBER"):
        name = base_of(left)
        raise source.error(start_of(left), f"unknown function {name}; write {name}*(...) for a product")
    is_raised = kind_of(left) == "power" and _unbraced(left.children[2].children[-1]) == "T"
    if is_raised and (is_named or _may_be_vector(base_of(left))):
        raise source.error(at, "variables are real numbers, with no transpose; write x^T * y for a power")
    if left in ("O", "Omega", "Theta"):
        raise source.error(at, f"write {left}(...) for an order, or * for a product")
    if left == "x" and is_spaced and base_of(right) == "10":
        raise source.error(start_of(left), "x is a variable; write * for a product, as in 2*10^3")
    for factor in (left, right):
        if is_spaced and kind_of(bracketed(factor)) in ("NUMBER", "NAME"):
            raise source.error(start_of(factor), "leave out the equation's number, or write * for a product")
        if is_spaced and _is_prose(factor):
            raise source.error(start_of(factor), f"if {factor} is a variable, write * between the factors")


def _may_be_vector(factor: Any) -> bool:
    """(x - y) or (2x + y), but not (1 - q) or (a/b)."""
    if bracketed(factor) is None:
        return False
    terms = factor.children[1].children[::2]
    return not any(kind_of(sole(term)) in ("NUMBER", "fraction") or "/" in term.children for term in terms)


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
