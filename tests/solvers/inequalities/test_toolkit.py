"""Standard inequalities of learning theory, each beside a false twin (model-labelled)."""

import pytest
from solvers.inequalities import oracle
from solvers.inequalities.problems import pairs, parsed

from theorycheck.solvers.decide import decide

PAIRS = pairs("toolkit.tsv")


@pytest.mark.parametrize(("true", "false"), [pair[1:] for pair in PAIRS], ids=[pair[0] for pair in PAIRS])
def test_statement_is_proved_and_its_twin_refuted(true, false):
    for texts, outcome in ((true, "proved"), (false, "refuted")):
        problem = parsed(*texts)
        decision = decide(problem.goal, problem.given)
        assert decision.outcome == outcome, decision.summary
        assert oracle.fault(problem, decision, tries=20) is None


@pytest.mark.parametrize("corpus", ["rates.tsv", "held_out.tsv"])
def test_no_answer_is_wrong_and_nine_in_ten_are_decided(corpus):
    decided = []
    for name, true, false in pairs(corpus):
        for problem, outcome in ((parsed(*true), "proved"), (parsed(*false), "refuted")):
            decision = decide(problem.goal, problem.given)
            assert decision.outcome in (outcome, "undecided"), name
            decided.append(decision.outcome == outcome)
    assert sum(decided) >= 0.9 * len(decided)
