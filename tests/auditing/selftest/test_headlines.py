"""Each headline gets errors, a converse or simulated outcomes, or else is named with the reason."""

from dataclasses import dataclass, replace

import pytest
from sympy import Eq, Rational
from toys import Toy, family, large_n, n, setting, steps, suite_of, uniform, x

from theorycheck import (
    Claim,
    Experiment,
    Gap,
    GapGrowth,
    Headline,
    Inequality,
    Ladder,
    O,
    Options,
    Parameter,
    Probe,
    Readings,
    Scaling,
    Setting,
    exists,
    first,
    for_all,
    run_selftest,
)
from theorycheck.auditing.selftest import converses
from theorycheck.auditing.selftest.rendering import render_selftest
from theorycheck.checks.figures import rule


def near_five(t, n, seed):
    return {"x": 5 + uniform(seed, t)}


ON = setting(near_five)
true = Probe("head", x.at(0) <= 7, on=ON)
false = Probe("head", x.at(0) <= 1, on=ON)


def result_of(*checks, assumes=None, ids=(), max_work=1e11):
    claim = Claim("thm", "A toy", assumes=assumes, statement=checks)
    suite = suite_of(claim, headlines=[Headline("The row", "thm/head", "")])
    result = run_selftest(suite, ids, Options(profile="quick", jobs=1), max_work=max_work)
    assert result.errors == {}
    return result


def outcomes(result):
    return [(each.true, each.verdicts) for each in result.headlines[0].attempts]


def test_a_headline_gets_the_errors_though_an_earlier_check_says_the_same():
    result = result_of(replace(true, id="earlier"), true)
    assert {each.check for each in result.headlines[0].attempts} == {"thm/head"}
    assert outcomes(result) == [(False, {"fail": 1})] * 2
    assert [each.checks for each in result.untested] == [["thm/earlier"]]


def test_a_headline_that_was_not_selected_is_not_listed():
    assert result_of(replace(true, id="other"), false, ids=["thm/other"]).headlines == []


@pytest.mark.parametrize(
    "relation",
    [
        false.relation,
        exists(x <= 0, during=(0, 5)),
        for_all((x >= 7) & (10 * x <= 40), during=(0, 5)),
        Eq(x.at(0), 1),
    ],
    ids=str,
)
def test_a_failing_probe_passes_once_it_is_weakened_past_its_runs(relation):
    result = result_of(replace(false, relation=relation))
    assert (result.headlines[0].verdict, outcomes(result)) == ("fail", [(True, {"pass": 1})])
    assert (result.trials, result.false_alarms, result.planted) == (1, 0, 0)


def test_the_converse_gives_way_by_the_largest_violation_and_claims_only_what_19_runs_assure():
    """Relative to its sides, -1 is the worse violation."""
    on = setting(lambda t, seed, **_: {"x": [-1 + uniform(seed) / 1e6, -5][t % 2]})
    (converse,) = result_of(Probe("head", for_all(x >= 1, during=(0, 5)), on=on)).headlines[0].attempts
    assert converse.formula == "for all t in [0, 5]: 1 <= 6.012 + x, with probability >= 0.6146"


def test_runs_that_end_too_soon_give_no_converse():
    result = result_of(Probe("head", first(x >= 9) <= 3, on=ON))
    assert (result.headlines[0].verdict, outcomes(result)) == ("fail", [])
    assert "do not show by how much" in result.headlines[0].limits[0]


def test_a_subclass_whose_rule_fails_everything_raises_a_false_alarm():
    @dataclass(frozen=True, eq=False)
    class Harsh(Probe):
        def judge(self, context):
            return replace((yield from super().judge(context)), verdict="fail")

    result = result_of(Harsh("head", false.relation, on=ON))
    assert (outcomes(result), result.false_alarms) == ([(True, {"fail": 1})], 1)
    assert "FALSE ALARM" in render_selftest(result)


@pytest.mark.parametrize(("bound", "expected"), [(7, (False, {"fail": 1})), (1, (True, {"pass": 1}))])
def test_a_headline_over_the_limit_on_work_is_tried_at_the_first_depth(bound, expected):
    sizes = set()

    def noting(t, n, seed):
        sizes.add(n)
        return near_five(t, n, seed)

    check = Probe("head", x.at(n) <= bound, on=family(noting))
    result = result_of(check, assumes=large_n, max_work=5)
    assert (outcomes(result)[0], sizes) == (expected, {4})
    assert "first depth alone" in result.headlines[0].limits[0]


def test_a_headline_that_cannot_be_afforded_is_named():
    result = result_of(Probe("head", x.at(n) <= 7, on=family(near_five)), assumes=large_n, max_work=3)
    assert result.headlines[0].limits == [
        "Nothing was tried in thm/head, because its runs are over the limit on work."
    ]
    assert "Headlines covered: 0 of 1; not thm/head." in " ".join(render_selftest(result).split())


def test_each_failing_reading_gets_a_converse_and_the_repair_is_judged():
    on = family(near_five)
    readings = [Inequality("small", n <= 1, on=on), Inequality("smaller", n <= Rational(1, 2), on=on)]
    check = Readings("head", readings, repair=replace(true, id="mended", on=on))
    result = result_of(check, assumes=large_n, ids=["thm/head"])
    attempts = result.headlines[0].attempts
    assert [each.check for each in attempts] == ["thm/head[small]", "thm/head[smaller]", "thm/mended"]
    assert (attempts[0].formula, result.false_alarms) == ("n > 1", 0)


def test_a_short_ladder_withholds_its_pass_from_a_small_error_and_fails_a_steep_one():
    @dataclass(frozen=True)
    class Costly(Toy):
        def step_cost(self, values):
            return 1e10

    on = Setting("costly", Costly(lambda t, n, seed: {"x": n * (1 + uniform(seed) / 9)}), {n: 8, steps: 1})
    check = Scaling("head", x.at(1), O(n), on=on, ladders=[Ladder(n, [1, "3/2", 2, 3])])
    result = result_of(check)
    assert [(each.name, each.withheld, each.passed) for each in result.kinds] == [("ladder", 1, 0)]
    assert [each.change for each in result.catches] == [
        "the order is multiplied by n^(-4), so its exponent is off by 4"
    ]


p = Parameter("p", between=(0, 1))


def never_trained(**_):
    raise AssertionError


def experiment(**options):
    on = Setting("arms", Toy(never_trained), {n: 1, p: 0, steps: 1})
    design = {"outcomes": {"x": x.at(1)}, "seeds": 5, "left_out": {n: [1, 2, 3]}}
    return Experiment(on, control={p: 0}, treatment={p: 1}, **design | options)


@pytest.fixture
def few_draws(monkeypatch):
    monkeypatch.setattr(converses, "DRAWS", 5)


@pytest.mark.usefixtures("few_draws")
@pytest.mark.parametrize(
    "check",
    [
        Gap("head", experiment(seeds=8), effect="0.01", needs="full"),
        Gap("head", experiment(seeds=8), effect="0.01", needs="full", lower=True),
        GapGrowth("head", experiment(seeds=8), effect="0.01", needs="full", along=n),
    ],
    ids=["higher", "lower", "growing"],
)
def test_an_experiment_is_tried_on_simulated_outcomes(check):
    result = result_of(check)
    real, null, reverse = (verdicts for _, verdicts in outcomes(result))
    assert (real, "pass" in null, "pass" in reverse) == ({"pass": 5}, False, False)
    assert ("fail" in reverse) == isinstance(check, Gap)
    assert (result.planted, "Nothing was trained" in result.headlines[0].limits[0]) == (0, True)


@pytest.mark.usefixtures("few_draws")
def test_an_untried_choice_keeps_a_reversed_effect_from_failing():
    result = result_of(Gap("head", experiment(seeds=8, untried=["the network"]), effect="0.01"))
    assert outcomes(result)[2:] == [(False, {"inconclusive": 5}), (False, {"fail": 5})]
    assert "pass withheld in 5 of 5, leaning fail in 5" in " ".join(render_selftest(result).split())


@pytest.mark.usefixtures("few_draws")
def test_a_rule_that_passes_a_null_experiment_is_shown(monkeypatch):
    monkeypatch.setattr(rule.PerSeed, "above", lambda self, size, level=None: size < 1)
    monkeypatch.setattr(rule.PerSeed, "below", lambda self, size, level=None: size > 1)
    text = render_selftest(result_of(Gap("head", experiment(), effect="0.01")))
    assert "both arms are the same: PASSED in 5 of 5" in text
