import pytest

from theorycheck.solvers.decide import decide
from theorycheck.terms.reading.read import read_problem


@pytest.fixture(scope="session")
def read():
    """The goal, and the hypotheses H1, H2, ..., from text."""

    def problem(goal, given=""):
        found = read_problem(goal, [part for part in given.split(";") if part.strip()])
        return found.goal, dict(found.given)

    return problem


@pytest.fixture(scope="session")
def decided(read):
    return lambda goal, given="": decide(*read(goal, given))
