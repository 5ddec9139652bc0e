from dataclasses import replace

import pytest
from scipy import stats
from toys import large_n, n, setting, steps, uniform, x
from unstored import judge

from theorycheck import InputError, Level
from theorycheck.account.account import Adverse


def level(means, spread=0.01, **options):
    """`means` has the level at n = 1, 2, ..."""
    toy = setting(lambda t, n, seed: {"x": means[int(n) - 1] + spread * (uniform(seed, n) - 0.5)}, size=1)
    usual = {"outcomes": {"x": x.at(steps)}, "left_out": {n: range(1, len(means) + 1)}, "seeds": 6}
    return Level("level", on=toy, **usual | {"above": "0.4", "below": "0.6"} | options)


def test_a_level_in_the_band_passes_with_every_seed_in_the_evidence():
    result = judge(level([0.45, 0.55]))
    assert (result.verdict, result.basis) == ("pass", "runs")
    expected = [0.55 + 0.01 * (uniform(seed, 2) - 0.5) for seed in range(6)]
    assert result.evidence.levels[1].values == pytest.approx(expected)
    assert level([0.45, 0.55]).formula().startswith("0.4 < mean < 0.6, for n in {1, 2}")


@pytest.mark.parametrize(
    ("means", "options", "verdict", "leans", "settled_by"),
    [
        ([0.3, 0.7], {}, "fail", None, ""),
        ([0.3, 0.3], {"above": None}, "pass", None, ""),
        ([0.7, 0.7], {"above": None}, "fail", None, ""),
        ([0.7, 0.7], {"below": None}, "pass", None, ""),
        ([0.3, 0.3], {"below": None}, "fail", None, ""),
        ([0.5, 0.7], {}, "inconclusive", None, "the authors' choice of n"),
        (
            [0.7, 0.7],
            {"untried": ["the window"]},
            "inconclusive",
            "fail",
            "the authors' choice of the window",
        ),
        ([0.5], {"spread": 2}, "inconclusive", None, "more seeds"),
        ([0.9], {"spread": 0.7}, "inconclusive", "fail", "more seeds"),
    ],
)
def test_each_verdict(means, options, verdict, leans, settled_by):
    result = judge(level(means, **options))
    assert (result.verdict, result.leans, result.settled_by) == (verdict, leans, settled_by)


def test_one_fair_reading_that_holds_stands_in_the_way_of_a_failure():
    result = judge(level([0.25], outcomes={"x": x.at(steps), "twice x": 2 * x.at(steps)}))
    assert (result.verdict, result.settled_by) == (
        "inconclusive",
        "the authors' choice of the outcome measured",
    )


@pytest.mark.parametrize("other", [0.5, 0.9])
def test_a_case_without_a_value_leaves_no_verdict_and_the_others_are_shown(other):
    result = judge(level([other, float("nan")]))
    assert (result.verdict, result.leans) == ("inconclusive", None)
    assert "no value at n = 2, 6 of 6 runs gave a value that is not a finite number" in result.summary
    assert result.evidence.levels[0].mean == pytest.approx(other, abs=0.01)


def test_runs_outside_the_assumption_are_marked():
    assert judge(level([0.9]), assumes=large_n).regime == "outside"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"above": None, "below": None}, "needs `above`, `below` or both"),
        ({"above": "0.6"}, "above 0.6 and below 0.6"),
        ({"seeds": 1}, "at least 2 seeds"),
        ({"outcomes": x.at(steps)}, "quantities by name"),
        ({"outcomes": {"x": x}}, "leaves t unbound"),
        ({"outcomes": {"x": x.at(steps) > 0}}, "not the relation"),
        ({"left_out": {n: []}}, "needs values for n"),
        ({"left_out": {n: [1, "1.0"]}}, "a value of n twice"),
    ],
)
def test_a_faulty_design_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        replace(level([0.5]), **changes)


def test_a_failure_gives_its_mean_as_a_witness_and_each_case_in_a_table():
    told = judge(level([0.3, 0.7])).account()
    values = [0.3 + 0.01 * (uniform(seed, 1) - 0.5) for seed in range(6)]
    found = f"{sum(values) / 6:.4g} ± {stats.t.ppf(0.95, 5) * stats.sem(values):.2g}"
    assert str(told.place).startswith("Start from n = 1")
    assert told.witness == (
        f"With n = 1, the mean of x is {found} over 6 seeds.",
        "It is refuted at our 1 other choice too.",
    )
    first, second = told.sections[-1].blocks[0].rows
    assert (*map(str, first[:3]), second[3]) == ("x", "n = 1", found, Adverse("refuted"))


def test_a_case_without_a_value_has_no_mean_in_the_json_and_says_so_in_the_table():
    result = judge(level([0.5, float("nan")]))
    saved, told = result.evidence.data(), result.account()
    assert saved.keys() == {"shape", "setting", "parameters", "seeds", "levels"}
    assert saved["levels"][1].keys() == {"at", "outcome", "values", "ruling"}
    assert (told.sections[-1].blocks[0].rows[1][2], told.place, told.witness) == ("no value", "", ())
