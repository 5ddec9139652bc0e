"""No point counts on the word of the search alone."""

from solvers.inequalities.problems import parsed

from theorycheck.solvers.decide import decide
from theorycheck.solvers.inequalities import search


def test_a_search_that_offers_wrong_points_refutes_nothing(monkeypatch):
    monkeypatch.setattr(search, "truth", lambda *_: True)
    monkeypatch.setattr(search.WitnessSearch, "_samples", _offer_small_numbers)
    problem = parsed("x^2 >= x", "x >= 1")
    assert decide(problem.goal, problem.given).outcome == "proved"


def _offer_small_numbers(self, _):
    return ([(self._variables[0], search.constant(number))] for number in search.SIMPLE[::-1])
