"""A maximum inside a box, which no monotone path and no tangent reaches."""

from flint import ctx
from solvers.inequalities.problems import parsed

from theorycheck.solvers.decide import decide
from theorycheck.solvers.inequalities.budget import Budget
from theorycheck.solvers.inequalities.problem import InequalityProblem
from theorycheck.solvers.inequalities.prover import SignProver
from theorycheck.terms.normal.balls import PRECISION


def hump_below(height):
    return parsed(f"x*exp(-x - y^2) + y*exp(-y - x^2) <= {height}", "0 <= x <= 2; 0 <= y <= 2")


def test_boxes_prove_a_bound_with_room_to_spare():
    problem = hump_below("0.7")
    assert decide(problem.goal, problem.given).summary == "Proved from H1, H2 by interval subdivision."


def test_boxes_do_not_prove_a_false_bound_with_no_sample_to_warn_them(monkeypatch):
    monkeypatch.setattr(SignProver, "seen", lambda *_: False)
    problem = hump_below("0.4")
    with ctx.workprec(PRECISION):
        assert InequalityProblem(problem.goal, problem.given).proof([*problem.given], Budget(250_000)) is None
