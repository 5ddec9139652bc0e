import inspect
import itertools
import sys

import sympy
from sympy import Abs, Rational, exp, log, oo

from theorycheck import Parameter, define, exact
from theorycheck.terms.unknown import could_be_anything

ASSUMPTIONS = sys.modules["sympy.core.assumptions"]
x, z, positive = Parameter("x"), sympy.Symbol("z"), sympy.Symbol("p", positive=True)


def answers():
    sympy.core.cache.clear_cache()
    # Without 0, as sympy holds that an unevaluated 0*x is not zero.
    atoms = [x, exact("0.5"), define("y", x), positive, Abs(z), exp(z), log(z), Rational(-1, 2), 2, oo]
    parts = [
        head(*pair, evaluate=False)
        for head in (sympy.Add, sympy.Mul, sympy.Pow)
        for pair in itertools.permutations(atoms, 2)
    ]
    facts = sorted(ASSUMPTIONS._assume_defined)
    return [[getattr(part, f"is_{fact}") for fact in facts] for part in parts if could_be_anything(part)]


def test_sympy_left_to_itself_gives_the_same_answers(monkeypatch):
    spared = answers()
    monkeypatch.setattr(ASSUMPTIONS, "_ask", inspect.getclosurevars(ASSUMPTIONS._ask).nonlocals["ask"])
    assert len(spared) > 100
    assert answers() == spared


def test_what_has_a_range_or_an_assumption_is_still_asked_about():
    assert (positive + 1).is_positive
    assert (2 * Abs(x) + 1).is_extended_positive
    assert exp(x).is_zero is False
