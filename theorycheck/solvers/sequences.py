"""`eta_t = 1/sqrt(t)` may be meant for every t, while the solver takes `eta_{t+1}` for another variable."""

import re
from collections.abc import Iterable
from dataclasses import replace

from theorycheck.solvers.decision import Decision
from theorycheck.terms.formula import Relation
from theorycheck.terms.reading.read import ProblemAsRead

_INDEXED = re.compile(r"([^_^]+)[_^]\W*([a-z])\b.*")


def _terms(relations: Iterable[Relation]) -> dict[str, tuple[str, str]]:
    """Each name whose index starts with a letter, with its sequence and that letter."""
    found = (_INDEXED.fullmatch(symbol.name) for each in relations for symbol in each.free_symbols)
    return {each[0]: (each[1], each[2]) for each in found if each}


def with_sequences(problem: ProblemAsRead, decision: Decision) -> Decision:
    """A counterexample does not count if it is free to choose a term that a hypothesis may have fixed."""
    if decision.outcome != "refuted":
        return decision
    given = _terms(problem.given.values())
    for name, sequence in sorted(_terms([problem.goal]).items()):
        if name not in given and (others := sorted(each for each in given if given[each] == sequence)):
            doubt = (
                f"It is false if {name} is free. If what is given of {others[0]} holds for it too, add that."
            )
            return replace(
                decision, outcome="undecided", summary=doubt, certificate=(), witness=None, values={}
            )
    return decision
