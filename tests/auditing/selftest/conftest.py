from functools import cache

import pytest

from theorycheck.auditing import solver
from theorycheck.auditing.selftest import scoring
from theorycheck.runs.store import fingerprint

# The toy trainers here import the whole engine, and hashing it for every test would take most of the time.
hashed_once = cache(fingerprint.code_fingerprint)


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    monkeypatch.setattr(fingerprint, "code_fingerprint", hashed_once)
    monkeypatch.setattr(solver, "code_fingerprint", hashed_once)
    monkeypatch.setattr(scoring, "TRUTH_SEEDS", 3)
