"""`theorycheck new`."""

import json
import re
import shlex
from pathlib import Path

import pytest

from theorycheck import load_suite
from theorycheck.cli.main import main

TITLE = '"""\\ ); raise SystemExit #\' σ'
PAPER = f"""Lemma 1 (A step). It is short.

Theorem 2 ({TITLE.replace(")", "")}). It converges.

Proof. By Lemma 1. ∎
"""
FALSE_MEAN = """
import random
from theorycheck import Claim, MeanBound, Observable, Parameter, Setting

def draw(scale, seed):
    return {"x": scale * random.Random(seed).random()}

scale, x = Parameter("scale"), Observable("x", fixed=True)
mean = MeanBound("mean", x <= scale / 10, on=Setting("half", draw, {scale: "0.5"}))
claim = Claim("lem-1", "A small mean", statement=[mean])
"""


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    return lambda *words: (main(words), *capsys.readouterr())


def verdicts(cli, *words):
    report = json.loads(cli("check", "--json", "--suite", *words)[1])
    return {each["id"]: (each["verdict"], each["proof"]) for each in report["claims"]}


def test_a_new_suite_works_with_every_command(cli):
    status, out, _ = cli("new", "a/my paper")
    assert (status, cli(*shlex.split(out.splitlines()[-1])[1:], "--strict")[0]) == (0, 0)
    suite = "--suite", "a/my paper"
    assert verdicts(cli, "a/my paper") == {"thm-1": ("pass", "holds")}
    score = json.loads(cli("selftest", *suite, "--json")[1])
    assert score["planted"] == score["caught"] >= 4
    assert cli("report", *suite, "-o", "r.md")[0] == 0
    assert Path("r-figures/thm-1.svg").exists()
    (run,) = json.loads(cli("run", "quadratic", "--set", "steps=200", *suite, "--json")[1])["runs"]
    assert (run["status"], run["regime"], 0 < run["distance"] < 1e-20) == ("ok", "inside", True)
    assert not json.loads(cli("regime", "--set", "eta=1", *suite, "--json")[1])["inside"]


def test_it_never_overwrites(cli):
    Path("trainer.py").write_text("mine")
    status, _, err = cli("new", ".")
    assert (status, "trainer.py exists" in err) == (2, True)
    assert {each.name: each.read_text() for each in Path().iterdir()} == {"trainer.py": "mine"}
    assert cli("new", "trainer.py")[0] == cli("new", "trainer.py/below")[0] == 2


def test_a_paper_gives_claims_that_are_not_encoded(cli):
    Path("paper.txt").write_text(PAPER, encoding="utf-8")
    assert json.loads(cli("new", "s", "--paper", "paper.txt", "--json")[1])["claims"] == ["lem-1", "thm-2"]
    lemma, theorem = load_suite("s").claims
    assert (lemma.title, theorem.title, theorem.uses) == ("A step", TITLE.replace(")", ""), ["lem-1"])
    assert set(verdicts(cli, "s").values()) == {("skipped", "unchecked")}
    for form in ("md", "html", "latex"):
        assert "not encoded" in cli("report", "--suite", "s", "--format", form)[1]
    assert "Theorem 2 is not encoded" in cli("check", "--suite", "s")[1]
    assert cli("coverage", "--paper", "paper.txt", "--suite", "s", "--strict")[0] == 1


def test_the_comments_of_a_placeholder_are_working_code(cli):
    Path("paper.txt").write_text(PAPER, encoding="utf-8")
    cli("new", "s", "--paper", "paper.txt")
    file = Path("s/lem_1.py")
    file.write_text(re.sub(r"# (from|Probe|Inequality)", r"\1", file.read_text()))
    assert verdicts(cli, "s")["lem-1"] == ("pass", "holds")


def test_a_paper_that_cannot_be_read_leaves_no_folder(cli):
    Path("paper.txt").write_text("Nothing is claimed.")
    assert (cli("new", "s", "--paper", "paper.txt")[0], Path("s").exists()) == (2, False)


def test_a_claim_added_to_the_folder_is_found_and_its_failure_has_a_witness(cli):
    cli("new", "s")
    Path("s/lem_1.py").write_text(FALSE_MEAN)
    findings = cli("report", "lem-1", "--findings", "--profile", "quick", "--suite", "s")[1]
    assert "the left side is 0.244 and the right side 0.05" in findings
    assert (
        "Take scale = 0.5."
        in cli("report", "lem-1", "--findings", "--json", "--profile", "quick", "--suite", "s")[1]
    )
