"""Failures, gathered by root cause and ranked, in words that any format can set."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PureWindowsPath

from theorycheck.account.words import Sentence, Words, counted, listing, name
from theorycheck.ids import claim_of
from theorycheck.report import wording
from theorycheck.report.formulas import gist
from theorycheck.report.model import CheckResult, ClaimResult, Report
from theorycheck.report.parts import in_a_row
from theorycheck.verdicts import WORST_FIRST, Impact

_FEW_CLAIMS = 3
_NOUNS = {"result": "wrong result", None: "extrapolation", "gap": "gap", "slip": "slip"}
_KINDS: dict[Impact | None, str] = {
    "result": "false as printed",
    "gap": "a gap, with no full repair known",
    "slip": "a slip, with a repair",
    None: "an extrapolation, not a refutation",
}


@dataclass(frozen=True)
class Finding:
    """The failures with one root cause; or an extrapolation that points against a statement, and is none."""

    id: str
    check: str
    """The one that names the cause, or the first that shares it if that one did not fail here."""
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
    """The claims that have one of its worst failures, or that rest on one."""
    replay: str
    checks: list[CheckResult]

    @property
    def kind(self) -> str:
        return _KINDS[self.impact]


def main_results(report: Report) -> list[ClaimResult]:
    """Those that the suite names; failing that the theorems, or all the claims of a short report."""
    claims = {claim.id: claim for claim in report.claims}
    named = [claims[name] for name in dict.fromkeys(report.main_results) if name in claims]
    theorems = [claim for claim in report.claims if claim.id.startswith("thm-")]
    return named or theorems or report.claims * (len(claims) <= _FEW_CLAIMS)


def failures(report: Report) -> list[CheckResult]:
    """A repair that fails is our own attempt, and says nothing about the paper."""
    return [
        each for each in report.checks() if each.verdict == "fail" and each.impact and each.role != "repair"
    ]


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


def _repair(root: CheckResult, worst: CheckResult, report: Report) -> str:
    repairs = [check for check in report.checks() if check.repairs == root.id]
    holding = [each for each in repairs if each.verdict == "pass" and each.regime != "outside"]
    if not holding:
        return "We know of no repair."
    form = f"{gist(holding[0])} ({holding[0].account.brief})"
    if len(holding) == len(repairs) > 1:
        form += f". The repair takes {len(holding)} checks in all, and each passes"
    if worst.impact == "slip":
        return f"A corrected form holds: {form}."
    if unmet := [each for each in repairs if each not in holding]:
        lack = f"{unmet[0].where or gist(unmet[0])} ({unmet[0].verdict})"
        return f"A weaker form holds: {form}. It is no full repair, since this check does not pass: {lack}."
    rest = f"the case of {worst.id}" if place(worst) == place(root) else place(worst)
    return f"A corrected form holds: {form}. We have no full repair for {rest}."


def _seen_in(check: CheckResult) -> list[Words]:
    seen = check.account.witness or [check.summary]
    return [wording.summary(check) if each == check.summary else each for each in seen]


def _witness(root: CheckResult, others: Sequence[CheckResult], report: Report) -> Sentence:
    """With a second, if a headline has the same cause, or runs bear out a solver."""
    sentences = [root.account.place, *_seen_in(root)]
    headlines = {row.check for row in report.headlines}
    wanted = [each for each in others if each.id in headlines]
    wanted += [each for each in others if each.basis == "runs" != root.basis]
    for second in wanted[:1]:
        where = second.account.place
        sentences += [
            f"The same cause breaks {second.where or second.id}: {gist(second)}.",
            "Take the same setting." if where and where == root.account.place else where,
            *_seen_in(second),
        ]
    return in_a_row(sentences)


def _finding(cause: str, checks: list[CheckResult], report: Report) -> Finding:
    root = next((each for each in checks if each.id == cause), checks[0])
    impact = next((each for each in WORST_FIRST if any(check.impact == each for check in checks)), None)
    worst = [each for each in checks if each.impact == impact]
    ids, owners = {each.id for each in worst}, {claim_of(each.id) for each in worst}
    told = f"It does not hold: {root.account.brief}." if impact and root.account.brief else root.summary
    return Finding(
        id=cause,
        check=root.id,
        impact=impact,
        place=place(root),
        title=wording.opening(root.note or told),
        explanation=root.note,
        printed=gist(root),
        witness=_witness(root, [each for each in checks if each is not root], report),
        repair=_repair(root, worst[0], report) if impact else wording.settled_by(root),
        reach=[claim.id for claim in report.claims if claim.id in owners or ids & claim.failed_uses.keys()],
        replay=anonymous(root.replay),
        checks=checks,
    )


def findings(report: Report) -> list[Finding]:
    """Wrong results, then extrapolations, gaps and slips.

    Of the failures of one impact, first come those in a main result or a headline, then those in a statement,
    and within each those on which most claims rest.
    """
    grouped: dict[str, list[CheckResult]] = {}
    for check in failures(report):
        grouped.setdefault(check.finding or check.id, []).append(check)
    foremost = {claim.id for claim in main_results(report)} | {row.check for row in report.headlines}

    def rank(finding: Finding) -> tuple[bool, bool, int]:
        return (
            not any({check.id, claim_of(check.id)} & foremost for check in finding.checks),
            not any(check.role == "statement" for check in finding.checks),
            -len(finding.reach),
        )

    found = sorted((_finding(cause, checks, report) for cause, checks in grouped.items()), key=rank)
    for check in (each for claim in report.claims for each in wording.counted_parts(claim)):
        if (check.basis, check.leans, check.impact) == ("extrapolation", "fail", None):
            found.append(_finding(check.id, [check], report))
    return [each for impact in _NOUNS for each in found if each.impact == impact]


def serious(report: Report) -> set[str]:
    """The check that stands for each wrong result and each gap."""
    return {each.check for each in findings(report) if each.impact in ("result", "gap")}


def tally(found: Sequence[Finding]) -> str:
    """Such as "1 wrong result, 2 gaps and 9 slips"."""
    counts = {noun: sum(each.impact == impact for each in found) for impact, noun in _NOUNS.items()}
    return listing(counted(count, noun) for noun, count in counts.items() if count)
