"""A skipped check shows a saved result only if it is the same check, and the result counts for nothing."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from theorycheck import InputError, Options, SavedRun, Suite, audit, load_suite
from theorycheck.auditing.audit import audit_check
from theorycheck.cli.main import main
from theorycheck.report.model import Recorded, to_json

TRAINER = """
from .rule import SLOPE

def train(a, b, seed, offset=0):
    return {"x": SLOPE * a + b + offset + a * seed / 1000}
"""
SUITE = """
from functools import partial
from theorycheck import *
from .trainer import train

a, b, x = Parameter("a"), Parameter("b"), Observable("x", fixed=True)
on = Setting("plain", partial(train, offset=0), {a: 1, b: 1}, about="Ours.")
small = Assumption("asm-1", [Item("a", a <= 10, hidden=True)])
design = Experiment(on, control={a: 1}, treatment={a: 2}, outcomes={"x": x}, seeds=3, left_out={b: [1, 2]})
checks = [
    Gap("gap", design, effect="0.5", needs="standard", note="A note."),
    Level("level", {"x": x}, on=on, above=1, seeds=4, needs="standard"),
    Probe("probe", x <= 1, on=on.but({b: 3}), needs="standard"),
    Inequality("cheap", a**2 + 1 >= 2 * a),
]
claims = [Claim("fig-1", "A figure", statement=checks)]
suite = Suite("paper", "A paper", claims=claims, assumption=small, recorded=[SavedRun("a.json", link="a.md")])
"""
FILES = {"__init__.py": SUITE, "trainer.py": TRAINER, "rule.py": "SLOPE = 1"}
ALL = {"gap", "level", "probe"}


def write(path, text):
    """A file that is newer than the process may have been edited after it was imported."""
    path.write_text(text)
    os.utime(path, (0, 0))


def report_of(folder, profile="quick", **options):
    return audit(load_suite(folder), options=Options(profile=profile, jobs=1, **options))


def shown(folder, **options):
    checks = report_of(folder, **options).checks()
    return {each.id.partition("/")[2]: each.recorded for each in checks if each.recorded}


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """The suite with its saved run, made by another process in another place."""
    (folder := tmp_path_factory.mktemp("elsewhere") / "paper").mkdir()
    for name, text in FILES.items():
        write(folder / name, text)
    command = [sys.executable, "-m", "theorycheck", "report", "--suite=paper", "--jobs=1", "-opaper/a.json"]
    environment = os.environ | {"THEORYCHECK_CACHE": str(folder.parent / "store")}
    subprocess.run(command, cwd=folder.parent, env=environment, check=True)
    return folder


@pytest.fixture
def paper(first, tmp_path):
    return shutil.copytree(first, tmp_path / "paper")


def edit(path, old, new):
    assert path.read_text().count(old) == 1
    write(path, path.read_text().replace(old, new))


def resave(paper, name="a.json", *, evidence=None, **changes):
    """With `changes` to every check."""
    data = json.loads((paper / "a.json").read_text())
    for check in data["claims"][0]["checks"]:
        check |= changes | {"evidence": check["evidence"] | (evidence or {})}
    write(paper / name, json.dumps(data))


def test_a_skipped_check_shows_its_saved_result(paper):
    saved = json.loads((paper / "a.json").read_text())
    found = shown(paper, seed=1)
    assert {name: x.verdict for name, x in found.items()} == {"gap": "pass", "level": "pass", "probe": "fail"}
    measured, processor = saved["claims"][0]["checks"][0]["measured"], found["gap"].hardware
    assert found["gap"] == Recorded(verdict="pass", measured=measured, hardware=processor, report="a.md")
    assert saved["environment"]["hardware"].startswith(f"{processor}, {os.cpu_count()} cores")


def test_explain_shows_it_too(paper):
    (result,) = audit_check(load_suite(paper), "fig-1/probe", Options(profile="quick", jobs=1))
    assert (result.verdict, result.recorded.verdict) == ("skipped", "fail")


def test_a_check_that_ran_here_has_none(paper):
    data = json.loads(to_json(report_of(paper, "standard")))
    assert [each["recorded"] for each in data["claims"][0]["checks"]] == [None] * 4


def test_it_changes_nothing_else(paper):
    having = report_of(paper).model_dump()
    assert main(["check", "--suite", str(paper), "--profile=quick", "--jobs=1", "--strict"]) == 0
    for check in having["claims"][0]["checks"]:
        check["recorded"] = None
    edit(paper / "__init__.py", 'SavedRun("a.json", link="a.md")', "")
    assert report_of(paper).model_dump() == having


CHANGES = {
    "the suite's name": ('"paper"', '"other"', set()),
    "an id": ('"gap"', '"other"', {"level", "probe"}),
    "a formula": ("above=1", "above=0", {"gap", "probe"}),
    "an effect size": ('"0.5"', '"0.6"', {"level", "probe"}),
    "a parameter": ("{a: 1, b: 1}", "{a: 3, b: 1}", set()),
    "a parameter of one check": ("{b: 3}", "{b: 4}", {"gap", "level"}),
    "a grid": ("[1, 2]", "[1, 3]", {"level", "probe"}),
    "whose grid it is": ("left_out", "sweep", {"level", "probe"}),
    "an arm": ("{a: 2}", "{a: 3}", {"level", "probe"}),
    "an experiment's seeds": ("seeds=3", "seeds=5", {"level", "probe"}),
    "a level's seeds": ("seeds=4", "seeds=5", {"gap", "probe"}),
    "the assumption": ("statement=", "assumes=small, statement=", set()),
}


@pytest.mark.parametrize("fingerprints", [True, False])
@pytest.mark.parametrize(("old", "new", "left"), CHANGES.values(), ids=CHANGES)
def test_a_changed_check_has_none(paper, old, new, left, fingerprints):
    if not fingerprints:
        resave(paper, fingerprint=None)
    edit(paper / "__init__.py", old, new)
    assert set(shown(paper)) == (left if fingerprints else left - {"probe"})


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [("trainer.py", "+ b", "- b"), ("rule.py", "1", "2"), ("__init__.py", "offset=0", "offset=1")],
)
def test_an_edited_trainer_has_none_and_is_warned_of(paper, file, old, new, caplog):
    edit(paper / file, old, new)
    assert shown(paper) == {}
    assert "fig-1/gap is left out" in caplog.text


def test_a_trainer_that_was_edited_during_its_audit_has_none(paper):
    (paper / "rule.py").touch()
    write(paper / "a.json", to_json(report_of(paper, "standard")))
    assert shown(paper) == {}


def test_other_hidden_constants_have_none(paper):
    assert shown(paper, constants={"asm-1/a": "2"}) == {}


def test_other_words_and_lines_keep_it(paper):
    edit(paper / "__init__.py", '"Ours.")', '"Theirs.", needs="full")\n\n')
    edit(paper / "__init__.py", '"A note."', '"Another.", cost="a day"')
    assert set(shown(paper)) == ALL


def test_without_a_fingerprint_only_a_figure_that_did_not_fail_is_shown(paper):
    resave(paper, fingerprint=None)
    assert set(shown(paper)) == {"gap", "level"}
    resave(paper, verdict="fail")
    assert shown(paper) == {}
    resave(paper, verdict="pass", evidence={"seeds": 3})
    assert shown(paper) == {}


@pytest.mark.parametrize("verdict", ["error", "skipped"])
def test_what_did_not_run_is_no_result(paper, verdict):
    resave(paper, verdict=verdict)
    assert shown(paper) == {}


@pytest.mark.parametrize(
    ("changes", "verdict", "measured"),
    [
        ({"regime": "outside"}, "inconclusive", "outside the assumption: 1"),
        ({"vacuous": True}, "pass", "vacuous: 1"),
        ({"evidence": {"readings": [{"evidence": {"reduced": True}}]}}, "pass", "at reduced scale: 1"),
    ],
)
def test_a_reservation_is_kept(paper, changes, verdict, measured):
    resave(paper, measured="1", **changes)
    found = shown(paper)["gap"]
    assert (found.verdict, found.measured) == (verdict, measured)


@pytest.mark.parametrize(
    ("earlier", "later", "link"),
    [
        ({"evidence": {"reduced": True}}, {"verdict": "inconclusive"}, "b.md"),
        ({"verdict": "inconclusive"}, {}, "b.md"),
        ({}, {"verdict": "fail"}, "b.md"),
        ({"fingerprint": "stale"}, {"verdict": "inconclusive"}, "b.md"),
        ({}, {}, "a.md"),
    ],
)
def test_the_best_of_two_runs_is_shown(paper, earlier, later, link):
    resave(paper, "b.json", **later)
    resave(paper, **earlier)
    edit(paper / "__init__.py", '"a.md")', '"a.md"), SavedRun("b.json", link="b.md")')
    assert shown(paper)["gap"].report == link


@pytest.mark.parametrize(
    ("text", "told"), [(None, "cannot read"), ("{", "is not JSON"), ('{"schema": 1}', "is damaged")]
)
def test_a_bad_file_costs_one_warning_and_not_the_audit(paper, text, told, caplog):
    (paper / "a.json").unlink()
    if text:
        write(paper / "a.json", text)
    assert shown(paper) == {}
    (warning,) = caplog.messages
    assert told in warning and "a.json" in warning


@pytest.mark.parametrize("recorded", ["a.json", ["a.json"], SavedRun("a.json", link="a.md")])
def test_anything_but_a_list_of_saved_runs_is_refused(recorded):
    with pytest.raises(InputError, match="recorded= takes a list"):
        Suite("paper", "A paper", claims=[], recorded=recorded)


def test_a_saved_run_needs_a_link():
    with pytest.raises(InputError, match="a file and a link"):
        SavedRun("a.json", link="")
