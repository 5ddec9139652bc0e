"""Decide every reading of a text, and answer only if they agree."""

from collections.abc import Callable, Mapping, Sequence

from theorycheck.errors import InputError
from theorycheck.solvers.decision import Decision
from theorycheck.terms.asymptotic import OrderRelation
from theorycheck.terms.formula import Relation
from theorycheck.terms.printing.typed import write
from theorycheck.terms.reading.read import ProblemAsRead

Solver = Callable[[Relation, Mapping[str, Relation]], Decision]


def decide_all(problems: Sequence[ProblemAsRead], solver: Solver) -> list[tuple[ProblemAsRead, Decision]]:
    """Each reading with its decision. The first is the answer: an undecided one, if there is any."""
    settled: list[tuple[ProblemAsRead, Decision]] = []
    undecided: list[tuple[ProblemAsRead, Decision]] = []
    for problem in problems:
        decision = _decide(problem, solver)
        (undecided if decision.outcome == "undecided" else settled).append((problem, decision))
        if settled and settled[-1][1].outcome != settled[0][1].outcome:
            raise _disagreement(settled[0], settled[-1])
    return undecided + settled


def _one_line(problem: ProblemAsRead, beside: ProblemAsRead) -> str:
    """The goal, with the hypotheses that the other reading lacks."""
    own = [write(each) for name, each in problem.given.items() if beside.given.get(name) != each]
    return write(problem.goal) + (f", given {'; '.join(own)}" if own else "")


def _decide(problem: ProblemAsRead, solver: Solver) -> Decision:
    decision = solver(problem.goal, problem.given)
    plain = {name: each for name, each in problem.given.items() if not each.has(OrderRelation)}
    if decision.outcome != "proved" or problem.goal.has(OrderRelation) or plain == problem.given:
        return decision
    # x = O(1) makes the solver take x to be positive, which is no proof that it is.
    if solver(problem.goal, plain).outcome == "proved":
        return decision
    raise InputError(
        "the goal holds if every variable is positive, as in an order statement, but the other hypotheses "
        "do not prove it; give the sign of each variable, as in x > 0"
    )


def _disagreement(
    first: tuple[ProblemAsRead, Decision], second: tuple[ProblemAsRead, Decision]
) -> InputError:
    lines = [
        f"  {decision.outcome} if read as: {_one_line(problem, other)}"
        for (problem, decision), (other, _) in ((first, second), (second, first))
    ]
    return first[0].parting(second[0]).error(*lines)
