"""Refuse neighbours that look like a product or a quotient, but are more likely something else."""

import re
from collections.abc import Sequence
from itertools import pairwise

from theorycheck.terms.reading.nodes import NOTHING, Node
from theorycheck.terms.reading.source import Span
from theorycheck.terms.reading.spellings import LETTERS

_GAP = re.compile(r"(?:\s|\\[,;: ])+\Z")
_WIDE_GAP = re.compile(r"(?:\\q?quad|[&$]|\\[(\[])(?:\s|\\left|\\[bB]igg?l?|\\[,;:! ])*$")
_CONTINUED = re.compile(r"\\\\\s*&(?:\s|\\q?quad)*\Z")


def factors_of(group: Node) -> Sequence[Node]:
    return group.inside.children if group.inside.kind == "run" else [group.inside]


def check_derivative(above: Sequence[Node], below: Sequence[Node], place: Span) -> None:
    """The factors of a quotient such as d/dx or dy/dx."""
    if len(below) > 1 and below[0].text in ("d", "D") and any(factor.base == below[0] for factor in above):
        raise place.error("derivatives are not supported; write the derivative out")


def check_neighbours(left: Node, right: Node) -> None:
    """Two factors with no sign between them may be a label, a call, a transpose or prose."""
    before, is_latex = right.before, right.source.is_latex
    gap = "".join(_GAP.findall(before))
    after_script = is_latex and re.search(r"[_^](?:\{[^{}]*\}|[A-Za-z0-9]|\\[A-Za-z]+) ?\Z", before)
    is_number = right.kind == "NUMBER" or left.kind == right.base.kind == "NUMBER"
    if is_number and not after_script:
        raise right.error("a sign is missing before this number; write x*2, x^2 or x_2")
    is_apart = _WIDE_GAP.search(before) or ("\n" in gap and not is_latex)
    if is_apart or left.text == "0" or (gap and left.text == "1"):
        raise right.error("write 'and' between two statements, or * between two factors")
    is_named = left.base.kind == "NAME" and left.base.text != "e"
    if is_named and right.base.bracketed.kind in ("NAME", "NUMBER"):
        name = left.base.text
        raise left.error(f"unknown function {name}; write {name}*(...) for a product")
    is_raised = left.kind == "power" and left.children[2].children[-1].unbraced.text == "T"
    if is_raised and (is_named or _may_be_vector(left.base)):
        raise right.error("variables are real numbers, with no transpose; write x^T * y for a power")
    if left.text in ("O", "Omega", "Theta"):
        raise right.error(f"write {left.text}(...) for an order, or * for a product")
    if left.text == "x" and gap and right.base.text == "10":
        raise left.error("x is a variable; write * for a product, as in 2*10^3")
    for factor in (left, right):
        if gap and factor.bracketed.kind in ("NUMBER", "NAME"):
            raise factor.error("leave out the equation's number, or write * for a product")
        if gap and _is_prose(factor):
            raise factor.error(f"if {factor.text} is a variable, write * between the factors")


def _may_be_vector(factor: Node) -> bool:
    """(x - y) or (2x + y), but not (1 - q) or (a/b)."""
    if factor.bracketed is NOTHING:
        return False
    terms = factor.children[1].children[::2]
    is_divided = any(part.kind == "OVER" for term in terms for part in term.children)
    return not (is_divided or any(term.sole.kind in ("NUMBER", "fraction") for term in terms))


def _is_prose(factor: Node) -> bool:
    """A word as in `n >= 1 integer`, or a function that is not known as in `gelu x`."""
    is_word = factor.kind == "NAME" and re.fullmatch("[A-Za-z][a-z]{2,}", factor.text)
    return bool(is_word) and factor.text not in LETTERS


def check_middle(side: Node) -> None:
    """A side between two relations. In `x < y \\quad -z < 1` it is the end of one statement and the next."""
    for sign in side.children[1::2]:
        before = sign.before
        is_apart = _WIDE_GAP.search(before) or (not sign.source.is_latex and re.search(r"\n\s*\Z", before))
        if is_apart and not _CONTINUED.search(before):
            raise sign.error("write 'and' between two statements, or close up this gap")


def check_signs(term: Sequence[Node]) -> None:
    for first, second in pairwise(term):
        if second.kind != "SIGN" or first.kind not in ("SIGN", "TIMES"):
            continue
        if first.onward.startswith("+-"):
            raise first.error("+- may mean plus or minus; write + (-x), or state each sign on its own")
        if re.fullmatch(r"\S[*∗⋆]\s", first.before[-1:] + first.onward[:2]):
            raise first.error("write w^* for a starred name, or w*(-x) for a product")
