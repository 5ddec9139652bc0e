from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pytest
from toys import Toy, steps, uniform
from unstored import judge

from theorycheck import Experiment, Gap, GapGrowth, InputError, Observable, Parameter, Reduced, Setting, t
from theorycheck.checks.check import Context
from theorycheck.profiles import PROFILES

p = Parameter("p", between=(0, 1))
level = Parameter("level", between=(0, 9))
size = Parameter("size")
score, other = Observable("score"), Observable("other")


@dataclass(frozen=True)
class Arms(Toy):
    """Seeds differ by far more than the arms do, so only pairing can show the `gap` at each level."""

    observe: Callable
    parameters = ("p", "level", "size")

    def run(self, values, seed, series):
        treated, at = int(values["p"]), int(values["level"])
        shared = 10 * uniform(seed) + 0.004 * uniform(seed, treated, at)
        found = {
            "score": shared + treated * self.observe(at) * float(values["size"]),
            "other": shared - treated,
        }
        return Toy(lambda **_: found).run({"n": 1}, seed, series)


def experiment(*gaps, grid="left_out", **options):
    on = Setting("arms", Arms(lambda at: gaps[at]), {p: 1, level: 0, size: 1, steps: 2})
    design = {"outcomes": {"the score": score.at(steps)}, "seeds": 6, grid: {level: range(len(gaps))}}
    return Experiment(on, control={p: 0}, treatment={p: 1}, **design | options)


def gap(*gaps, **options):
    return judge(Gap("better", experiment(*gaps, **options), effect="0.01"))


def growth(*gaps, **options):
    return judge(GapGrowth("grows", experiment(*gaps, **options), along=level, effect="0.01"))


def test_pairing_shows_a_small_gap_and_every_seed_is_in_the_evidence():
    result = gap(0.03, 0.05)
    assert (result.verdict, result.basis) == ("pass", "runs")
    assert [case.mean for case in result.evidence.cases] == pytest.approx([0.03, 0.05], abs=0.003)
    control, treatment = (run["the score"] for run in result.evidence.data()["runs"][:2])
    assert control == pytest.approx([10 * uniform(seed) for seed in range(6)], abs=0.004)
    assert treatment == pytest.approx([each + 0.03 for each in control], abs=0.004)


def test_it_fails_where_every_choice_refutes_it():
    assert gap(-0.05, -0.02).verdict == "fail"


def test_a_gap_under_the_effect_size_does_not_pass():
    assert gap(0.005, 0.005).verdict != "pass"
    near = gap(0.05, 0.01)
    assert (near.verdict, near.settled_by) == ("inconclusive", "more paired seeds")


def test_a_verdict_that_turns_on_a_value_left_out_names_it():
    result = gap(0.05, -0.05)
    assert (result.verdict, result.leans) == ("inconclusive", None)
    assert "turns on level," in result.summary
    assert result.settled_by == "the authors' choice of level"


def test_a_verdict_that_turns_on_the_outcome_names_that_alone():
    result = gap(0.05, 0.05, outcomes={"the score": score.at(steps), "the other": other.at(steps)})
    assert (result.verdict, result.settled_by) == (
        "inconclusive",
        "the authors' choice of the outcome measured",
    )


def test_one_refuted_value_that_the_paper_states_is_a_failure():
    result = gap(0.05, -0.05, grid="sweep")
    assert result.verdict == "fail"
    assert result.summary.startswith("At level = 1 it is refuted")


def test_a_choice_made_one_way_only_stands_in_the_way_of_a_failure():
    result = gap(-0.05, -0.05, untried=["the network"])
    assert (result.verdict, result.leans) == ("inconclusive", "fail")
    assert result.settled_by == "the authors' choice of the network"


@pytest.mark.parametrize("true_gap", [0.2, -0.2])
def test_a_reduced_run_gives_its_scale_and_its_result_and_no_verdict(true_gap):
    result = gap(true_gap, on_cpu=Reduced({size: "0.5"}, seeds=5))
    assert (result.verdict, result.leans) == ("inconclusive", None)
    assert "reduced scale (size = 0.5)" in result.measured
    assert result.evidence.cases[0].mean == pytest.approx(true_gap / 2, abs=0.003)
    assert "GPU" in result.settled_by


def test_a_run_without_a_value_leaves_no_verdict():
    result = gap(0.05, float("nan"))
    assert result.verdict == "inconclusive"
    assert "12 of 24 runs gave a value that is not a finite number" in result.summary


@pytest.mark.parametrize(
    ("gaps", "grid", "verdict", "leans"),
    [
        ((0.0, 0.03, 0.06), "left_out", "pass", None),
        ((0.1, 0.07, 0.04), "sweep", "fail", None),
        ((0.1, 0.07, 0.04), "left_out", "inconclusive", "fail"),
        ((0.0, 0.2, 0.06), "left_out", "inconclusive", None),
    ],
)
def test_the_growth_of_a_gap(gaps, grid, verdict, leans):
    result = growth(*gaps, grid=grid)
    assert (result.verdict, result.leans) == (verdict, leans)
    assert result.evidence.cases[0].mean == pytest.approx(gaps[-1] - gaps[0], abs=0.004)
    assert bool(result.settled_by) == (verdict == "inconclusive")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"seeds": 1}, "at least 2 seeds"),
        ({"treatment": {p: 0}}, "are the same"),
        ({"sweep": {p: [0, 1]}}, "varies p in two ways"),
        ({"left_out": {level: [1, "1.0"]}}, "a value of level twice"),
        ({"left_out": {level: []}}, "values for each parameter"),
        ({"outcomes": {"the score": score}}, "leaves t unbound"),
    ],
)
def test_a_faulty_design_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        replace(experiment(0, 0), **changes)


def test_growth_needs_two_values():
    with pytest.raises(InputError, match="two or more values of level"):
        growth(0.1)


def test_one_named_quantity_of_a_shared_experiment_is_judged_in_either_direction():
    shared = experiment(0.05, shows={"the other": other.at(steps)})
    assert judge(Gap("higher", shared, effect="0.5", of="the other")).verdict == "fail"
    lower = Gap("lower", shared, effect="0.5", of="the other", lower=True)
    assert judge(lower).verdict == "pass"
    assert "(outcome with p = 0) - (outcome with p = 1)" in lower.formula()
    assert "score" not in lower.formula()
    with pytest.raises(InputError, match="measures no 'another'"):
        Gap("lost", shared, effect=0, of="another")


@pytest.mark.parametrize("lower", [False, True])
def test_the_picture_has_the_difference_that_the_table_has(lower):
    judgement = judge(Gap("gap", experiment(0.05), effect="0.01", lower=lower))
    (difference,) = judgement.account().pictures[0].rows[0][-1].series
    assert list(difference.ys) == pytest.approx([each.mean for each in judgement.evidence.cases])
    assert difference.name.startswith(f"(p = {int(not lower)})")


def test_curves_are_asked_for_with_the_outcomes_so_that_each_run_trains_once():
    plain, followed = (
        [each for each in asker.send(next(asker)) if each.run.seed == 0]
        for design in (experiment(0.05), experiment(0.05, curves={"score": score}))
        for asker in [Gap("better", design, effect=0).judge(Context(PROFILES["quick"], 0, decide=None))]
    )
    assert [str(each.measurement.formula) for each in plain] == ["(score at t = 2)"] * 2
    assert {str(each.measurement.formula) for each in followed} == {"(score at t = 1)", "(score at t = 2)"}


def test_a_curve_has_the_mean_and_the_interval_over_seeds_and_no_mean_where_a_seed_has_no_value():
    evidence = gap(
        0.05, curves={"growing": t * other, "pole": other / (t - 1)}, arms=("a", "b")
    ).evidence.data()
    assert evidence["arms"] == {"control": "a", "treatment": "b"}
    control = evidence["curves"][0]
    values = [10 * uniform(seed) + 0.004 * uniform(seed, 0, 0) for seed in range(6)]
    mean, reach = np.mean(values), 2.5706 * np.std(values, ddof=1) / 6**0.5
    assert control["times"] == [1, 2]
    assert control["of"]["growing"]["mean"] == pytest.approx([mean, 2 * mean], rel=1e-3)
    assert control["of"]["growing"]["reach"] == pytest.approx([reach, 2 * reach], rel=0.05)
    assert control["of"]["pole"]["mean"] == pytest.approx([np.nan, mean], rel=1e-3, nan_ok=True)


def test_the_witness_is_where_every_choice_is_refuted():
    outcomes = {"the other": other.at(steps), "the score": score.at(steps)}
    told = gap(0.05, -0.05, grid="sweep", outcomes=outcomes).account()
    assert told.witness[0].startswith("With level = 1, the effect on the other is -0.9997 ± ")
    assert told.witness[0].endswith("over 6 seeds, and is claimed to exceed 0.01.")
    assert not gap(-0.05, untried=["the network"]).account().witness


def test_runs_without_a_value_are_counted_in_the_details():
    result = gap(0.05, float("nan"))
    assert not {"effect", "cases"} & result.evidence.data().keys()
    assert result.account().sections[-1].blocks[0].rows[1][2] == "no value in 6 of 6"
