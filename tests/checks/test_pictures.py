"""Each kind of check gets a picture that shows what its runs did, and no other verdict."""

import copy
import math
from dataclasses import replace

import pytest
from pages import with_evidence
from sympy import Eq
from toys import family, judge, large_n, n, report_on, setting, steps, suite_of, uniform, x

from theorycheck import (
    Claim,
    ExpectedDrift,
    Headline,
    Inequality,
    Ladder,
    MeanBound,
    O,
    Observable,
    ObservedDrift,
    Options,
    Parameter,
    Probe,
    Readings,
    Scaling,
    audit,
    exact,
    exists,
    for_all,
    t,
)
from theorycheck.account.account import Account
from theorycheck.report.pictures.plates import pictures_in

pytestmark = pytest.mark.usefixtures("no_added_runs")

change, level = Observable("change"), Parameter("level")


def alone(check):
    report = report_on(Claim("thm", "A toy"))
    return report.model_copy(update={"claims": [report.claims[0].model_copy(update={"checks": [check]})]})


def picture_of(check):
    return next(iter(pictures_in(alone(check)).get(check.id, ())), None)


def redrawn(check):
    """From its evidence, which a test has changed."""
    return picture_of(next(with_evidence(alone(check), check.evidence).checks()))


def by_seed(t, n, seed):
    return {"x": seed / 10 + n}


def rising(t, n, seed):
    return {"x": t + seed}


def slowing(t, n, seed):
    return {"x": 1 + 1e-9 * min(t, 10)}


def square(t, n, seed):
    return {"x": n**2 * (1 + uniform(seed, n) / 100)}


def pulled_in(t, n, seed):
    """It visits the middle of each bin, and is pushed outwards only within 1 of 0."""
    state = (t % 8 - 3.5) / 2
    return {"x": state, "change": (0.01 if abs(state) < 1 else -0.01) * state * (1 + uniform(seed) / 10)}


def charts(plate):
    return [chart for row in plate.picture.rows for chart in row]


def series(chart):
    return {each.name: each for each in chart.series}


def ladder(**options):
    return Scaling("c", x.at(0), O(n), on=setting(square), ladders=[Ladder(n, [2, 4, 8, 200])], **options)


SHARED = setting(by_seed)
DRIFT = {"on": setting(pulled_in), "during": (0, 15), "rest": 0, "unit": 1}
CAPPED = Probe("c", for_all(x <= 25, during=(0, steps)), on=setting(rising))
KINDS = {
    "bound": Probe("c", x.at(0) <= 9, on=setting(by_seed)),
    "trace": CAPPED,
    "ladder": ladder(),
    "mean": MeanBound("c", x.at(0) <= 12, on=SHARED),
    "observed drift": ObservedDrift("c", x, change=change, centre=0, **DRIFT),
    "exact drift": ExpectedDrift("c", x, changes=[(change, 1)], **DRIFT),
}


@pytest.mark.parametrize(("relation", "side"), [(x.at(0) <= 9, math.inf), (x.at(0) >= 9, -math.inf)])
def test_each_run_stands_against_the_bound_and_violations_have_their_own_shape(relation, side):
    # The first seeds hold, so that no run is spared.
    rank = (lambda seed: seed) if side > 0 else (lambda seed: 18 - seed)
    picture = picture_of(
        judge(Probe("c", relation, on=setting(lambda t, n, seed: by_seed(t, n, rank(seed)))))
    )
    (chart,) = charts(picture)
    drawn = series(chart)
    violated = list(range(11 if side > 0 else 9, 19))
    assert (chart.x, chart.y) == ("seed", "x at t = 0")
    assert (drawn["violated"].xs, drawn["violated"].form, drawn["holds"].form) == (
        tuple(violated),
        "crosses",
        "dots",
    )
    assert drawn["violated"].ys == pytest.approx([8 + rank(seed) / 10 for seed in violated])
    assert (drawn["bound: 9"].ys[0], drawn["the relation is false"].high[0]) == (9, side)
    assert f"from seeds 0 to 18: {len(violated)} of 19 are violations" in picture.caption
    assert picture.title == "thm/c [fail (result)]"


def test_a_sweep_gets_a_chart_for_each_case_with_its_runs_by_depth():
    probe = Probe("c", x.at(0) >= level, on=family(by_seed), sweep={level: [1, 2]})
    picture = picture_of(judge(probe, assumes=large_n))
    assert [chart.title for chart in charts(picture)] == ["level = 1", "level = 2"]
    chart = charts(picture)[1]
    runs = series(chart)["holds"]
    assert list(chart.ticks.values()) == ["1", "2", "4"]
    assert [y for at, y in zip(runs.xs, runs.ys, strict=True) if round(at) == 2] == [16, 16.1, 16.2]
    assert series(chart)["bound: level"].ys[0] == 2
    assert "19 runs at depth 1, 3 runs at depth 2 and 3 runs at depth 4" in picture.caption
    assert "Verdict: pass, inside the assumption." in picture.caption


def test_the_sides_of_a_compound_relation_are_not_mixed_on_one_axis():
    (chart,) = charts(picture_of(judge(Probe("c", (x.at(0) >= 7) & (x.at(0) <= 10), on=setting(by_seed)))))
    assert chart.y == "margin of the relation"
    assert series(chart)["holds"].ys[::18] == pytest.approx([1, 0.2])


def test_violations_that_do_not_make_a_failure_are_explained():
    check = judge(Probe("c", x.at(0) <= exact("9.75"), on=setting(by_seed), probability=exact("0.5")))
    picture = picture_of(check)
    assert (check.verdict, series(charts(picture)[0])["violated"].xs) == ("pass", (18,))
    assert check.summary in picture.caption


def test_runs_outside_the_assumption_say_so():
    picture = picture_of(judge(Probe("c", x.at(0) <= 0, on=setting(by_seed, size=1)), assumes=large_n))
    assert "outside the assumption, and do not count" in picture.caption


def test_a_probe_over_time_follows_its_worst_run_and_marks_the_first_violation():
    picture = picture_of(judge(CAPPED))
    sides, margin, runs = map(series, charts(picture))
    assert (sides["x"].xs, sides["x"].ys) == ((0, 1, 2, 4, 8, 16, 20), (18, 19, 20, 22, 26, 34, 38))
    assert set(sides["25"].ys) == {25}
    assert margin["first violation, t = 8"].xs == (8, 8)
    assert (margin["violated"].xs, margin["violated"].ys) == ((20,), (-13,))
    assert runs["violated"].xs == tuple(range(6, 19))
    assert "worst violation (seed 18)" in picture.caption


def test_sides_that_agree_to_many_digits_are_drawn_from_where_they_start():
    probe = Probe("c", for_all(x >= 1 + t / (2 * 10**9), during=(0, 30)), on=setting(slowing), horizon=30)
    sides, margin, _ = charts(picture_of(judge(probe)))
    assert sides.y.startswith("each side, less the 1 ")
    assert [each.ys[-1] for each in sides.series[:2]] == pytest.approx([1e-8, 1.5e-8], rel=1e-5, abs=0)
    assert series(margin)["violated"].ys == pytest.approx([-5e-9], rel=1e-5, abs=0)


@pytest.mark.parametrize(
    ("relation", "mark", "words"),
    [
        (exists(x >= 19, during=(0, steps)), "holds", "no violation here"),
        (for_all(x <= 50, during=(0, 500)), "undecided", "drawn to t = 20 of a window that ends at t = 500"),
    ],
)
def test_nothing_is_crossed_that_is_no_violation(relation, mark, words):
    picture = picture_of(judge(Probe("c", relation, on=setting(rising))))
    assert not {"crosses", "moment"} & {each.form for chart in charts(picture) for each in chart.series}
    assert len(series(charts(picture)[-1])[mark].xs) == 19
    assert words in picture.caption


def test_a_report_that_kept_only_margins_is_drawn_and_says_what_is_missing():
    check = judge(CAPPED)
    (batch,) = check.evidence["runs"]
    del check.evidence["sides"], check.evidence["swept"], batch["each_run"], batch["closest"]["steps"]
    batch["closest"]["trace"] = [row[:3] for row in batch["closest"]["trace"]]
    picture = redrawn(check)
    margin, runs = map(series, charts(picture))
    assert (margin["violated"].ys, runs["violated"].xs) == ((-13,), (18,))
    assert "only the closest run" in picture.caption


def test_a_check_with_no_values_has_no_picture_and_no_warning(caplog):
    assert picture_of(judge(Probe("c", x.at(10**6) <= 1, on=setting(rising)))) is None
    assert picture_of(judge(Inequality("c", n + 1 >= n))) is None
    assert not caplog.text


def test_a_ladder_has_the_printed_slope_beside_the_fitted_one():
    picture = picture_of(judge(ladder()))
    (chart,) = charts(picture)
    slopes = [math.log(each.ys[-1] / each.ys[0], 100) for each in chart.series]
    assert list(series(chart))[1:] == ["fitted slope", "printed slope"]
    assert slopes == pytest.approx([2, 2, 1], abs=0.01)
    assert chart.series[0].seeds[2] == pytest.approx([square(0, 64, seed)["x"] for seed in range(4)])
    assert (chart.x_scale, chart.y_scale, chart.y) == ("log", "log", "x at t = 0")
    assert chart.title == "along n: disagrees\nslope 2.00 ± 0.00, printed 1"
    assert "O is an upper bound" in picture.caption


def test_an_extrapolation_is_never_drawn_as_a_failure():
    picture = picture_of(judge(ladder(extrapolates="from the start")))
    assert picture.title.endswith("[inconclusive (leans fail)]")
    assert "can only lean" in picture.caption


def test_a_ladder_with_no_positive_values_is_drawn_on_a_plain_axis():
    (chart,) = charts(picture_of(judge(replace(ladder(), quantity=-x.at(0)))))
    assert (chart.y_scale, chart.title) == ("linear", "along n: unresolved\nno slope can be fitted")


@pytest.mark.parametrize("kind", ["observed drift", "exact drift"])
def test_the_band_of_positive_drift_is_shaded(kind):
    (chart,) = charts(picture_of(judge(KINDS[kind])))
    drawn = series(chart)
    band = [edge for edge in drawn["band of positive drift"].xs if not math.isnan(edge)]
    assert (min(band), max(band), chart.x) == (-1, 1, "x − 0")
    assert (drawn["positive"].xs, drawn["at most 0"].xs) == (
        (-0.75, -0.25, 0.25, 0.75),
        (-1.75, -1.25, 1.25, 1.75),
    )
    assert drawn["positive"].ys[0] == pytest.approx(2 * 0.0105 * 0.75**2, rel=0.03)


def test_readings_stand_side_by_side_under_the_verdict_of_the_whole():
    readings = [Probe(name, x.at(0) <= cap, on=setting(by_seed)) for name, cap in (("low", 1), ("high", 99))]
    picture = picture_of(judge(Readings("c", readings)))
    assert [chart.title for chart in charts(picture)] == ["reading low [fail]", "reading high [pass]"]
    assert picture.title == "thm/c [pass (kinder reading)]"


def test_a_large_report_draws_headlines_ladders_and_failures_that_matter_and_a_small_one_draws_all():
    holds = [Probe(f"p{k}", x.at(0) >= 0, on=SHARED) for k in range(20)]
    slip = replace(CAPPED, id="slip", repair=replace(holds[0], id="mended"))
    claims = [
        Claim("a", "", statement=holds),
        Claim("b", "", statement=[slip, replace(CAPPED, id="bad"), ladder()]),
    ]
    suite = suite_of(*claims, headlines=[Headline("", "a/p3", "")])
    report = audit(suite, options=Options(profile="quick", jobs=1))

    assert list(pictures_in(report)) == ["a/p3", "b/bad", "b/c"]
    small = report.model_copy(update={"claims": report.claims[1:]})
    assert list(pictures_in(small)) == [each.id for each in small.checks()]


def damaged(evidence):
    """Each part in turn lost, or replaced by something else. Of a list, only the first item."""
    for key in list(evidence) if isinstance(evidence, dict) else range(len(evidence))[:1]:
        part = evidence[key]
        inner = damaged(part) if isinstance(part, dict | list) else ()
        for wrong in (None, "inf", "nan", [], -1e308, *inner):
            changed = copy.copy(evidence)
            changed[key] = wrong
            yield changed
        changed = copy.copy(evidence)
        del changed[key]
        yield changed


@pytest.mark.parametrize("kind", KINDS)
def test_damaged_evidence_gives_a_warning_and_costs_no_verdict(kind, caplog):
    report = report_on(Claim("thm", "", statement=[KINDS[kind]]))
    (sound,) = report.checks()
    bare = alone(sound.model_copy(update={"account": Account(), "evidence": {}}))
    for evidence in damaged(sound.evidence):
        plates = pictures_in(with_evidence(bare, evidence)).get("thm/c", ())
        assert all(f"Verdict: {sound.verdict}" in each.caption for each in plates)
    assert "the evidence of thm/c" in caplog.text


def rounded_up(t, n, seed):
    return {"x": 0.1 + 0.2}


@pytest.mark.parametrize(
    "relation",
    [Eq(x.at(0), exact("0.3")), x.at(0) <= exact("0.3"), for_all(x <= exact("0.3"), during=(0, steps))],
)
def test_a_tie_is_never_drawn_on_the_false_side(relation):
    check = judge(Probe("c", relation, on=setting(rounded_up)))
    assert (check.verdict, check.evidence["runs"][0]["closest"]["margin"] < 0) == ("pass", True)
    picture = picture_of(check)
    margins = [chart for chart in charts(picture) if chart.y.startswith("margin")]
    assert {y for chart in margins for each in chart.series for y in each.ys} <= {0}
    assert "is a tie" in picture.caption


def test_margins_of_many_sizes_get_an_axis_that_is_logarithmic_on_both_sides():
    on = setting(lambda t, n, seed: {"x": 10.0 ** -(seed % 13)})
    runs = charts(picture_of(judge(Probe("c", for_all(x <= 0, during=(0, steps)), on=on))))[-1]
    assert runs.y_scale == "signed log"


def test_cases_of_one_run_each_share_a_chart():
    check = judge(Probe("c", x.at(0) >= level, on=SHARED, sweep={level: [1, 2, 3, 4]}))
    for batch in check.evidence["runs"]:
        batch |= {"runs": 1, "seeds": [0, 0]}
        batch["each_run"] |= {key: batch["each_run"][key][:1] for key in ("lhs", "rhs", "margin")}
    picture = redrawn(check)
    (chart,) = charts(picture)
    assert (chart.x, series(chart)["holds"].xs) == ("setting", (0, 1, 2, 3))
    assert series(chart)["bound: level"].ys[::3] == (1, 2, 3, 4)
    assert "1: level = 1; 2: level = 2;" in picture.caption
    assert "1 run, on toy in each case, from seed 0:" in picture.caption


def test_a_slope_below_an_upper_bound_is_not_said_to_agree():
    picture = picture_of(judge(Scaling("c", x.at(0), O(n**3), on=setting(square), ladders=ladder().ladders)))
    assert charts(picture)[0].title == "along n: within the bound\nslope 2.00 ± 0.00, printed 3"


def test_runs_that_pass_above_an_upper_bound_are_not_said_to_be_within_it():
    check = judge(
        Scaling(
            "c",
            x.at(0),
            O(n**0),
            on=setting(lambda n, **_: {"x": n / (n + 4)}),
            ladders=[Ladder(n, [1, 4, 16, 64])],
        )
    )
    assert charts(picture_of(check))[0].title.startswith("along n: within a constant factor")


def test_a_ladder_with_no_randomness_claims_no_seeds():
    picture = picture_of(judge(replace(ladder(), on=setting(lambda t, n, seed: {"x": n}))))
    assert "One value a rung" in picture.caption


@pytest.mark.parametrize(
    ("relation", "side"),
    [(x.at(0) <= 12, math.inf), (x.at(0) >= 12, -math.inf), (exact("12") >= x.at(0), math.inf)],
)
def test_a_mean_has_its_interval_and_the_false_side_of_its_bound_is_shaded(relation, side):
    picture = picture_of(judge(MeanBound("c", relation, on=SHARED)))
    drawn = series(charts(picture)[0])
    mean, shade = drawn["mean of x at t = 0"], drawn["a mean here breaks the bound"]
    # Of 8, 8.1, ..., 9.8, whose standard error is 0.1291; Student's quantile is 2.101.
    assert (mean.ys[0], mean.high[0]) == pytest.approx((8.9, 8.9 + 2.101 * 0.1291), abs=1e-3)
    assert (shade.low[0], shade.high[0]) == (12, side)
    assert "19 runs, on toy, from seeds 0 to 18." in picture.caption
