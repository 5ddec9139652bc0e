import re

import pytest
import sympy
from sympy.parsing.sympy_parser import auto_number, auto_symbol, convert_xor, parse_expr, rationalize

from theorycheck.symbolic.asymptotic import OrderRelation

FUNCTIONS = {"max": sympy.Max, "min": sympy.Min, "abs": sympy.Abs, "e": sympy.E}
SYMPY = {
    name: getattr(sympy, name) for name in ("log", "exp", "sqrt", "Symbol", "Integer", "Rational", "sin")
}


def expression(text):
    rules = (auto_symbol, auto_number, rationalize, convert_xor)
    return parse_expr(text, dict(FUNCTIONS), rules, dict(SYMPY))


def statement(text):
    if order := re.fullmatch(r"(.*?) = (O|Omega|Theta|o|omega)(~?)\((.*)\)", text.strip()):
        return OrderRelation(expression(order[1]), expression(order[4]), order[2], bool(order[3]))
    parts = re.split(r" (<=|>=|<|>|!=|=) ", text.strip())
    sides = [expression(side) for side in parts[::2]]
    links = zip(sides, sides[1:], parts[1::2], strict=False)
    return sympy.And(*(sympy.Rel(a, b, "==" if op == "=" else op, evaluate=False) for a, b, op in links))


@pytest.fixture
def read():
    """(goal, hypotheses named h1, h2, ...) from the tests' own text, so that no parser is under test here."""

    def problem(goal, given=""):
        parts = [part for part in given.split(";") if part.strip()]
        return statement(goal), {f"h{i}": statement(part) for i, part in enumerate(parts, 1)}

    return problem
