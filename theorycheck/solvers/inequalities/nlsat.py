"""Calls to z3's procedure for nonlinear real arithmetic."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import z3
from flint import fmpq

from theorycheck.solvers.inequalities.stalling import watched
from theorycheck.terms.normal.sums import Atom

Status = Literal["sat", "unsat", "unknown"]

_STEPS = ("simplify", "propagate-values", "solve-eqs", "elim-term-ite", "simplify", "tseitin-cnf")


@dataclass(frozen=True)
class Call:
    status: Status
    work: int
    solver: z3.Solver

    def values(self, variables: Mapping[Atom, tuple[str, int]]) -> dict[Atom, fmpq]:
        """Of variables that are each a power of a named unknown, rounded where that is irrational."""
        model, values = self.solver.model(), {}
        for variable, (name, times) in variables.items():
            value = model.eval(z3.Real(name, self.solver.ctx), model_completion=True)
            if z3.is_algebraic_value(value):
                value = value.approx(20)
            if z3.is_rational_value(value):
                values[variable] = fmpq(value.as_string()) ** times
        return values


class Nlsat:
    """One z3 context."""

    def __init__(self) -> None:
        self._context = z3.Context()
        tactics = [z3.Tactic(name, self._context) for name in (*_STEPS, "simplify", "nlsat")]
        self._tactic = z3.Then(*tactics, ctx=self._context)

    def call(self, script: str, rlimit: int) -> Call:
        solver = self._tactic.solver()
        solver.set(rlimit=rlimit, ctrl_c=False)
        solver.from_string(script)
        before, result = _resources(solver), z3.unknown
        with watched(self._context.interrupt), suppress(z3.Z3Exception):
            result = solver.check()
        status: Status = "sat" if result == z3.sat else "unsat" if result == z3.unsat else "unknown"
        return Call(status, min(_resources(solver) - before, rlimit), solver)


def _resources(solver: z3.Solver) -> int:
    try:
        return int(solver.statistics().get_key_value("rlimit count"))
    except z3.Z3Exception:
        return 0
