import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
import pytest
from sympy import log, sqrt
from toys import Toy, n, steps, x
from unstored import answered, judge

from theorycheck import Boundary, InputError, O, Omega, Parameter, Setting, Theta
from theorycheck.checks.figures.boundary.check import Bisection

size = Parameter("size")
way = Parameter("way", whole=True, between=(0, 9))
PRINTED = Theta(1 / sqrt(n))
RUNGS = [10, 30, 100, 300]
WIDE = {"rungs": [10, 1000, 10**5, 10**7], "between": ("1e-8", 4), "halvings": 8}


@dataclass(frozen=True)
class Threshold(Toy):
    """x is `size` over the threshold `observe(n, way, seed)`, so it reaches 1 just there."""

    observe: Callable
    parameters = ("n", "size", "way")

    def run(self, values, seed, series):
        found = float(values["size"]) / self.observe(float(values["n"]), int(values["way"]), seed)
        return Toy(lambda **_: {"x": found}).run(values, seed, series)


def boundary(*exponents, order=PRINTED, spread=0.0, scale=1.0, **options):
    trainer = Threshold(lambda n, way, seed: scale * n ** (exponents[way] + spread * (seed - 2)))
    usual = {"level": 1, "of": size, "between": ("0.001", 4), "along": n, "rungs": RUNGS, "halvings": 6}
    on = Setting("toy", trainer, {n: 1, size: 1, way: 0, steps: 1})
    design = usual | {"seeds": 5, "left_out": {way: range(len(exponents))}} | options
    return Boundary("boundary", x.at(steps), order, on=on, **design)


def test_the_printed_exponent_passes_and_each_boundary_is_in_the_evidence():
    result = judge(boundary(-0.5, seeds=None))
    assert (result.verdict, result.basis) == ("pass", "scaling")
    (case,) = result.evidence.boundary.cases
    assert result.evidence.boundary.rungs == RUNGS
    assert np.array(case.found) == pytest.approx(np.tile(np.c_[RUNGS] ** -0.5, 4), rel=0.07)
    assert (case.exponent, case.printed_exponent) == (pytest.approx(-0.5, abs=0.03), -0.5)


@pytest.mark.parametrize(
    ("exponents", "options", "verdict", "leans", "said"),
    [
        ([-0.38], {}, "inconclusive", None, "the exponent is -0.37"),
        ([-0.38], {"order": Omega(1 / sqrt(n))}, "pass", None, "differs from the printed -0.5"),
        ([-0.62], {"order": Omega(1 / sqrt(n))}, "inconclusive", None, "the exponent is -0.6"),
        ([-1], {}, "inconclusive", "fail", "a fail needs it surely over 100"),
        ([-1], WIDE, "fail", None, "is not falling"),
        ([0], {"order": Omega(1 / sqrt(n))}, "pass", None, "differs from the printed -0.5"),
        ([-1], {"order": O(1 / sqrt(n))}, "pass", None, "differs from the printed -0.5"),
        ([-0.5, -1], WIDE, "inconclusive", None, "turns on way"),
        ([-1], {**WIDE, "untried": ["the model"]}, "inconclusive", "fail", "one choice only of the model"),
        ([-0.7], {"spread": 0.1}, "inconclusive", None, "may yet level off"),
        ([-0.95], {"spread": 0.07}, "inconclusive", "fail", "printed -0.5"),
        ([-0.5], {"scale": 20}, "inconclusive", None, "5 of 20 searches reached the level nowhere"),
        ([-0.5], {"scale": 0.015}, "inconclusive", None, "5 of 20 searches reached the level over the whole"),
        ([math.nan], {}, "inconclusive", None, "met a run that gave a value that is not a finite number"),
    ],
)
def test_each_verdict(exponents, options, verdict, leans, said):
    result = judge(boundary(*exponents, **options))
    assert (result.verdict, result.leans) == (verdict, leans)
    assert said in result.summary
    assert bool(result.settled_by) == (verdict == "inconclusive")


@pytest.mark.parametrize("threshold", [1.01, 3.0, 15.9])
@pytest.mark.parametrize("ends", [(1, 16), (16, 1)])
def test_a_coarse_search_stays_in_its_range_and_is_unbiased(threshold, ends):
    search, asked = Bisection(*map(Fraction, ends), halvings=3), []

    def reaches(number):
        asked.append(number)
        yield []
        return (number >= threshold) == (ends[0] < ends[1])

    found = [answered(search.search(reaches, (k + 0.5) / 200)) for k in range(200)]
    errors = np.log(np.array(found) / threshold) / abs(search.width)
    assert 1 <= min(asked) <= max(asked) <= 16
    assert abs(errors).max() <= 0.5001
    assert abs(errors.mean()) < 0.005


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"order": Theta(1 / sqrt(n), tilde=True)}, "no log"),
        ({"order": Theta(log(n))}, "no log"),
        ({"rungs": [10, 30, 100]}, "4 or more"),
        ({"rungs": [10, 100, 30, 300]}, "in order"),
        ({"between": (1, "1.0")}, "two different positive ends"),
        ({"of": steps, "between": (1, 9)}, "not whole"),
        ({"of": Parameter("other")}, "varies other, which setting toy does not have"),
        ({"left_out": {n: [1, 2]}}, "in two ways"),
        ({"halvings": 1}, "from 2 to 16 halvings"),
        ({"seeds": 1}, "at least 2 seeds"),
    ],
)
def test_a_faulty_design_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        replace(boundary(-0.5), **changes)


def test_a_failure_is_told_and_drawn_with_the_printed_slope_beside_the_fitted_one():
    told = judge(boundary(-1, **WIDE)).account()
    (picture,) = told.pictures
    ((chart,),) = picture.rows
    slopes = {each.name: math.log(each.ys[-1] / each.ys[0], 10**6) for each in chart.series}
    assert slopes == pytest.approx({"measured": -1, "fitted slope": -1, "printed slope": -0.5}, abs=0.01)
    assert picture.telling
    (witness,) = told.witness
    assert witness.startswith("With way = 0, as n goes from 10 to 10000000, the boundary in size goes from")
    assert witness.endswith("printed -0.50.")
    rows = told.sections[-1].blocks[-1].rows
    assert [float(row[1]) for row in rows] == pytest.approx([1 / rung for rung in WIDE["rungs"]], rel=0.05)


def test_searches_with_no_answer_are_counted_and_leave_no_slope():
    result = judge(boundary(-0.5, scale=20))
    told = result.account()
    ((chart,),) = told.pictures[0].rows
    assert chart.title == "way = 0\nno fit: 5 of 20 searches had no answer"
    assert [each.name for each in chart.series] == ["measured"]
    assert told.sections[-1].blocks[-1].rows[0] == ("10", "", "", "", "5")
    assert result.evidence.data()["boundary"]["cases"][0].keys() == {"at", "found", "verdict"}
