"""A remembered report is the report that an audit would give now, or it is not used."""

import importlib
import os
import subprocess
import sys

import pytest

from theorycheck import Options
from theorycheck.auditing import judging
from theorycheck.auditing import recall as recalling
from theorycheck.auditing.recall import KeptReports, is_fixed_by_its_files
from theorycheck.auditing.solver import Solver
from theorycheck.auditing.suite.loading import load_suite, offered
from theorycheck.cli.main import main
from theorycheck.folders import imported
from theorycheck.report.model import to_json
from theorycheck.runs.store.reads import seal
from theorycheck.runs.store.reads.ledger import ledger
from theorycheck.solvers.decision import STALLED

SUITE = """
from theorycheck import Claim, Inequality, Parameter, Suite

a = Parameter("a")
claims = [Claim(f"lem-{k}", "A lemma", statement=[Inequality("it", a**2 + k >= 2 * a)]) for k in (0, 1)]
suite = Suite("small", "A small paper", claims=claims)
"""

NEEDING = """
from theorycheck import Claim, Observable, Parameter, Probe, Setting, Suite, require_library

def train(steps):
    require_library("rare_library")
    return {"x": list(range(steps + 1))}

on = Setting("few", train, {Parameter("steps", whole=True): 3})
claim = Claim("lem-1", "A lemma", statement=[Probe("it", Observable("x").at(2) <= 5, on=on)])
suite = Suite("small", "A small paper", claims=[claim])
"""


def unload():
    sys.modules.pop("small_suite", None)
    ledger.forget(lambda file: True)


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
        importlib.invalidate_caches()

    write(SUITE)
    yield write
    unload()


def command(**options):
    unload()
    return KeptReports("small", Options(**options))


def audit(ids=(), **options):
    return command(jobs=1, **options).audit(ids)


def recall(ids=(), **options):
    return command(**options).recall(ids)


def test_a_report_with_a_skip_stands_only_until_the_library_is_there(install, tmp_path):
    install(NEEDING)
    assert [each.verdict for each in audit().checks()] == ["skipped"]
    assert recall() is not None
    (tmp_path / "rare_library.py").touch()
    importlib.invalidate_caches()
    assert recall() is None
    assert [each.verdict for each in audit().checks()] == ["pass"]


def test_the_whole_report_and_any_part_come_back_unchanged(install, tmp_path):
    assert recall() is None
    assert audit() == recall()
    assert recall(["LEM-1/*"]) == audit(["lem-1"], store=tmp_path / "other")


def test_a_suite_that_can_reach_no_clock_is_recalled_without_loading_it(install):
    audit()
    assert recall()
    assert "small_suite" not in sys.modules


@pytest.mark.parametrize("reach", ["import time", "__import__('time')", "def later():\n    import random"])
def test_any_other_is_loaded(install, reach):
    install(f"{reach}\n{SUITE}")
    audit()
    assert recall()
    assert "small_suite" in sys.modules


def test_the_label_noise_suite_is_known_by_its_files():
    assert is_fixed_by_its_files(load_suite("label-noise-gd"), offered("label-noise-gd"))
    assert not is_fixed_by_its_files(load_suite("first-order"), offered("first-order"))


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


def with_a_probe(code, on="Setting('s', train, {})", bound=1, kind="Probe"):
    check = f"{kind}('p', Observable('x').at(0) <= {bound}, on={on})"
    head = "import os, random, time\nfrom theorycheck import *\ntrain = lambda: {'x': [1]}"
    return SUITE.replace(
        "suite =", f"{head}\n{code}\nclaims[0] = Claim('lem-0', '', statement=[{check}])\nsuite ="
    )


@pytest.mark.parametrize(
    "changing", ["time.time_ns()", "random.Random().getrandbits(60)", "int(os.popen('echo $$').read())"]
)
@pytest.mark.parametrize(
    ("code", "bound"), [("", "K"), ("train = lambda: {'x': [K * 0]}", 1)], ids=["formula", "trainer"]
)
def test_a_suite_that_is_another_at_each_import_is_always_audited(install, changing, code, bound):
    install(with_a_probe(f"K = {changing}\n{code}", bound=bound))
    assert not audit().errors()
    assert recall() is None


def test_a_clock_that_changes_nothing_costs_no_audit(install):
    install(with_a_probe("began = time.time()"))
    assert audit() == recall()


def test_a_symbol_counts_by_what_it_assumes(install, monkeypatch):
    install("import os\n" + SUITE.replace('Parameter("a")', 'Parameter("a", whole=hasattr(os, "flag"))'))
    assert audit() == recall()
    monkeypatch.setattr(os, "flag", True, raising=False)
    assert recall() is None


RATE = "int(os.getenv('RATE', 1))"
OWN_SETTING = f"class Own(Setting):\n    point = property(lambda _: {{'a': {RATE}}})"


@pytest.mark.parametrize(
    "source",
    [
        with_a_probe("", bound=f"2 - {RATE}"),
        with_a_probe(f"train = lambda: {{'x': [{RATE}]}}"),
        with_a_probe(OWN_SETTING, on="Own('s', train, {a: 1})", bound="2 - a"),
    ],
    ids=["on import", "in a run", "while judging"],
)
@pytest.mark.parametrize("stored", [False, True])
def test_a_report_stands_while_what_was_read_does(install, monkeypatch, source, stored):
    install(source)
    if stored:
        audit(["lem-0"])
    assert audit() == recall()
    monkeypatch.setenv("RATE", "2")
    assert recall() is None
    assert audit().claims[0].verdict == "fail"


@pytest.mark.parametrize(
    "source",
    [
        with_a_probe("train = lambda: {'x': [os.system('exit 0')]}"),
        with_a_probe("class Own(Probe): pass", kind="Own"),
    ],
    ids=["a process", "its own kind of check"],
)
def test_what_may_read_unseen_is_always_audited(install, source):
    install(source)
    assert not audit().errors()
    assert recall() is None


def test_an_edit_to_what_a_trainer_calls_is_audited(install, tmp_path):
    def write_rule(rate):
        (tmp_path / "small_rule.py").write_text(f"rate = {rate}")
        os.utime(tmp_path / "small_rule.py", (0, 0))

    write_rule(1)
    install(with_a_probe("def train():\n    from small_rule import rate\n    return {'x': [rate]}"))
    assert audit() == recall()
    del sys.modules["small_rule"]
    write_rule(2)
    assert recall() is None


@pytest.mark.parametrize(
    ("module", "name", "other"),
    [
        (seal, "version_of", lambda name: "0"),
        (recalling, "installed_libraries", lambda: ["z3_solver-0.dist-info"]),
        (recalling, "content_of", lambda place: "an edited engine"),
    ],
)
def test_another_engine_or_library_is_audited(install, monkeypatch, module, name, other):
    install(with_a_probe(""))
    assert audit() == recall()
    monkeypatch.setattr(module, name, other)
    assert recall() is None


@pytest.mark.parametrize(
    ("source", "wanted"), [(SUITE, ()), (with_a_probe(""), ("small_suite",))], ids=["no", "yes"]
)
def test_a_worker_imports_a_suite_only_if_that_could_change_its_work(install, source, wanted):
    install(source)
    assert command().suite
    assert imported() == wanted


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


RECORDED = SUITE.replace("2 * a)", "2 * a, needs='full')").replace("Suite\n", "SavedRun, Suite\n")


@pytest.fixture(params=["in the package", "outside it"])
def saved_run(request, install, tmp_path):
    """The path of a full run, which the installed suite names."""
    (package := tmp_path / "small_suite").mkdir()
    file = "run.json" if request.param == "in the package" else "../run.json"
    named = f"claims=claims, recorded=[SavedRun({file!r}, link='run.md')]"
    write_long_ago(package / "__init__.py", RECORDED.replace("claims=claims", named))
    importlib.invalidate_caches()
    write_long_ago(package / file, to_json(audit(profile="full")))
    return package / file


def write_long_ago(path, text):
    path.write_text(text)
    os.utime(path, (0, 0))


def recorded(report):
    return [each.recorded and each.recorded.verdict for each in report.checks()]


def test_a_kept_report_has_its_recorded_results(saved_run):
    assert audit() == recall()
    assert ("small_suite" in sys.modules) == (".." in saved_run.parts)
    assert (recorded(recall()), recorded(recall(["lem-1"]))) == (["fail", "pass"], ["pass"])


def test_an_edited_or_lost_saved_run_is_audited(saved_run):
    audit()
    write_long_ago(saved_run, saved_run.read_text().replace('"verdict": "pass"', '"verdict": "error"'))
    assert recall() is None
    assert recorded(audit()) == ["fail", None]
    saved_run.unlink()
    assert recall() is None
    assert recorded(audit()) == [None, None]


def test_a_second_command_judges_nothing(install, monkeypatch):
    assert main(["report", "--suite", "small"]) == 0
    monkeypatch.setattr(recalling, "judge_claims", None)
    assert main(["report", "--suite", "small"]) == 0


def test_the_label_noise_suite_is_the_same_in_another_process():
    code = (
        "from theorycheck import load_suite; from theorycheck.runs.store.held import held_by\n"
        "print(held_by(load_suite('label-noise-gd')))"
    )
    first, second = (
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second


def test_the_label_noise_trainers_are_self_contained_so_no_worker_imports_their_suite():
    load_suite("label-noise-gd")
    assert imported() == ()
