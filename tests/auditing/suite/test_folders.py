"""A suite in a folder: loading it, its mistakes, its store and its workers."""

import json
import os
import shlex
import shutil

import pytest

from theorycheck import InputError, Options, audit, load_suite
from theorycheck.cli.main import main
from theorycheck.folders import unmount_all

TRAINER = """from .rule import slope
def train(steps, seed):
    return {"x": [slope * t for t in range(steps + 1)]}
"""
CLAIM = """from theorycheck import *
from .trainer import train
steps, x = Parameter("steps", whole=True), Observable("x")
on = Setting("line", train, {steps: 5})
claim = Claim("thm-1", "A line", statement=[Probe("low", x.at(steps) <= 5, on=on)])
"""


def write(folder, **files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in ({"rule": "slope = 1\n", "trainer": TRAINER, "thm": CLAIM} | files).items():
        (folder / f"{name}.py").write_text(text, encoding="utf-8")
        os.utime(folder / f"{name}.py", (0, 0))
    return folder


def verdict_and_runs(folder, jobs=1):
    totals = [0]
    options = Options(
        profile="quick", jobs=jobs, progress=lambda done, total: totals.append(total * (done == 0))
    )
    return audit(load_suite(folder), options=options).claims[0].verdict, sum(totals)


def reloaded(folder):
    """As a new process would see it: no other folder has taken its name."""
    unmount_all()
    return folder


def test_an_edit_retrains_only_if_the_trainer_reaches_it_and_runs_move_with_the_folder(tmp_path):
    def after(folder, **files):
        return verdict_and_runs(reloaded(write(folder, **files)))

    folder = tmp_path / "paper"
    assert after(folder) == ("pass", 19)
    assert after(folder, thm=CLAIM.replace("A line", "Reworded")) == ("pass", 0)
    assert after(tmp_path / "elsewhere" / "paper") == ("pass", 0)
    assert after(folder, rule="slope = 2\n") == ("fail", 19)
    assert not list(folder.glob("__pycache__"))


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("dot", [".", ""], ids=["relative", "bare"])
def test_two_suites_with_the_same_names_are_kept_apart(tmp_path, jobs, dot):
    files = {
        "trainer": TRAINER.replace("from .", f"from {dot}"),
        "thm": CLAIM.replace("from .", f"from {dot}"),
    }
    folders = [write(tmp_path / k / "my paper é", rule=f"slope = {k}\n", **files) for k in "12"]
    assert [verdict_and_runs(each, jobs)[0] for each in folders] == ["pass", "fail"]


def test_claims_come_in_the_papers_order_and_scripts_are_not_run(tmp_path):
    ids = ["lem-b.1", "thm-3.10", "other", "cor-3.2"]
    more = f"from theorycheck import Claim\nclaims = [Claim(each, '') for each in {ids}]\n"
    suite = load_suite(write(tmp_path / "s", more=more, plot="raise SystemExit\n"))
    assert [claim.id for claim in suite.claims] == ["thm-1", "cor-3.2", "thm-3.10", "lem-b.1", "other"]


OTHER = "from theorycheck import Claim\n\nclaim = Claim({})\n"


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"rule": "\nslope = 1 / 0\n"}, "rule.py, line 2: ZeroDivisionError"),
        ({"rule": "\n\nslope = (\n"}, "rule.py, line 3: SyntaxError"),
        ({"rule": "import absent_library\n"}, "rule.py, line 1: ModuleNotFoundError"),
        ({"rule": "import sys\nsys.exit(0)\n"}, "rule.py, line 2: SystemExit"),
        ({"thm": CLAIM.replace("<= 5", "<= eta")}, "thm.py, line 5: NameError: name 'eta'"),
        (
            {"thm": CLAIM.replace("<= 5", "<= Parameter('eta')")},
            "thm.py, line 5: setting line has no value for eta",
        ),
        ({"thm": CLAIM.replace("<= 5", "<= 0.5")}, "thm.py, line 5: 0.5 in .* is a float"),
        ({"thm": CLAIM.replace("x.at(steps)", "x")}, "thm.py, line 5: probe low leaves t unbound"),
        ({"thm": CLAIM.replace("{steps:", "{'steps':")}, "thm.py, line 4: the keys of setting line"),
        ({"a": OTHER.format("'thm-1', ''")}, "thm.py, line 5: the id thm-1 is used twice.* a.py, line 3"),
        ({"a": OTHER.format("'lem-1', '', uses=['thm-2']")}, "a.py, line 3: unknown claim 'thm-2'"),
        ({"a": OTHER.format("'lem-1', '', uses='thm-1'")}, "a.py, line 3: uses= of lem-1 takes a list"),
        ({"a": OTHER.format("'lem-1', '', uses=['lem-1']")}, r"cycle: lem-1 \(a.py, line 3\) uses lem-1"),
        ({"__init__": "suite = 3\n"}, "must be a Suite, not int"),
        ({"thm": ""}, "none of its files has a Claim"),
        ({"thm": CLAIM + CLAIM.splitlines()[-1]}, "thm.py, line 6: this replaces an earlier `claim`"),
        ({"thm": CLAIM.replace("x.at(steps) <=", "0 <= x.at(steps) <=")}, "line 5: .* write & for `and`"),
        ({"thm": CLAIM.replace("on=on", "on=on, probability=95")}, "line 5: .* at most 1"),
        ({"thm_3.2": CLAIM}, "name it thm_3_2.py"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(tmp_path, files, told):
    with pytest.raises(InputError, match=told):
        load_suite(write(tmp_path / "s", **files))


@pytest.mark.parametrize(
    ("name", "told"), [("s/thm.py", "a suite is a folder"), ("a/b", "no folder"), ("", "unknown")]
)
def test_what_is_no_suite_is_refused(tmp_path, monkeypatch, name, told):
    monkeypatch.chdir(write(tmp_path / "s").parent)
    with pytest.raises(InputError, match=told):
        load_suite(name)


def test_a_replay_finds_the_folder_and_printing_leaves_the_json_whole(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "my paper", rule="print('hello')\nslope = 2\n")
    assert main(["check", "--suite", "my paper", "--json", "--jobs", "1"]) == 0
    (check,) = json.loads(capsys.readouterr().out)["claims"][0]["checks"]
    shutil.rmtree(tmp_path / "store")
    assert main([*shlex.split(check["replay"])[1:], "--json", "--jobs", "1"]) == 0
    assert json.loads(capsys.readouterr().out)["checks"] == [check]


def test_a_package_offers_a_suite_under_a_name_of_its_own(tmp_path, monkeypatch):
    made = "from theorycheck import *\nsuite = Suite('inner', 'A paper', claims=claims_in(__name__))\n"
    write(tmp_path / "offered_paper", __init__=made)
    (info := tmp_path / "offered_paper-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: offered-paper\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[theorycheck.suites]\nouter = offered_paper:suite\n")
    monkeypatch.syspath_prepend(tmp_path)
    (check,) = audit(load_suite("outer"), options=Options(profile="quick", jobs=1)).checks()
    assert (check.verdict, "--suite outer" in check.replay) == ("pass", True)


@pytest.mark.parametrize("jobs", [1, 2])
def test_workers_see_what_a_claim_file_sets_in_another(tmp_path, jobs):
    trainer = TRAINER.replace("slope *", "slope[0] *")
    folder = write(
        tmp_path / "s", rule="slope = [1]", trainer=trainer, thm=CLAIM + "from .rule import *\nslope[0] = 2"
    )
    assert verdict_and_runs(folder, jobs)[0] == "fail"


def test_a_helper_that_is_imported_by_name_retrains(tmp_path):
    trainer = TRAINER.replace("from .rule import slope", "import importlib").replace(
        "[slope", "[importlib.import_module('.rule', __package__).slope"
    )
    folders = (write(tmp_path / "paper", trainer=trainer, rule=f"slope = {k}") for k in (1, 2))
    assert [verdict_and_runs(reloaded(each))[0] for each in folders] == ["pass", "fail"]


def test_claims_in_subfolders_are_found_unless_the_folder_is_private_or_an_environment(tmp_path):
    for number, inner in enumerate(["more", "more/still", "_old", ".git", "env/lib"], start=2):
        write(tmp_path / "s" / inner, thm=CLAIM.replace("thm-1", f"thm-{number}"))
    (tmp_path / "s" / "env" / "pyvenv.cfg").touch()
    assert [claim.id for claim in load_suite(write(tmp_path / "s")).claims] == ["thm-1", "thm-2", "thm-3"]


def test_a_folder_with_the_name_of_an_installed_suite_is_not_passed_over(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "first-order", __init__="").parent)
    with pytest.raises(InputError, match=r"give \./first-order for the folder"):
        load_suite("first-order")
    assert [claim.id for claim in load_suite("./first-order").claims] == ["thm-1"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1", "utf-16"])
def test_a_claim_in_any_encoding_is_found_or_refused_and_a_script_is_passed_over(tmp_path, encoding):
    folder = write(tmp_path / "s")
    (folder / "plot.py").write_text("raise SystemExit('é')\n", encoding=encoding)
    assert len(load_suite(folder).claims) == 1
    (folder / "lem.py").write_text(OTHER.format("'lem-1', 'é'"), encoding=encoding)
    if encoding == "utf-8-sig":
        assert len(load_suite(folder).claims) == 2
    else:
        with pytest.raises(InputError, match="cannot be loaded"):
            load_suite(folder)
