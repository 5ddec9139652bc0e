import pickle
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from toys import i, n, v, x

from theorycheck import InputError, Probe, define, exact, first, for_all, max_over, t
from theorycheck.terms.operators import closed
from theorycheck.terms.printing.phrase import definitions
from theorycheck.terms.printing.plain import text
from theorycheck.terms.symbols import Parameter, read_number, write_number
from theorycheck.terms.values import holds, value


def test_an_assumption_on_a_parameter_is_kept_and_can_be_violated():
    assert holds(n > 0, {"n": Fraction(-5)}) is False


def test_a_missing_value_is_an_error_not_a_silent_no_op():
    with pytest.raises(InputError, match="needs a value for n"):
        value(n + 1, {"m": Fraction(1)})


def test_large_integers_are_exact():
    d = Parameter("d", whole=True)
    assert holds(d >= n**4, {"n": Fraction(100_000), "d": Fraction(10**20)}) is True
    assert holds(d >= n**4, {"n": Fraction(100_000), "d": Fraction(10**20 - 1)}) is False


def test_a_bound_that_underflows_is_still_compared():
    assert holds(2 * sympy.exp(-n) > sympy.exp(-n), {"n": Fraction(1000)}) is True


def test_an_undefined_relation_is_neither_true_nor_false():
    assert holds(sympy.log(n - 3) > 0, {"n": Fraction(1)}) is None


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: closed(n ** (1 / 3), "it"), "is a float"),
        (lambda: closed(x == 1, "it"), "already False"),
        (lambda: closed(v <= 1, "the probe"), "leaves i, t unbound"),
        (lambda: for_all(x <= 1, i), "does not depend"),
        (lambda: for_all(v, i), "takes a relation"),
        (lambda: max_over(v <= 1, i), "takes a quantity"),
        (lambda: max_over(x, t), "needs axes, or a window"),
        (lambda: first(v <= 1), "in t alone"),
        (lambda: Probe("p", x.at(1), on=None), "needs a relation"),
        (lambda: closed("__import__('os')", "it"), "not a formula"),
    ],
)
def test_a_malformed_formula_is_refused_where_it_is_written(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_decimals_print_as_written_and_definitions_follow():
    relation = for_all(v >= exact("0.24"), i, during=(0, define("T", 2 * n)))
    assert (
        text(relation) + definitions(relation)
        == "for all t in [0, T]: for all i: v[i] >= 0.24, where T = 2*n"
    )


def test_a_formula_reaches_a_worker_unchanged():
    relation = for_all(v >= exact("0.24") * x.at(first(x >= n)), i, during=(0, n))
    copy = pickle.loads(pickle.dumps(relation))
    assert sympy.srepr(copy) == sympy.srepr(relation)
    assert copy.atoms(Parameter).pop().whole


@settings(derandomize=True, deadline=None, database=None)
@given(st.fractions(min_value=Fraction(1, 10**20), max_value=10**24, max_denominator=10**20))
def test_a_written_number_reads_back_exactly(number):
    assert read_number("x", write_number(number)) == number


@pytest.mark.parametrize("written", ["nan", "inf", "", " ", "1/0", "0x10", "1e999", "1,5", "2**3"])
def test_text_that_is_not_a_number_is_refused(written):
    with pytest.raises(InputError, match="eta"):
        read_number("eta", written)
