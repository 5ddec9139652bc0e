from dataclasses import dataclass

import numpy as np
import pytest
from scipy import stats
from toys import Toy, n, report_on, steps, uniform, x
from unstored import judge

from theorycheck import Claim, Experiment, Gap, Parameter, Readings, Reduced, Setting, t

p, size = Parameter("p", between=(0, 1)), Parameter("size")


def truth(t, n, p, size, seed):
    return t * n * size * (1 + p) + uniform(seed) / 100


@dataclass(frozen=True)
class Product(Toy):
    observe: None = None
    parameters = ("n", "p", "size")

    def run(self, values, seed, series):
        given = {name: float(values[name]) for name in ("p", "size")}
        return Toy(lambda **known: {"x": truth(**known, **given)}).run(values, seed, series)


def gap(name="gap", seeds=3, **design):
    on = Setting("toy", Product(), {n: 1, p: 1, size: 1, steps: 2})
    arms = {"control": {p: 0}, "treatment": {p: 1}}
    return Gap(name, Experiment(on, outcomes={"x": x.at(steps)}, seeds=seeds, **arms, **design), effect=0)


def picture_of(**design):
    (picture,) = judge(gap(**design)).account().pictures
    return picture


def test_curves_get_a_row_for_each_value_left_out():
    picture = picture_of(curves={"x": x}, left_out={size: [1, 3]}, arms=("plain", "noisy"))
    assert [row[0].title for row in picture.rows] == ["size = 1", "size = 3"]
    assert {each.name: each.ys for each in picture.rows[1][0].series} == {
        "plain": pytest.approx([3, 6], abs=0.011),
        "noisy": pytest.approx([6, 12], abs=0.011),
    }
    assert "3 paired seeds" in picture.caption[0]
    assert picture.caption[1:] == (
        "Arms: plain has p = 0; noisy has p = 1.",
        "The values of size are our choice.",
        "Setting: n = 1, steps = 2.",
    )
    assert (picture.telling, picture.marks) == (True, ())


def test_a_sweep_in_two_parameters_is_a_heat_map_in_ascending_order():
    ((control, treatment, apart),) = picture_of(sweep={n: [10, 2, 1], size: [1, 3]}).rows
    assert (control.xs, control.ys, control.quantity) == (("1", "2", "10"), ("1", "3"), treatment.quantity)
    assert [tile.mean for tile in treatment.tiles[1]] == pytest.approx([12, 24, 120], abs=0.01)
    assert [tile.mean for tile in apart.tiles[0]] == pytest.approx([2, 4, 20])


def test_outcomes_are_drawn_with_each_seed_and_a_reduced_run_is_marked():
    picture = picture_of(left_out={size: [1, 3]}, seeds=9, on_cpu=Reduced({n: 1}, seeds=3))
    control, treatment = picture.rows[0][0].series
    values = [truth(2, 1, 0, 3, seed) for seed in range(3)]
    assert (control.name, treatment.name, control.seeds[1]) == ("p = 0", "p = 1", pytest.approx(values))
    interval = stats.t.interval(0.95, 2, np.mean(values), stats.sem(values))
    assert (control.low[1], control.high[1]) == pytest.approx(interval)
    assert picture.marks == ("reduced run",)


def test_with_no_grid_the_one_place_has_no_label():
    ((_, apart),) = picture_of().rows
    assert (apart.x, apart.ticks, apart.series[0].ys) == ("", {0: ""}, pytest.approx([2]))


def test_each_quantity_has_a_table_with_the_arms_side_by_side():
    told = judge(gap(shows={"half": x.at(steps) / 2}, sweep={n: [1, 5]}, arms=("plain", "noisy"))).account()
    (table,) = next(each.blocks for each in told.sections if each.title.startswith("Mean half"))
    at, *means = table.rows[1]
    assert (table.headers, str(at)) == (("at", "plain", "noisy"), "n = 5")
    assert [float(each.split(" ± ")[0]) for each in means] == pytest.approx([5, 10], abs=0.011)


def test_checks_and_readings_that_share_an_experiment_hold_its_runs_once_and_draw_it_once():
    a, b, c = (gap(name, curves={"x": x, "pole": x / (t - 1)}) for name in "abc")
    claim = Claim("fig", "", statement=[Readings("either", [a, b]), c, gap("other", seeds=4)])
    either, shared, other = checks = report_on(claim).claims[0].checks
    parts = [*(each["evidence"] for each in either.evidence["readings"]), shared.evidence, other.evidence]
    assert [each.get("runs_in") for each in parts] == [None, "fig/either", "fig/either", None]
    assert [sorted({"runs", "curves"} & each.keys()) for each in parts] == [
        ["curves", "runs"],
        [],
        [],
        ["runs"],
    ]
    assert [len(each.account.pictures) for each in checks] == [1, 0, 1]
    assert len(either.account.pictures[0].rows[0]) == 2
    assert "Its runs are shown under fig/either." in shared.account.sections[0].blocks
