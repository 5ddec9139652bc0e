"""What a report says about each finding, in words that any format can set."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import PureWindowsPath

from theorycheck.account.words import Sentence, Words, counted, listing, name
from theorycheck.ids import claim_of
from theorycheck.report import wording
from theorycheck.report.findings import Finding, adverse_extrapolations, findings
from theorycheck.report.formulas import gist
from theorycheck.report.model import CheckResult, Report
from theorycheck.report.parts import in_a_row
from theorycheck.verdicts import Impact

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
    witness: Sentence
    repair: str
    reach: list[str]
    replay: str

    @property
    def kind(self) -> str:
        return _KINDS[self.impact]


def place(check: CheckResult) -> str:
    """With the claim's name, if `where` does not have it."""
    claim = name(claim_of(check.id))
    if not check.where or claim in check.where:
        return check.where or claim
    return f"{check.where} ({'proof of ' * (check.role == 'step')}{claim})"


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
    form = f"{gist(first)} ({first.account.brief})"
    if len(holding) == len(repairs) > 1:
        form += f". The repair takes {len(holding)} checks in all, and each passes"
    if finding.impact == "slip":
        return f"A corrected form holds: {form}."
    if unmet := [each for each in repairs if each not in holding]:
        lack = f"{unmet[0].where or gist(unmet[0])} ({unmet[0].verdict})"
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


def _witness(check: CheckResult, after: Words = "") -> Sentence:
    """It does not give its place again if that is `after`, the place of an earlier witness."""
    told = check.account
    where = "Take the same setting." if told.place and told.place == after else told.place
    seen = [wording.summary(check) if each == check.summary else each for each in told.witness]
    return in_a_row([where, *(seen or [wording.summary(check)])])


def _of_check(check: CheckResult) -> Paragraph:
    """As it stands for an extrapolation."""
    return Paragraph(
        id=check.id,
        check=check.id,
        impact=None,
        place=place(check),
        title=wording.opening(check.note or check.summary),
        explanation=check.note,
        printed=gist(check),
        witness=_witness(check),
        repair=wording.settled_by(check),
        reach=[claim_of(check.id)],
        replay=anonymous(check.replay),
    )


def _of_finding(finding: Finding, report: Report) -> Paragraph:
    root = finding.root
    sentences: list[Words] = [_witness(root)]
    if second := _second_witness(finding, report):
        sentences.append(f"The same cause breaks {second.where or second.id}: {gist(second)}.")
        sentences.append(_witness(second, after=root.account.place))
    return replace(
        _of_check(root),
        id=finding.id,
        impact=finding.impact,
        title=finding.title,
        witness=in_a_row(sentences),
        repair=_repair(finding, report),
        reach=finding.reach,
    )


def paragraphs(report: Report) -> list[Paragraph]:
    """Wrong results, then extrapolations that point against a statement, then gaps, then slips."""
    found = [_of_finding(each, report) for each in findings(report)]
    results = sum(each.impact == "result" for each in found)
    extrapolated = [_of_check(check) for check in adverse_extrapolations(report)]
    return [*found[:results], *extrapolated, *found[results:]]


def tally(found: Sequence[Paragraph]) -> str:
    """Such as "1 wrong result, 2 gaps and 9 slips"."""
    nouns = {"result": "wrong result", None: "extrapolation", "gap": "gap", "slip": "slip"}
    counts = {noun: sum(each.impact == impact for each in found) for impact, noun in nouns.items()}
    return listing(counted(count, noun) for noun, count in counts.items() if count)
