"""The guard on z3 counts the work of this process, not the time that passes."""

from threading import Event

import pytest

from theorycheck.solvers.inequalities import nlsat


def test_waiting_for_a_core_does_not_stop_a_call(monkeypatch):
    monkeypatch.setattr(nlsat, "STALL_SECONDS", 0.1)
    interrupted = Event()
    with nlsat.watched(interrupted.set):
        assert not interrupted.wait(0.4)


def test_a_call_that_uses_up_its_cpu_time_is_interrupted_and_gives_no_answer(monkeypatch):
    monkeypatch.setattr(nlsat, "STALL_SECONDS", 0.05)
    interrupted = Event()
    with pytest.raises(nlsat.Stalled), nlsat.watched(interrupted.set):
        while not interrupted.is_set():
            pass
