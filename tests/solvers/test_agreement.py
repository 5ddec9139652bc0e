"""A text is answered only if all its likely readings get the same answer."""

from pathlib import Path

import pytest

from theorycheck.errors import InputError
from theorycheck.solvers.agreement import decide_all
from theorycheck.solvers.decide import decide
from theorycheck.terms.printing.typed import write
from theorycheck.terms.reading import limits
from theorycheck.terms.reading.read import read_all, read_problem

LINES = Path(__file__).with_name("pasted.txt").read_text("utf-8").splitlines()


def outcome(goal, given):
    try:
        return decide_all(read_all(goal, given), decide)[0][1].outcome
    except InputError:
        return "refused"


@pytest.mark.parametrize("line", [line for line in LINES if not line.startswith("#")])
def test_a_pasted_formula_gets_its_known_outcome(line):
    expected, goal, *given = line.split(" | ")
    assert outcome(goal, given) == expected


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("a/b c d", ["a/b*c*d", "a/(b*c)*d", "a/(b*c*d)"]),
        ("log 2n/d", ["log(2)*n/d", "log(2*n)/d", "log(2*n/d)"]),
        ("e^-x^2/2", ["exp(-x^2)/2", "exp(-x^2/2)"]),
        ("d^-3/4", ["d^(-3)/4", "d^(-3/4)"]),
        ("√2n", ["sqrt(2)*n", "sqrt(2*n)"]),
        ("$x^23$", ["x^23", "x^2*3"]),
        ("$x_ij$", ["x_ij", "x_i*j"]),
        (r"\log(a/b)^d", ["(log(a/b))^d", "log((a/b)^d)"]),
        (r"\Delta x", ["Delta*x", "Delta_x"]),
        ("V(x + y)", ["V*(x + y)", "V_{(x+y)}"]),
        ("ax + bx", ["ax + bx", "a*x + b*x"]),
        ("3½", ["3*(1/2)", "3 + 1/2"]),
        ("1/2x - 1/2x", ["1/2*x - 1/2*x", "1/(2*x) - 1/(2*x)"]),
    ],
)
def test_each_likely_reading_is_found_once(text, sides):
    assert [write(problem.goal.lhs) for problem in read_all(f"{text} > 0")] == sides


@pytest.mark.parametrize("text", ["log 2n/d > 1", r"\log(a/b)^d > 1", "$2^31 > x^1/2$", r"\Delta x > 0"])
def test_a_reading_as_written_has_no_other(text):
    for problem in read_all(text):
        assert read_problem(write(problem.goal)).goal == problem.goal


def test_a_goal_and_its_hypotheses_read_the_same_text_alike():
    problems = read_all("1/2x > 1", ["1/2x > 1"])
    assert len(problems) == 2
    assert all(problem.goal == problem.given["H1"] for problem in problems)


def test_readings_are_found_up_to_their_limit_and_refused_beyond():
    assert len(read_all("1/2a + 1/2b + 1/2c + 1/2x > 0")) == limits.READINGS
    with pytest.raises(InputError, match=f"more than {limits.READINGS} readings"):
        read_all("1/2a + 1/2b + 1/2c + 1/2x + 1/2y > 0")
