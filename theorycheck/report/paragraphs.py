"""What a report says about each finding, in plain text that any format can set."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PureWindowsPath

from theorycheck.ids import claim_of
from theorycheck.report import wording
from theorycheck.report.findings import Finding, adverse_extrapolations, findings
from theorycheck.report.model import CheckResult, Report
from theorycheck.report.witness import witness
from theorycheck.verdicts import Impact

_SHORT = 110
_KINDS: dict[Impact | None, str] = {
    "result": "false as printed",
    "gap": "a gap, with no full repair known",
    "slip": "a slip, with a repair",
    None: "an extrapolation, not a refutation",
}


@dataclass(frozen=True)
class Paragraph:
    id: str
    """The finding's."""
    check: str
    """The check whose formula, witness and replay these are."""
    impact: Impact | None
    """None for an extrapolation."""
    place: str
    title: str
    """One sentence: the first of `explanation`, if there is one."""
    explanation: str
    printed: str
    witness: str
    repair: str
    reach: list[str]
    replay: str

    @property
    def kind(self) -> str:
        return _KINDS[self.impact]


def place(check: CheckResult) -> str:
    """With the claim's name, if `where` does not have it."""
    claim = wording.name(claim_of(check.id))
    if not check.where or claim in check.where:
        return check.where or claim
    return f"{check.where} ({'proof of ' * (check.role == 'step')}{claim})"


def gist(formula: str) -> str:
    """The relation, with its hypotheses if they are short, and the short definitions that it names."""
    stated, _, declared = formula.partition(", declared ")
    relation, _, defined = stated.partition(", where ")
    goal, _, given = relation.partition(", given ")
    if "\n" in formula:
        return " ".join(formula.split())
    kept = relation if len(given) <= _SHORT else f"{goal}, under its hypotheses"
    names = set(re.findall(r"\w+", kept))
    short = [
        each for each in defined.split("; ") if each.partition(" = ")[0] in names and len(each) <= _SHORT
    ]
    return kept + f", where {'; '.join(short)}" * bool(short) + f", for {declared}" * bool(declared)


def anonymous(replay: str) -> str:
    """The command without a scheduler's address, and with only the last part of a path."""
    try:
        words = shlex.split(replay)
    except ValueError:
        return ""
    kept = words[:3]  # The program, its command and the check's id, whose slash is no path's.
    options = [part for word in words[3:] for part in (word.split("=", 1) if word[:2] == "--" else [word])]
    for before, word in pairwise(["", *options]):
        if "--scheduler" not in (before, word):
            kept.append(word if before == "--constant" else PureWindowsPath(word).name or word)
    return shlex.join(kept)


def _repair(finding: Finding, report: Report) -> str:
    root = finding.root
    repairs = [check for check in report.checks() if check.repairs == root.id]
    holding = [each for each in repairs if each.verdict == "pass" and each.regime != "outside"]
    if not holding:
        return "We know of no repair."
    first = holding[0]
    form = f"{gist(first.formula)} ({first.account.brief})"
    if len(holding) == len(repairs) > 1:
        form += f". The repair takes {len(holding)} checks in all, and each passes"
    if finding.impact == "slip":
        return f"A corrected form holds: {form}."
    if unmet := [each for each in repairs if each not in holding]:
        lack = f"{unmet[0].where or gist(unmet[0].formula)} ({unmet[0].verdict})"
        return f"A weaker form holds: {form}. It is no full repair, since this check does not pass: {lack}."
    left = next(each for each in finding.checks if each.impact == finding.impact)
    rest = f"the case of {left.id}" if place(left) == place(root) else place(left)
    return f"A corrected form holds: {form}. We have no full repair for {rest}."


def _second_witness(finding: Finding, report: Report) -> CheckResult | None:
    """A headline with the same cause, or runs that bear out a solver."""
    others = [each for each in finding.checks if each is not finding.root]
    headlines = {row.check for row in report.headlines}
    wanted = [each for each in others if each.id in headlines]
    wanted += [each for each in others if each.basis == "runs" != finding.root.basis]
    return next(iter(wanted), None)


def _assumption(report: Report) -> str:
    named = wording.name(report.assumption.id) if report.assumption else "the assumption"
    return f"{named} as we read it"


def _of_finding(finding: Finding, report: Report) -> Paragraph:
    root = finding.root
    sentences = witness(root, _assumption(report))
    if second := _second_witness(finding, report):
        same = "Take the same setting."
        more = [same if each == sentences[0] else each for each in witness(second, _assumption(report))]
        sentences += [f"The same cause breaks {second.where or second.id}: {gist(second.formula)}.", *more]
    return Paragraph(
        id=finding.id,
        check=root.id,
        impact=finding.impact,
        place=place(root),
        title=finding.title,
        explanation=root.note,
        printed=gist(root.formula),
        witness=" ".join(sentences),
        repair=_repair(finding, report),
        reach=finding.reach,
        replay=anonymous(root.replay),
    )


def _of_extrapolation(check: CheckResult, report: Report) -> Paragraph:
    return Paragraph(
        id=check.id,
        check=check.id,
        impact=None,
        place=place(check),
        title=wording.opening(check.note or check.summary),
        explanation=check.note,
        printed=gist(check.formula),
        witness=" ".join(witness(check, _assumption(report))),
        repair=wording.settled_by(check),
        reach=[claim_of(check.id)],
        replay=anonymous(check.replay),
    )


def paragraphs(report: Report) -> list[Paragraph]:
    """Wrong results, then extrapolations that point against a statement, then gaps, then slips."""
    found = [_of_finding(each, report) for each in findings(report)]
    results = sum(each.impact == "result" for each in found)
    extrapolated = [_of_extrapolation(check, report) for check in adverse_extrapolations(report)]
    return [*found[:results], *extrapolated, *found[results:]]


def tally(found: Sequence[Paragraph]) -> str:
    """Such as "1 wrong result, 2 gaps and 9 slips"."""
    nouns = {"result": "wrong result", None: "extrapolation", "gap": "gap", "slip": "slip"}
    counts = {noun: sum(each.impact == impact for each in found) for impact, noun in nouns.items()}
    return wording.listing(wording.counted(count, noun) for noun, count in counts.items() if count)
