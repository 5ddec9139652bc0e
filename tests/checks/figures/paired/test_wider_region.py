from collections.abc import Callable
from dataclasses import dataclass

import pytest
from toys import Toy, n, steps, x
from unstored import judge

from theorycheck import Experiment, InputError, Parameter, Setting, WiderRegion

p = Parameter("p", between=(0, 1))
way = Parameter("way", whole=True, between=(0, 9))


@dataclass(frozen=True)
class Map(Toy):
    """x is 1 from n = 3 under the control, and from n = `observe(way)` under the treatment."""

    observe: Callable
    parameters = ("n", "p", "way")

    def run(self, values, seed, series):
        least = self.observe(int(values["way"])) if values["p"] else 3
        return Toy(lambda **_: {"x": float(values["n"] >= least)}).run(values, seed, series)


def wider(*least, seeds=5, sweep=(1, 2, 3, 4), **options):
    experiment = Experiment(
        Setting("map", Map(lambda way: least[way]), {n: 1, p: 1, way: 0, steps: 1}),
        control={p: 0},
        treatment={p: 1},
        outcomes={"x": x.at(steps)},
        seeds=seeds,
        sweep={n: sweep} if sweep else {},
        left_out={way: range(len(least))},
    )
    return WiderRegion("wider", experiment, **{"level": 1, "effect": "0.1"} | options)


def test_a_larger_share_passes_and_both_shares_are_given():
    result = judge(wider(1, 2))
    assert result.verdict == "pass"
    assert [case.mean for case in result.evidence.cases] == [0.5, 0.25]
    assert "at way = 1 (0.750 against 0.500)" in result.summary
    assert "the fraction of n in {1, 2, 3, 4} at which outcome >= 1" in wider(1).formula()


def test_a_smaller_share_fails():
    assert judge(wider(4, seeds=16)).verdict == "fail"


def test_a_share_that_turns_on_a_value_left_out_names_it():
    result = judge(wider(1, 3))
    assert (result.verdict, result.settled_by) == ("inconclusive", "the authors' choice of way")


def test_where_lower_is_better_the_runs_under_the_level_count():
    assert judge(wider(4, level=0, lower=True)).evidence.cases[0].mean == 0.25


def test_a_share_needs_a_sweep():
    with pytest.raises(InputError, match="needs an experiment with a sweep"):
        wider(1, sweep=())
