"""The saved runs ship with the suite, and stand beside each figure that the standard audit skips."""

import tomllib
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path

import pytest

import theorycheck_claims
from theorycheck import Claim, Options, Reduced, Suite, audit
from theorycheck.auditing.audit import judge
from theorycheck.auditing.judging import is_skipped
from theorycheck.auditing.recorded.results import recorded_for
from theorycheck_claims.label_noise_gd import fig_1, suite
from theorycheck_claims.label_noise_gd.symbols import eta

ROOT = Path(__file__).parents[2]


@pytest.fixture
def context():
    return judge(suite, [], Options(jobs=1))[1]


def test_the_vgg_headline_has_the_run_on_a_gpu():
    report = audit(suite, ["fig-1"], Options(jobs=1))
    (headline,) = report.headlines
    (check,) = (each for each in report.checks() if each.id == headline.check)
    assert (headline.verdict, check.verdict, report.claims[0].verdict) == ("skipped",) * 3
    assert (check.recorded.verdict, check.recorded.hardware) == ("inconclusive", "NVIDIA H200")
    assert check.recorded.measured.startswith("gap = +0.002 to +0.048 over 5 paired seeds")


def test_every_skipped_experiment_has_a_saved_result(context):
    experiments = (each for claim in suite.claims_matching(["fig-*", "sec-1"]) for each in claim.entries())
    skipped = [each for each in experiments if is_skipped(each.check, context)]
    assert len({each.claim.id for each in skipped}) == 15
    assert [each.id for each in skipped if not recorded_for(each, "skipped", suite, context)] == []


def vgg_with(context, runs, **changes):
    check = replace(fig_1.claim.statement[0], experiment=replace(fig_1.experiment, **changes))
    changed = Suite(suite.name, "", claims=[Claim("fig-1", "", statement=[check])], recorded=runs)
    return recorded_for(changed.entry("fig-1/more-accurate"), "skipped", changed, context)


def test_the_reduced_run_comes_last_and_says_that_it_is_reduced(context):
    assert vgg_with(context, suite.recorded[::-1]).hardware == "NVIDIA H200"
    on_cpu = [each for each in suite.recorded if each.path.name == "full.json"]
    assert vgg_with(context, on_cpu).measured.startswith("at reduced scale (width = 8")
    assert vgg_with(context, on_cpu, on_cpu=Reduced({eta: 1}, seeds=2)) is None


def test_another_learning_rate_has_no_saved_result(context):
    assert vgg_with(context, suite.recorded, on=fig_1.vgg_16.but({eta: "0.1"})) is None


@pytest.mark.parametrize("changes", [{"halvings": 5}, {"tolerance": 0.1}, {"seeds": 6}])
def test_a_boundary_that_is_sought_otherwise_has_no_saved_result(context, changes):
    entry = suite.entry("fig-3/gd-boundary")
    changed = replace(entry, check=replace(entry.check, **changes))
    assert recorded_for(changed, "skipped", suite, context) is None


@pytest.mark.parametrize("run", suite.recorded, ids=lambda each: each.file)
def test_a_saved_run_is_package_data_and_its_link_leads_to_a_report(run):
    setuptools = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
    *folders, name = run.path.relative_to(Path(theorycheck_claims.__file__).parent).parts
    assert all(each.isidentifier() for each in folders)
    assert any(fnmatch(name, pattern) for pattern in setuptools["package-data"]["*"])
    assert (ROOT / "reports" / run.link).is_file()
