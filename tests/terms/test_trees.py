import json

import pytest
from pydantic import TypeAdapter
from sympy import Abs, E, Rational, Symbol, erf, exp, log, pi, sqrt, symbols

from theorycheck import Decision, O, decide
from theorycheck.terms.trees import as_tree, from_tree

t = Symbol("t", positive=True)
x, y = symbols("x y")


@pytest.mark.parametrize(
    "quantity",
    [Rational(-1, 3), Rational(10**5000 + 1, 7), sqrt(2) + pi / E, t**2 * log(t) / exp(t), erf(Abs(1 - t))],
    ids=range(5),
)
def test_a_value_comes_back_from_json_as_it_was(quantity):
    assert from_tree(json.loads(json.dumps(as_tree(quantity)))) == quantity


@pytest.mark.parametrize("tree", ["__import__('os')", ["sympify", "1"], ["Rational", 1, 2], [], None])
def test_anything_else_is_refused(tree):
    with pytest.raises(ValueError, match="not a formula"):
        from_tree(tree)


@pytest.mark.parametrize(
    ("goal", "given", "grows"), [(x < 1, {"h": x**2 >= 2}, ""), (O(x).contains(x * y), {}, "t")]
)
def test_a_stored_refutation_keeps_the_values_of_its_witness(goal, given, grows):
    decision, adapter = decide(goal, given), TypeAdapter(Decision)
    stored = adapter.validate_json(adapter.dump_json(decision))
    assert (stored, stored.values, stored.grows) == (decision, decision.values, grows)
    assert stored.values.keys() == decision.witness.keys()
