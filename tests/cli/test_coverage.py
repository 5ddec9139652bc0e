import json

import pytest
from toys import setting, suite_of, x

from theorycheck import Claim, Probe
from theorycheck.cli.main import main


@pytest.fixture
def coverage(tmp_path, monkeypatch, capsys):
    checks = [Probe("part", x.at(0) <= 1, on=setting(lambda **_: {"x": 1}))]
    claims = [Claim(name, name, statement=checks) for name in ("thm-1", "lem-9", "fig-1")]
    suite = suite_of(*claims, Claim("lem-2", "A placeholder"))
    monkeypatch.setattr("theorycheck.auditing.suite.loading.load_suite", lambda name: suite)

    def call(*options, text="Theorem 1. A.\n\nLemma 2. B.\n\nLemma 3. C."):
        (tmp_path / "paper.txt").write_text(text, encoding="utf-8")
        return main(["coverage", "--paper", str(tmp_path / "paper.txt"), *options]), capsys.readouterr().out

    return call


def test_only_a_claim_with_a_check_covers_its_statement(coverage):
    result = json.loads(coverage("--json")[1])
    assert [(each["id"], each["covered"], each["status"]) for each in result["statements"]] == [
        ("thm-1", True, "covered"),
        ("lem-2", False, "not encoded"),
        ("lem-3", False, "no claim"),
    ]
    assert (result["claims_without_statement"], result["other_claims"]) == (["lem-9"], ["fig-1"])


def test_only_strict_fails_and_only_on_an_uncovered_statement(coverage):
    assert [coverage()[0], coverage("--strict")[0], coverage("--strict", text="Theorem 1. A.")[0]] == [
        0,
        1,
        0,
    ]


def test_the_text_fits_80_columns_and_a_title_cannot_drive_the_terminal(coverage):
    _, out = coverage(text=f"Title \x1b[2J\n\nLemma 2 (\x1b[31m{'long ' * 40}). B.")
    assert "\x1b" not in out and max(map(len, out.splitlines())) <= 80
    assert "not encoded" in out and "no statement in the paper: thm-1, lem-9." in out


def test_a_missing_paper_is_bad_input(tmp_path, capsys):
    assert main(["coverage", "--paper", str(tmp_path / "gone.pdf")]) == 2
    assert "No such file" in capsys.readouterr().err


def test_the_json_says_how_each_display_is_read(coverage):
    paper = (
        "\\newtheorem{lemma}{Lemma}\\def\\lr{\\eta}\n"
        "\\begin{lemma}\\[\\forall x > 0: \\lr x \\le 1\\]\\end{lemma}\n"
        "\\begin{proof}\\[1/2x \\le 1\\]\\end{proof}"
    )
    (lemma,) = json.loads(coverage("--json", text=paper)[1])["statements"]
    (stated,), (ambiguous,) = lemma["displays"], lemma["proof_displays"]
    assert stated == {
        "latex": r"\forall x > 0: \eta x \le 1",
        "file": "paper.txt",
        "line": 2,
        "read_as": "eta*x <= 1",
        "given": {"H1": "x > 0"},
    }
    assert (ambiguous["line"], ambiguous["read_as"]) == (3, None)
