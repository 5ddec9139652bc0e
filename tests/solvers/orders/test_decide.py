import os
import subprocess
import sys

import pytest
import sympy

from theorycheck.solvers.decide import decide
from theorycheck.terms.asymptotic import O

ASSUMPTION = (
    "d = Omega~(max(n^2, n*mu^2/sigma_p^2)); mu/(sigma_p*sqrt(d)) = O~(1/sqrt(n)); m = Omega~(1); "
    "n = Omega~(1); eta = O~(1/(sigma_p^2*d)); sigma_0 = Omega~(n/(sigma_p*d^(3/4))); "
    "sigma_0 = O~(min(1/(mu*d^(5/8)), 1/(sigma_p*sqrt(d)))); n >= 1; m >= 1; d >= 1"
)
SQUEEZED = "s = Omega(n*d^(-3/4)); s = O(d^(-1/2))"


@pytest.mark.parametrize("tilde", ["~", ""])
@pytest.mark.parametrize(
    ("goal", "outcome", "used"),
    [
        ("d = Omega~(n^4)", "proved", ("H6", "H7")),
        ("d = Omega~(n^5)", "refuted", ()),
        ("sigma_0^2*d = O~(n/(sigma_p^2*d))", "refuted", ()),
        ("n*mu^2/(sigma_p^2*d) = O~(n^(-4))", "proved", ("H6", "H7")),
    ],
)
def test_a_whole_assumption_can_be_the_hypotheses(decided, tilde, goal, outcome, used):
    decision = decided(goal.replace("~", tilde), ASSUMPTION.replace("~", tilde))
    assert (decision.outcome, decision.hypotheses) == (outcome, used)


def test_a_refutation_does_not_lean_on_how_little_a_tilde_asks(decided):
    family = decided("d = Omega~(n^5)", ASSUMPTION).witness
    t = sympy.Symbol("t", positive=True)
    for name in ("n", "m"):
        assert sympy.degree(sympy.sympify(family[name], {"t": t}), t) >= 1


def test_a_certificate_gives_the_power_of_each_hypothesis(decided):
    decision = decided("d = Omega(n^4)", f"m >= 2; {SQUEEZED}")
    assert decision.hypotheses == ("H2", "H3")
    assert "[H2: n = O(s*d^(3/4))]^4 * [H3: s*d^(1/2) = O(1)]^4 gives n^4 = O(d)" in decision.certificate


def test_a_certificate_writes_hidden_logarithms_as_a_tilde(decided):
    decision = decided("x^2 = O~(n^2)", "x = O~(n)")
    assert "[H1: x = O~(n)]^2 gives x^2 = O~(n^2)" in decision.certificate


def test_a_family_is_the_plainest_and_says_what_each_side_comes_to(decided):
    decision = decided("d = Omega(n^5)", SQUEEZED)
    assert decision.witness == {"d": "t^4", "n": "t", "s": "t^(-2)"}
    assert "the left side has order t^4, and the right side has order t^5" in decision.certificate[-1]


def test_a_variable_named_t_is_not_the_time_of_the_family(decided):
    assert decided("t = O(n)", "n >= t^(1/2); n >= 1").witness == {"n": "t_", "t": "t_^2"}


def test_a_conflict_is_the_smallest_and_not_merely_one_with_nothing_to_spare(decided):
    decision = decided("q = O(1)", "a = o(b); b = o(c); c = o(a); q <= 1; x = o(y); y = O(x)")
    assert (decision.outcome, decision.hypotheses) == ("contradictory", ("H5", "H6"))


def test_hypotheses_that_nothing_was_found_to_meet_prove_nothing(decided):
    assert decided("x = O(x + y)", "x^2 + y^2 < 2*x*y").outcome in ("undecided", "contradictory")


@pytest.mark.parametrize(
    ("goal", "given", "reason"),
    [
        ("sqrt(log(n)) = O(n)", "", "it holds wherever it is defined, but log(n) >= 0 was not shown"),
        ("y - x = Omega(x)", "y = o(x)", "it holds in absolute value, but y - x >= 0 was not shown"),
        ("log(n) = o(n)", "n >= 2", "it is proved if n = omega(1)"),
        ("erf(x) = O(1)", "", "cannot read erf(x)"),
    ],
)
def test_an_undecided_answer_says_what_is_missing(decided, goal, given, reason):
    decision = decided(goal, given)
    assert decision.outcome == "undecided"
    assert reason in decision.summary


def test_a_disjunction_is_not_taken_for_a_conjunction():
    x, y = sympy.symbols("x y")
    assert decide(O(1).contains(x), {"either": (x <= 1) | (y <= 1)}).outcome == "undecided"


def test_the_answer_does_not_depend_on_the_hash_seed():
    script = (
        "from theorycheck.solvers.decide import decide\n"
        "from theorycheck.terms.reading.read import read_problem\n"
        "for goal in ('d = Omega~(n^5)', 'log(m*d + n) = O~(1)'):\n"
        f"    problem = read_problem(goal, [{ASSUMPTION!r}])\n"
        "    print(decide(problem.goal, problem.given))\n"
    )
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in ("1", "2")
    )
    assert first == second
