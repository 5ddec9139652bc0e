import pytest
import sympy

from theorycheck import Constant, Observable, Parameter, define, exact, for_all
from theorycheck.terms.printing.in_full import in_full

x, loss = Parameter("x", between=(0, 1)), Observable("loss")
shared = sympy.Max(x, 2) + sympy.log(x) / 3


@pytest.mark.parametrize(
    "formula",
    [
        for_all(loss <= define("bound", shared) * exact("0.5"), during=(0, 1 / x)),
        (shared**2 > shared) & (Constant("C", "", value=shared) >= sympy.Symbol("p", positive=True)),
        sympy.Add(x, x, 1, evaluate=False),
    ],
)
def test_it_is_the_text_that_saved_fingerprints_were_made_from(formula):
    assert in_full(formula) == sympy.srepr(formula)
