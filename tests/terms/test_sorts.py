import pytest
import sympy
from toys import i, n, v, x

from theorycheck import InputError, O, Observable, Parameter, define, first, for_all, indicator, max_over, t
from theorycheck.terms.reading.read import read_problem
from theorycheck.terms.sorts import sort_of


@pytest.mark.parametrize(
    ("formula", "domain", "axes"),
    [
        (Parameter("eta"), "real", []),
        (n, "whole", []),
        (i, "whole", [i]),
        (v, "real", [t, i]),
        (Observable("label", [i], fixed=True), "real", [i]),
        (define("twice", 2 * v), "real", [t, i]),
        (v <= x, "truth", [t, i]),
        (indicator(v <= 1), "real", [t, i]),
        (max_over(v, i), "real", [t]),
        (v.at(first(x > n)), "real", [i]),
        (for_all(v <= 1, during=(0, n)), "truth", [i]),
        (O(n).contains(x), "truth", [t]),
        (read_problem("0 < a < 1").goal, "truth", []),
    ],
    ids=str,
)
def test_a_formula_has_its_domain_and_the_axes_that_nothing_binds(formula, domain, axes):
    assert sort_of(formula) == (domain, frozenset(axes))


@pytest.mark.parametrize("operator", [for_all, max_over])
def test_a_tuple_is_neither_a_relation_nor_a_quantity(operator):
    with pytest.raises(InputError, match="takes a"):
        operator(sympy.Tuple(v <= 1, v >= 0), i)


def test_a_quantifier_a_range_and_an_order_are_read_as_a_claim_writes_them():
    a, b = sympy.symbols("a b")
    problem = read_problem(r"\forall a \in (0, \infty): a \le b")
    assert (problem.goal, problem.given) == (a <= b, {"H1": sympy.Lt(0, a)})
    assert read_problem(r"a = \tilde{O}(b)").goal == O(b, tilde=True).contains(a)
