"""Ctrl-C during solving is an interruption, and never an answer."""

import os
import signal
import threading
from types import SimpleNamespace

import pytest
import sympy
import z3

from theorycheck.auditing.solver import Solver
from theorycheck.runs.store.store import Store
from theorycheck.solvers.inequalities import nlsat, verdict
from theorycheck.solvers.interrupts import interruptible

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends a signal")

x = sympy.Symbol("x")


def pigeons(holes):
    """One more pigeon than holes, which takes z3 for ever."""
    places = [[z3.Bool(f"p{i}_{j}") for j in range(holes)] for i in range(holes + 1)]
    solver = z3.Solver()
    solver.add(*map(z3.Or, places))
    for hole in zip(*places, strict=True):
        solver.add(*(z3.Not(z3.And(a, b)) for k, a in enumerate(hole) for b in hole[:k]))
    return solver.sexpr()


def test_ctrl_c_inside_z3_stops_it_and_is_raised(monkeypatch):
    def check(solver):
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        return plain(solver)

    plain, script = z3.Solver.check, pigeons(14)
    monkeypatch.setattr(z3.Solver, "check", check)
    monkeypatch.setattr(nlsat, "STALL_SECONDS", 600)
    with pytest.raises(KeyboardInterrupt), interruptible():
        nlsat.Polynomials()._solved(SimpleNamespace(script=script, bits=0), 0)


@pytest.mark.parametrize("instead", [None, ValueError], ids=["dropped", "converted"])
def test_an_interruption_that_z3_loses_is_raised_and_nothing_is_stored(instead, monkeypatch, store):
    def losing(goal, given):
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            if instead:
                raise instead from None
        return plain(goal, given)

    plain = verdict.decide_inequality
    monkeypatch.setattr(verdict, "decide_inequality", losing)
    with pytest.raises(KeyboardInterrupt):
        Solver(Store.open()).decide(x**2 >= -1, {})
    assert not list(store.rglob("*.entry"))
    monkeypatch.undo()
    assert Solver(Store.open(store)).decide(x**2 >= -1, {}).outcome == "proved"
