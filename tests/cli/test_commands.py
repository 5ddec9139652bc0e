import json
import os
import signal
import subprocess
import sys
import time

import pytest
from pages import toy_report
from toys import setting, suite_of, x

from theorycheck import Claim, Probe
from theorycheck.cli.main import main
from theorycheck.report.model import to_json

QUICK = ["--profile", "quick", "--jobs", "1"]
COMMAND = [sys.executable, "-m", "theorycheck"]


@pytest.fixture
def cli(capsys):
    def call(*arguments):
        status = main(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def toy_suite(monkeypatch):
    def install(**bounds):
        def claim(name, bound):
            on = setting(lambda **_: {"x": 1 / bound})
            return Claim(name, name, statement=[Probe("part", x.at(0) <= 1, on=on)])

        suite = suite_of(*(claim(name, bound) for name, bound in bounds.items()))
        monkeypatch.setattr("theorycheck.auditing.suite.loading.load_suite", lambda name: suite)
        return ["--suite", "toy", *QUICK]

    return install


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("check thm-3.22", "did you mean 'thm-3.2'"),
        ("explain thm-3.2/test-eror", "did you mean 'thm-3.2/test-error'"),
        ("explain lem-*", "takes one id"),
        ("report --format jsn", "did you mean 'json'"),
        ("list --suite label-noise", "did you mean 'label-noise-gd'"),
        ("check --profile quik", "did you mean 'quick'"),
        ("check --jobs 0", "jobs must be 1 or more"),
        ("check --seed -1", "seed must be 0 or more"),
        ("check --constant asm-3.1/etta=4", "did you mean 'asm-3.1/eta'"),
        ("check --constant asm-3.1/eta=0", "must be positive"),
        ("check --baseline missing.json", "cannot read missing.json"),
        ("report -o no/such/folder/report.md", "cannot write"),
        ("report -o .", "it is a folder"),
        ("report --json --format html", "different formats"),
        ("report --findings -o review.tex", "not latex"),
        ("report --from missing.json", "cannot read missing.json"),
        ("report --from any.json --seed 0", "--seed does not apply with --from"),
        ("report --from any.json --suite toy", "--suite does not apply with --from"),
        ("run sec5", "did you mean 'sec-5'"),
        ("run sec-5 --set sigma0=1", "did you mean 'sigma_0'"),
        ("run sec-5 --set n=0", "n=0 must be positive"),
        ("run sec-5 --set n=2.5", "n=2.5 must be a whole number"),
        ("run sec-5 --set p=1.5", "p=1.5 must be between 0 and 1"),
        ("run sec-5 --set eta=nan", "eta=nan is not a finite number"),
        ("run sec-5 --set eta=", "eta has an empty value"),
        ("run sec-5 --set eta=1,", "eta has an empty value"),
        ("run sec-5 --set eta", "takes name=value"),
        ("run sec-5 --set n=2 --set n=3", "gives n twice"),
        ("run sec-5 --set n=1e9", "GB of memory"),
        ("run sec-5 --set d=1e30", "1e24"),
        ("run sec-5 --set steps=1e30", "would never finish"),
        ("regime --set n=0", "n=0 must be positive"),
    ],
)
def test_bad_input_exits_2_with_one_message(cli, arguments, message):
    status, out, err = cli(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_a_false_claim_is_a_result_unless_strict(cli, toy_suite):
    options = toy_suite(true=2, false=0.5)
    assert cli("check", *options)[0] == 0
    assert cli("check", "--strict", *options)[0] == 1
    assert cli("report", "TRUE", "--strict", *options)[0] == 0


def test_a_crash_is_an_error_row_and_the_rest_still_run(cli, toy_suite):
    status, out, err = cli("report", "--format", "json", "--strict", *toy_suite(crashes=0, false=0.5))
    claims = json.loads(out)["claims"]
    assert (status, [claim["verdict"] for claim in claims], err) == (3, ["error", "fail"], "")
    assert "ZeroDivisionError" in claims[0]["checks"][0]["summary"]


def test_a_baseline_exits_1_when_a_verdict_changes(cli, toy_suite, tmp_path, monkeypatch):
    assert cli("check", "--save", tmp_path / "reports", *toy_suite(a=2, b=2))[0] == 0
    baseline = ["--baseline", tmp_path / "reports" / "report.json"]
    assert cli("check", *baseline, *toy_suite(a=2, b=2))[0] == 0
    monkeypatch.setenv("THEORYCHECK_CACHE", str(tmp_path / "another"))
    options = toy_suite(a=2, b=0.5)
    status, _, err = cli("check", *baseline, *options)
    assert (status, err.splitlines()[0]) == (1, "changed: b/part: pass -> fail (result)")
    assert cli("check", "a", *baseline, *options)[0] == 0


def test_a_saved_report_gives_each_format_again_with_no_store(cli, toy_suite, tmp_path, monkeypatch):
    options, saved = toy_suite(a=2, b=0.5), tmp_path / "saved" / "report.json"
    cli("check", "--save", saved.parent, *options)
    only_b = cli("report", "b", "--json", *options)[1]
    review = cli("report", "--findings", *options)[1]
    wanted = {
        name: saved.with_suffix(f".{name}").read_text(encoding="utf-8") for name in ("md", "json", "html")
    }
    cli("report", "-o", saved.with_suffix(".tex"), *options)
    wanted["latex"] = saved.with_suffix(".tex").read_text(encoding="utf-8")
    assert len(set(wanted.values())) == 4
    monkeypatch.setenv("THEORYCHECK_CACHE", str(tmp_path / "none"))
    for name, suffix in {"md": "txt", "json": "JSON", "html": "html", "latex": "tex"}.items():
        assert cli("report", "--from", saved, "-o", tmp_path / f"again.{suffix}") == (0, "", "")
        again = (tmp_path / f"again.{suffix}").read_text(encoding="utf-8")
        assert again.replace("again-figures/", "report-figures/") == wanted[name]
    assert cli("report", "B/p*", "--from", saved, "--json", "--strict")[:2] == (1, only_b)
    assert cli("report", "--from", saved, "--findings", "-o", tmp_path / "review.md")[0] == 0
    assert (tmp_path / "review.md").read_text() == review
    assert (
        json.loads(cli("report", "--from", saved, "--findings", "--json")[1])["findings"][0]["id"] == "b/part"
    )
    assert "unknown claim 'c'" in cli("report", "c", "--from", saved)[2]
    assert "would overwrite" in cli("report", "a", "--from", saved, "-o", saved)[2]
    assert not (tmp_path / "none").exists()


def test_a_saved_report_is_shown_without_sympy_or_the_suite_and_only_pictures_need_matplotlib(tmp_path):
    saved = tmp_path / "saved.json"
    saved.write_text(to_json(toy_report()))
    script = (
        "import sys; from theorycheck.cli.main import main\n"
        "for form in ('md', 'json', 'latex', 'html'):\n"
        "    assert not main(['report', '--from', sys.argv[1], '-f', form])\n"
        "    assert ('matplotlib' in sys.modules) == (form == 'html')\n"
        "assert not {'sympy', 'theorycheck_claims'} & set(sys.modules)"
    )
    ended = subprocess.run([sys.executable, "-c", script, saved], capture_output=True)
    assert ended.returncode == 0, ended.stderr


def test_a_baseline_lists_every_change_and_exits_1_only_for_a_verdict(cli, toy_suite, tmp_path):
    old, new = tmp_path / "old.json", tmp_path / "new.json"
    cli("report", "-o", old, *toy_suite(a=2, b=0.5, c=2))
    data = json.loads(old.read_text())
    a, b, _ = data["claims"]
    a["checks"][0]["formula"] = "x <= 3"
    a["checks"].append(a["checks"][0] | {"id": "a/new"})
    b["checks"][0]["impact"], b["proof"] = "slip", "repaired"
    new.write_text(json.dumps(data | {"claims": [a, b], "seed": 1}))
    status, out, err = cli("report", "--from", new, "--baseline", old, "--json")
    assert (status, json.loads(out)["seed"]) == (0, 1)
    assert err.splitlines() == [
        "warning: the baseline has seed 0 and this report 1, which can move a verdict",
        "formula revised: a/part",
        "  was: (x at t = 0) <= 1",
        "  now: x <= 3",
        "added: a/new: pass",
        "impact: b/part: fail (result) -> fail (slip)",
        "proof: b: unchecked -> repaired",
        "removed: c and its checks: 1 pass",
        "No verdict differs from the baseline.",
    ]
    b["checks"][0] |= {"verdict": "pass", "impact": None, "finding": None}
    new.write_text(json.dumps(data))
    assert [cli("report", name, "--from", new, "--baseline", old)[0] for name in "ab"] == [0, 1]


def test_the_json_report_has_the_contracts_fields(cli, toy_suite):
    report = json.loads(cli("report", "--json", *toy_suite(a=2))[1])
    assert report["schema"] == 1
    assert {"suite", "profile", "seed", "environment", "headlines"} <= report.keys()
    assert {"id", "title", "verdict", "proof", "uses"} <= report["claims"][0].keys()
    fields = "id role verdict basis regime vacuous leans impact repairs finding formula where summary replay"
    assert {*fields.split(), "evidence"} <= report["claims"][0]["checks"][0].keys()


def test_a_replay_command_gives_the_same_check(cli, tmp_path, monkeypatch):
    (check,) = json.loads(cli("explain", "THM-3.2/section-5", "--seed", 3, "--json", *QUICK)[1])["checks"]
    monkeypatch.setenv("THEORYCHECK_CACHE", str(tmp_path / "another"))
    assert json.loads(cli(*check["replay"].split()[1:], "--json", "--jobs", 1)[1])["checks"] == [check]
    assert (check["regime"], check["evidence"]["runs"][0]["seeds"]) == ("outside", [300_000, 300_018])


def test_run_sweeps_and_matches_section_5(cli):
    runs = json.loads(cli("run", "sec-5", "--set", "p=0,0.1", "--seeds", 2, "--jobs", 1, "--json")[1])["runs"]
    assert [(run["parameters"]["p"], run["seed"], run["status"]) for run in runs] == [
        (p, seed, "ok") for p in (0, 0.1) for seed in (0, 1)
    ]
    assert [run["margin"] for run in runs] == pytest.approx([8.25, 8.25, 2.24, 2.24], abs=0.12)
    assert runs[0]["train_loss"] == pytest.approx(2.63e-4, rel=0.03)
    assert runs[0]["test_error"] == pytest.approx(0.468, abs=0.06)


def test_run_trains_at_a_point_inside(cli):
    (run,) = json.loads(cli("run", "plain-gd", "--depth", 2, "--jobs", 1, "--json")[1])["runs"]
    assert (run["regime"], run["last_step"], run["train_loss"] < 0.01) == ("inside", 100_000, True)
    assert run["test_error"] == pytest.approx(0.5, abs=0.04)


def test_a_diverged_run_is_reported_as_diverged(cli):
    arguments = ["run", "sec-5", "--set", "eta=1e6", "--jobs", 1]
    (run,) = json.loads(cli(*arguments, "--json")[1])["runs"]
    assert (run["status"], run["train_loss"]) == ("diverged", "nan")
    assert "diverged after step" in cli(*arguments)[1]


@pytest.mark.parametrize("held", [[], ["n=40"], ["p=0"], ["sigma_p=0.5", "d=1e15"], ["p=0.05"]])
def test_a_solved_point_holds_what_was_set_and_is_inside_when_typed_back(cli, held):
    def settings(pairs):
        return [word for pair in pairs for word in ("--set", pair)]

    found = json.loads(cli("regime", "--solve", "--depth", 2, *settings(held), "--json")[1])
    assert all(found["parameters"][pair.split("=")[0]] == float(pair.split("=")[1]) for pair in held)
    typed = [f"{name}={number}" for name, number in found["parameters"].items()]
    placed = json.loads(cli("regime", *settings(typed), "--json")[1])
    assert (found["inside"], placed["inside"], placed["depth"] >= 2) == (True, True, True)


def test_an_impossible_request_is_explained(cli):
    status, out, _ = cli("regime", "--solve", "--set", "n=200", "--set", "d=2000", "--json")
    result = json.loads(out)
    assert (status, result["inside"], "d >= n^4" in result["implies"]) == (0, False, True)
    assert {"n=200", "d=2000"} <= set(result["conflict"])


def test_list_trains_nothing(cli, store):
    status, out, _ = cli("list", "LEM-4.*")
    assert (status, "lem-4.5" in out, "thm-3.2" in out, store.exists()) == (0, True, False, False)


@pytest.mark.parametrize("command", ["explain thm-3.2/test-error --profile quick --jobs {}", "list"])
def test_the_result_is_the_same_for_any_workers_and_hash_seed(tmp_path, command):
    def output(count):
        environment = os.environ | {"PYTHONHASHSEED": count, "THEORYCHECK_CACHE": str(tmp_path / count)}
        words = [*COMMAND, *command.format(count).split(), "--json"]
        return json.loads(subprocess.run(words, env=environment, capture_output=True, check=True).stdout)

    assert output("1") == output("2")


@pytest.mark.skipif(os.name != "posix", reason="sends a signal to a process group")
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_keeps_finished_runs_and_the_old_report(tmp_path, store, jobs):
    report = tmp_path / "report.md"
    report.write_text("the old report")
    command = [*COMMAND, "report", "lem-4.2", *QUICK[:2], "-o", report, "--jobs", jobs]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        while process.poll() is None and not list(store.glob("runs/**/*.entry")):
            time.sleep(0.1)
        os.killpg(process.pid, signal.SIGINT)
        errors = process.stderr.read()
    assert (process.returncode, "Traceback" in errors, "Interrupted" in errors) == (130, False, True)
    assert report.read_text() == "the old report"
    assert list(store.glob("runs/**/*.entry"))


def test_a_closed_pipe_is_not_an_error():
    read_end, write_end = os.pipe()
    os.close(read_end)
    ended = subprocess.run([*COMMAND, "list"], stdout=write_end, stderr=subprocess.PIPE, text=True)
    os.close(write_end)
    assert (ended.returncode, ended.stderr) == (0, "")


def test_a_crash_in_a_lemma_that_is_only_used_is_reported(cli, monkeypatch):
    lemma = Claim("lem", "", statement=[Probe("part", x.at(0) <= 1, on=setting(lambda **_: 1 / 0))])
    suite = suite_of(Claim("thm", "", uses=["lem"]), lemma)
    monkeypatch.setattr("theorycheck.auditing.suite.loading.load_suite", lambda name: suite)
    for command in ("check", "report", "explain"):
        status, out, _ = cli(command, "thm", *QUICK)
        assert (status, "lem/part" in out, "incomplete" in out) == (3, True, True)


@pytest.mark.skipif(os.name != "posix", reason="uses /dev/fd and links")
def test_output_to_a_descriptor_is_appended_and_a_loop_of_links_is_refused(cli, toy_suite, tmp_path):
    options, log, loop = toy_suite(a=2), tmp_path / "log", tmp_path / "loop"
    log.write_text("earlier\n")
    with log.open("a") as stream:
        assert cli("report", "-o", f"/dev/fd/{stream.fileno()}", *options)[0] == 0
    assert log.read_text().startswith("earlier\n# Audit")
    loop.symlink_to(loop)
    assert cli("report", "-o", loop, *options)[0] == 2
