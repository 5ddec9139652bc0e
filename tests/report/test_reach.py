"""A pass says how far it reaches, in its own row and in the opening."""

import json

import pytest
from sympy import Rational
from toys import n, report_on, setting, uniform, x

from theorycheck import Claim, Probe
from theorycheck.report.markdown import render_markdown
from theorycheck.report.model import to_json
from theorycheck.report.terminal import render_table

ON = setting(lambda seed, **_: {"x": uniform(seed)})


@pytest.mark.parametrize(
    ("options", "reach", "scope"),
    [
        ({}, "at one setting, to 15%", {"varied": [], "held": ["n", "steps"]}),
        ({"probability": Rational(1, 2)}, "at one setting", {"varied": [], "held": ["n", "steps"]}),
        ({"sweep": {n: [4, 8]}}, "at 2 settings, to 15%", {"varied": ["n"], "held": ["steps"]}),
    ],
)
def test_a_pass_gives_its_scope(options, reach, scope):
    report = report_on(Claim("thm-1", "", statement=[Probe("c", x.at(0) <= 1, on=ON, **options)]))
    (check,) = json.loads(to_json(report))["claims"][0]["checks"]
    assert (check["reach"], check["scope"]) == (reach, scope)
    assert f"pass, {reach}" in render_table(report)
    assert f"pass, {reach}" in render_markdown(report)


def test_the_opening_does_not_say_more_than_the_runs_do():
    report = report_on(Claim("thm-1", "", statement=[Probe("c", x.at(0) <= 1, on=ON)]))
    told = "Theorem 1 holds in our runs at one setting; a failure rarer or smaller than 15% could go unseen."
    assert told in " ".join(render_table(report).split())
