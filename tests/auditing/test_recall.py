"""A remembered report is the report that an audit would give now, or it is not used."""

import importlib
import os
import subprocess
import sys

import pytest

from theorycheck import Options
from theorycheck.auditing import judging
from theorycheck.auditing import recall as recalling
from theorycheck.auditing.recall import Memory
from theorycheck.auditing.solver import Solver
from theorycheck.auditing.suite.loading import load_suite
from theorycheck.auditing.suite.source import pure_source
from theorycheck.cli.main import main
from theorycheck.solvers.decision import STALLED

SUITE = """
from theorycheck import Claim, Inequality, Parameter, Suite

a = Parameter("a")
claims = [Claim(f"lem-{k}", "A lemma", statement=[Inequality("it", a**2 + k >= 2 * a)]) for k in (0, 1)]
suite = Suite("small", "A small paper", claims=claims)
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    info = tmp_path / "small-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: small\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[theorycheck.suites]\nsmall = small_suite:suite\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def write(source):
        (tmp_path / "small_suite.py").write_text(source)
        os.utime(tmp_path / "small_suite.py", (0, 0))
        sys.modules.pop("small_suite", None)
        importlib.invalidate_caches()

    write(SUITE)
    yield write
    sys.modules.pop("small_suite", None)


def audit(ids=(), **options):
    return Memory("small", Options(**options)).audit(load_suite("small"), ids)


def recall(ids=(), **options):
    return Memory("small", Options(**options)).recall(ids)


def test_the_whole_report_and_any_part_come_back_unchanged(install, tmp_path):
    assert recall() is None
    assert audit() == recall()
    assert recall(["LEM-1/*"]) == audit(["lem-1"], store=tmp_path / "other")


def test_a_part_does_not_stand_for_the_whole(install):
    assert audit(["lem-1"]) == recall(["lem-1"])
    assert (recall(), recall(["lem-0"])) == (None, None)


@pytest.mark.parametrize("other", [{"seed": 1}, {"profile": "quick"}, {"device": "cpu"}, {"scheduler": "a"}])
def test_other_options_are_audited(install, other):
    audit()
    assert recall(**other) is None


def test_any_edit_is_audited(install):
    audit()
    install(SUITE.replace("A lemma", "A Lemma"))
    assert recall() is None


@pytest.mark.parametrize("line", ["import os", "from pathlib import Path", "lazy = lambda: open('x')"])
def test_a_suite_that_could_read_the_world_is_always_audited(install, line):
    install(f"{SUITE}\n{line}\n")
    audit()
    assert recall() is None


@pytest.mark.parametrize("when", ["READ()", "claims[0] = Claim('lem-0', '', statement=[check])"])
def test_a_suite_that_only_looks_pure_is_always_audited(install, when):
    read = "READ = lambda: sympy.external.import_module('os').getenv('RATE', '1')"
    on = "Setting('s', lambda: {'x': [float(READ())]}, {})"
    check = f"from theorycheck import *\nimport sympy\n{read}\n"
    check += f"check = Probe('p', Observable('x').at(0) <= 1, on={on})"
    install(SUITE.replace("suite =", f"{check}\n{when}\nsuite ="))
    assert pure_source("small_suite")
    assert not audit(jobs=1).errors()
    assert recall() is None


def test_another_version_of_any_library_that_was_loaded_is_audited(install, monkeypatch):
    audit()
    installed = recalling.version_of
    monkeypatch.setattr(recalling, "version_of", lambda name: installed(name) + ".1" * (name == "mpmath"))
    assert recall() is None


@pytest.mark.parametrize("fault", ["stall", "crash"])
def test_what_another_try_might_change_is_not_kept(install, monkeypatch, fault):
    with monkeypatch.context() as patch:
        patch.setattr(Solver, "decide", lambda *_: STALLED if fault == "stall" else 1 / 0)
        assert {each.verdict for each in audit().checks()} <= {"inconclusive", "error"}
    assert recall() is None


def test_a_report_that_looked_for_data_is_dropped_when_data_arrives(install, tmp_path, monkeypatch):
    def looking(check, context):
        context.machine.consulted.add("mnist")
        return judged(check, context)

    judged = judging.judged
    monkeypatch.setenv("THEORYCHECK_DATA", str(tmp_path))
    monkeypatch.setattr(judging, "judged", looking)
    monkeypatch.setattr("theorycheck.checks.step.deduction.Deduction.trains", True)
    assert audit() == recall()
    (tmp_path / "train-images-idx3-ubyte").touch()
    assert recall() is None


def imported_by(*words, path=""):
    code = "import sys; from theorycheck.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    variables = os.environ | {"PYTHONPATH": os.pathsep.join([str(path), os.environ.get("PYTHONPATH", "")])}
    done = subprocess.run([sys.executable, "-c", code, *words], env=variables, capture_output=True, text=True)
    return set(done.stdout.splitlines()[-1].split()) & {"sympy", "scipy", "torch", "numba", "small_suite"}


def test_a_second_report_imports_neither_the_suite_nor_sympy(install, tmp_path):
    assert main(["report", "--suite", "small"]) == 0
    assert not imported_by("report", "--suite", "small", path=tmp_path)
