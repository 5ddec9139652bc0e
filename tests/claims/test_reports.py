"""What reports/ tells a reviewer is what the code says. Notes and summaries may be reworded freely."""

import re
from pathlib import Path

import pytest

from theorycheck import Family, Options, Readings, read_report
from theorycheck.auditing.audit import judge, report_on
from theorycheck.auditing.standing import Standing
from theorycheck.checks.check import Judgement
from theorycheck.checks.phrased import clauses_of, phrase_of
from theorycheck.report import wording
from theorycheck.report.findings import findings
from theorycheck.report.terminal import render_table
from theorycheck_claims.label_noise_gd import suite

REPORTS = Path(__file__).parents[2] / "reports"
REMEDY = "run nox -s claims, and commit reports/"


def sections(folder):
    """The evidence for each claim, by its id."""
    evidence = (folder / "report.md").read_text(encoding="utf-8").partition("\n## Evidence\n")[2]
    return dict(
        re.findall(
            r'^<a id="([^"]+)"></a>\n\n### (.*?)(?=^<a id="[^"]+"></a>\n\n### |^## )', evidence, re.M | re.S
        )
    )


def printed_verdicts(folder):
    """Each with its remarks in brackets, and without its reach."""
    verdict, found = r"(?P<verdict>\w+(?: \(.*?\))?)", {}
    for claim, text in sections(folder).items():
        folded = re.finditer(rf"<summary>{verdict}[^·<]* · (?:statement|step) (?P<name>[^ <]+)", text)
        inline = re.finditer(rf"^\*\*(?:Repair )?(?P<name>\S+): {verdict}", text, re.M)
        found |= {f"{claim}/{each['name']}".replace("\\", ""): each["verdict"] for each in (*folded, *inline)}
    return found


def is_costly(check):
    """Runs inside the assumption take minutes in all."""
    if isinstance(check, Readings):
        return any(map(is_costly, check.readings))
    return check.trains and isinstance(getattr(check, "on", None), Family)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """The standard audit, in which a costly check is taken to end as the committed report says."""
    entries, printed = suite.entries, printed_verdicts(REPORTS)
    assert printed.keys() == entries.keys(), REMEDY
    afforded = [each for each in entries.values() if not is_costly(each.check)]
    standing, context = judge(suite, afforded, Options(store=tmp_path_factory.mktemp("store")))
    taken = {
        name: Judgement(
            text.split()[0], "", regime="outside" if "outside" in text else None, settled_by="runs"
        )
        for name, text in printed.items()
    }
    return report_on(suite.claims, Standing(suite, taken | standing.judgements), context)


@pytest.mark.torch
def test_the_verdicts_are_the_codes(report):
    printed = printed_verdicts(REPORTS)
    judged = [each for each in report.checks() if not is_costly(suite.entry(each.id).check)]
    assert len(judged) > len(printed) / 2
    assert {x.id: wording.verdict(x) for x in judged} == {x.id: printed[x.id] for x in judged}, REMEDY


@pytest.mark.torch
def test_the_standing_of_each_claim_is_the_codes(report):
    standing = r"Statement: \*\*(\w+).*?\*\*\. Proof: \*\*(\w+)"
    printed = {claim: re.search(standing, text).groups() for claim, text in sections(REPORTS).items()}
    assert printed == {x.id: (wording.verdict(x).split()[0], x.proof) for x in report.claims}, REMEDY


def test_the_formulas_are_the_codes():
    printed = sections(REPORTS)
    for name, entry in suite.entries.items():
        for _, clause in clauses_of(phrase_of(entry.check)):
            assert clause in printed[entry.claim.id], f"{name}: {REMEDY}"


def test_each_finding_is_explained_and_each_open_check_says_what_would_settle_it(report):
    assert [each.id for each in findings(report) if each.check != each.id or not each.explanation] == []
    assert [x.id for x in report.checks() if x.verdict == "inconclusive" and not x.settled_by] == []


def test_the_whole_table_fits_80_columns(report):
    assert max(map(len, render_table(report).splitlines())) <= 80


@pytest.mark.parametrize("run", suite.recorded, ids=lambda each: each.file)
def test_a_saved_run_is_of_these_claims_and_is_shown_as_it_ended(run):
    saved = read_report(run.path)
    assert not saved.errors()
    current = {x.id: x.check.formula() for claim in saved.claims for x in suite.owner(claim.id).entries()}
    assert {x.id: x.formula.partition(", declared ")[0] for x in saved.checks()} == current
    assert printed_verdicts((REPORTS / run.link).parent) == {x.id: wording.verdict(x) for x in saved.checks()}


@pytest.mark.parametrize(
    "folder",
    [REPORTS, *(REPORTS / each for each in ("theorems", "full", "fig-1"))],
    ids=lambda each: each.name,
)
def test_the_pictures_are_those_that_the_report_shows(folder):
    linked = re.findall(r"\]\((report-figures/[^)]+)\)", (folder / "report.md").read_text(encoding="utf-8"))
    assert {folder / each for each in linked} == set(folder.glob("report-figures/*"))
