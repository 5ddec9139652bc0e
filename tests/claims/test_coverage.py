"""The suite leaves nothing of the paper out without saying so."""

import re
from pathlib import Path

import pytest
from sympy.core.relational import Relational

from theorycheck.paper.reading import read_paper
from theorycheck_claims.label_noise_gd import suite

ROOT = Path(__file__).resolve().parents[2]
PAPER = ROOT.parent / "shared" / "paper" / "label-noise-gd.txt"
KINDS = {"Theorem": "thm", "Lemma": "lem", "Proposition": "prop", "Assumption": "asm", "Definition": "def"}
NAME = rf"({'|'.join(KINDS)}) (\w\.\d)"

needs_the_paper = pytest.mark.skipif(not PAPER.exists(), reason="the paper's text is not in the repository")


def test_every_claim_has_a_statement_and_every_displayed_line_is_accounted_for():
    assert [claim.id for claim in suite.claims if not claim.statement or claim.unlisted] == []


def test_sympy_has_folded_no_goal_into_a_comparison_of_a_thing_with_itself():
    checks = [
        each for entry in suite.entries.values() for each in getattr(entry.check, "readings", [entry.check])
    ]
    goals = {check.id: check.goal for check in checks if isinstance(getattr(check, "goal", None), Relational)}
    assert len(goals) > 100
    assert [name for name, goal in goals.items() if goal.lhs == goal.rhs] == []


@needs_the_paper
def test_every_numbered_statement_is_a_claim():
    stated = {statement.id for statement in read_paper(PAPER).statements}
    assert stated == {claim.id for claim in suite.claims if claim.id.split("-")[0] in KINDS.values()}


@needs_the_paper
def test_each_proof_has_as_many_displayed_lines_as_the_paper_prints():
    proofs = re.findall(
        rf"^Proof of {NAME}\.$(.*?)∎", PAPER.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )
    printed = {f"{KINDS[kind]}-{number.lower()}": body.count("\n$$") for kind, number, body in proofs}
    printed["lem-e.4"] += 3  # The recursions that Appendix E.2 gives before the lemma.
    assert printed == {claim.id: claim.displays for claim in suite.claims if claim.displays}
