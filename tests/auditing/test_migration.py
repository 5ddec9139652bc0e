"""Reports that an earlier release saved."""

import copy
import json
import lzma
from functools import cache
from pathlib import Path

import pytest

from theorycheck.account.account import Account
from theorycheck.auditing.saved import read_report
from theorycheck.report.model import to_json

RELEASED = Path(__file__).parents[1] / "released"
KINDS = {
    "fig-1": {"Gap", "GapGrowth"},
    "full": {"Gap", "GapGrowth", "WiderRegion", "Level", "Boundary", "Readings"},
    "standard": {"Probe", "Scaling", "TailBound", "Satisfiable", "ExpectedDrift", "Readings"},
    "tutorial": {"Probe", "MeanBound"},
    "first-order": {"Probe", "Scaling"},
}


@cache
def saved(name):
    plain = RELEASED / f"{name}.json"
    packed = plain.with_suffix(".json.xz")
    return json.loads(plain.read_bytes() if plain.exists() else lzma.decompress(packed.read_bytes()))


@pytest.fixture
def opened(tmp_path):
    def read(data):
        (tmp_path / "report.json").write_text(json.dumps(data))
        return read_report(tmp_path / "report.json")

    return read


def lost(old, new, path=""):
    """The path of each part of `old` that `new` lacks or has changed."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [x for key in old for x in lost(old[key], new.get(key, ...), f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [x for k in range(len(old)) for x in lost(old[k], new[k], f"{path}[{k}]")]
    return [] if old == new else [path]


def alone(name, check):
    """A copy of the report with that check only, and the check."""
    ((claim, found),) = [(c, x) for c in saved(name)["claims"] for x in c["checks"] if x["id"] == check]
    found = copy.deepcopy(found)
    return saved(name) | {"claims": [claim | {"checks": [found]}]}, found


@pytest.mark.parametrize("name", KINDS)
def test_a_released_report_opens_whole_and_tells_all_its_evidence(name, opened, caplog):
    report = opened(saved(name))
    again = json.loads(to_json(report))
    assert not caplog.records
    assert lost(saved(name), again) == []
    assert {check.kind for check in report.checks()} - {None} == KINDS[name]
    for check in report.checks():
        parts = [check.evidence, *(each["evidence"] for each in check.evidence.get("readings", ()))]
        assert all("shape" in part for part in parts if part), check.id
        assert check.account.sections or not check.evidence, check.id
    assert opened(again).claims == report.claims


def test_the_earliest_experiment_gains_its_design_and_is_drawn_once(opened):
    first, second = opened(saved("fig-1")).checks()
    assert first.evidence["changes"] == {"control": {"p": "0"}, "treatment": {"p": "0.2"}}
    assert first.evidence["varied"] == ["noise", "p"]
    (picture,) = first.account.pictures
    assert [row[0].y for row in picture.rows] == [f"accuracy on {x} test images" for x in ("noised", "clean")]
    control, treatment = picture.rows[0][0].series
    assert (control.name, treatment.name) == ("p = 0", "p = 0.2")
    assert treatment.ys == pytest.approx([0.447, 0.366, 0.302], abs=5e-4), "as its summary quotes them"
    assert picture.marks == ("subset of the data",)
    assert (second.account.pictures, second.evidence["runs"]) == ((), first.evidence["runs"])


@pytest.mark.parametrize(
    ("name", "check", "damage"),
    [
        ("fig-1", "fig-1/more-accurate", lambda x: x["runs"].pop()),
        ("fig-1", "fig-1/more-accurate", lambda x: x.pop("cases")),
        ("full", "fig-2/gd-fits", lambda x: x.update(levels="text")),
        ("full", "fig-2/more-accurate", lambda x: x["curves"][0]["times"].pop()),
        ("full", "fig-3/gd-boundary", lambda x: x["boundary"]["cases"][0].update(found=[[-1]])),
        ("full", "fig-4/boosts-signal", lambda x: x["readings"][0].update(evidence=[])),
        ("full", "fig-4/boosts-signal", lambda x: x.update(readings=[])),
        ("tutorial", "lem-1/rate", lambda x: x["means"][0].update(lhs=None)),
        ("tutorial", "lem-1/induction", lambda x: x.update(points=7)),
    ],
)
def test_damaged_evidence_costs_its_account_and_not_the_report(name, check, damage, opened, caplog):
    data, found = alone(name, check)
    damage(found["evidence"])
    report = opened(data)
    (result,) = report.checks()
    assert result.account == Account(brief=found["measured"])
    assert [(each.levelname, check in each.message) for each in caplog.records] == [("WARNING", True)]
    assert lost(data, json.loads(to_json(report))) == []
