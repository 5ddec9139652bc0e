"""Seeded random problems, with every answer checked by the oracle."""

from collections import Counter
from random import Random

import pytest
from flint import ctx
from solvers.inequalities import oracle
from solvers.inequalities.problems import pairs, parsed, random_problem

from theorycheck.solvers.decide import decide
from theorycheck.solvers.decision import Decision
from theorycheck.solvers.inequalities import monotone
from theorycheck.solvers.inequalities.budget import Budget
from theorycheck.solvers.inequalities.problem import InequalityProblem
from theorycheck.solvers.inequalities.prover import SignProver
from theorycheck.terms.normal.balls import PRECISION


def test_no_answer_to_a_random_problem_is_wrong():
    outcomes, lengths = Counter(), []
    for seed in range(50):
        problem, text = random_problem(seed)
        decision = decide(problem.goal, problem.given)
        assert oracle.fault(problem, decision, tries=100) is None, text
        outcomes[decision.outcome] += 1
        lengths += map(len, (decision.witness or {}).values())
    assert outcomes["proved"] >= 10 and outcomes["refuted"] >= 20 and outcomes["contradictory"] >= 2
    assert sum(length <= 5 for length in lengths) >= 0.9 * len(lengths)


def test_the_prover_rejects_false_statements_with_no_sample_to_warn_it(monkeypatch):
    """Counterexamples and samples would otherwise hide an unsound rule."""
    monkeypatch.setattr(SignProver, "seen", lambda *_: False)
    monkeypatch.setattr(monotone, "_screened", lambda *_: 0)

    def is_proved(texts):
        problem = parsed(*texts)
        with ctx.workprec(PRECISION):
            return (
                InequalityProblem(problem.goal, problem.given).proof([*problem.given], Budget(60_000))
                is not None
            )

    chosen = Random(0).sample(pairs("toolkit.tsv"), 30)
    assert [name for name, _, false in chosen if is_proved(false)] == []
    assert sum(is_proved(true) for _, true, _ in chosen[:10]) >= 5


@pytest.mark.parametrize(
    ("goal", "given", "wrong"),
    [
        ("exp(x) <= 1 + 2x", "0 <= x <= 2", Decision("proved", "", hypotheses=("H1",))),
        ("exp(x) > 1 + x", "-", Decision("proved", "")),
        ("x/x = 1", "-", Decision("proved", "")),
        ("x^3 >= 0", "x > 1", Decision("proved", "", hypotheses=())),
        ("x > 2", "x > 1", Decision("refuted", "", witness={"x": "1"})),
        ("erf(x) < 1", "x > 1", Decision("refuted", "", witness={"x": "sqrt(2)"})),
        ("x > 2", "x > 1; x < 3", Decision("contradictory", "", hypotheses=("H1", "H2"))),
    ],
)
def test_the_oracle_catches_a_wrong_answer(goal, given, wrong):
    assert oracle.fault(parsed(goal, given), wrong) is not None
