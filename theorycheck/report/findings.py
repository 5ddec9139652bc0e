"""Failures, gathered by root cause and ranked, in words that any format can set."""

import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import PureWindowsPath
from typing import NamedTuple

from theorycheck.account.words import Math, Sentence, Words, counted, listing, name, say
from theorycheck.ids import claim_of, main_among
from theorycheck.report import wording
from theorycheck.report.brevity import opening
from theorycheck.report.formulas import gist
from theorycheck.report.model import CheckResult, ClaimResult, Report
from theorycheck.report.notation import Notation
from theorycheck.report.parts import Link, Part, in_a_row
from theorycheck.report.repairs import fix_and_standing, in_full, repairs_of
from theorycheck.shell import joined
from theorycheck.verdicts import WORST_FIRST, Impact

_MOST_NAMED = 3
_NOUNS = {"result": "wrong result", None: "extrapolation", "gap": "gap", "slip": "slip"}
_KINDS: dict[Impact | None, str] = {
    "result": "false as printed",
    "gap": "a gap in the proof",
    "slip": "a slip, with a repair",
    None: "in doubt by an estimate, but not refuted",
}


@dataclass(frozen=True)
class Finding:
    """The failures with one root cause; or an extrapolation that points against a statement, and is none."""

    id: str
    check: str
    """The one that names the cause, or the first that shares it if that one did not fail here."""
    impact: Impact | None
    """None for an extrapolation."""
    kind: str
    """The impact in plain words."""
    typo: bool
    place: str
    title: str
    """One sentence: the first of `explanation`, if there is one."""
    explanation: str
    printed: str
    measured_by: CheckResult
    """The check whose number shows it best."""
    witness: Sentence
    fix: str
    """The sentence on it, which is made from a repair if the suite gives none."""
    given_fix: str
    fix_standing: str
    repair: Part
    reach: list[str]
    """The claims that have one of its worst failures, or that rest on one."""
    replay: str
    checks: list[CheckResult]
    number: int | None = None
    """Its place in the list. Slips have none."""

    @property
    def decisive(self) -> str:
        """A report from an earlier release may lack it. A witness will do, unless it leans on its place."""
        told = self.measured_by.account
        witness = "" if str(told.place) else str(in_a_row(told.witness))
        brief = f"We found: {told.brief}." * bool(told.brief)
        return told.decisive or witness or brief or opening(self.measured_by.summary)

    @property
    def link(self) -> Link:
        return Link(finding_target(self.id), f"finding {self.number}" if self.number else "see the slips")


class Misprint(NamedTuple):
    claim: str
    place: str
    text: str


def finding_target(cause: str) -> str:
    """What a link to a finding goes to. No id has a space."""
    return f"finding {cause}"


def main_results(report: Report) -> list[ClaimResult]:
    claims = {claim.id: claim for claim in report.claims}
    return [claims[name] for name in main_among(list(claims), report.main_results)]


def failures(report: Report) -> list[CheckResult]:
    """A repair that fails is our own attempt, and says nothing about the paper."""
    return [
        each for each in report.checks() if each.verdict == "fail" and each.impact and each.role != "repair"
    ]


def _within(claim_id: str, where: str, *, step: bool = False) -> str:
    claim = name(claim_id)
    return f"{where} ({'proof of ' * step}{claim})" if where and claim not in where else where or claim


def place(check: CheckResult) -> str:
    """With the claim's name, if `where` does not have it."""
    return _within(claim_of(check.id), check.where, step=check.role == "step")


def misprints(report: Report) -> list[Misprint]:
    """They were found by reading, so they are no findings, and come after all of those."""
    return [Misprint(c.id, _within(c.id, x.where), x.text) for c in report.claims for x in c.misprints]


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
    return joined(kept)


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
            say(f"The same cause breaks {second.where or second.id}: ", Math(gist(second)), "."),
            "Take the same setting." if where and where == root.account.place else where,
            *_seen_in(second),
        ]
    return in_a_row(sentences)


def _kind(root: CheckResult, worst: Sequence[CheckResult], report: Report) -> str:
    """It names each main result that falls by the same cause."""
    kind = _KINDS[worst[0].impact] + f", {wording.IN_THE_LIMIT}" * (root.basis == "limit")
    fallen = {claim_of(x.id) for x in worst if (x.role, x.impact) == ("statement", "result")}
    others = [name(x.id) for x in main_results(report) if x.id in fallen - {claim_of(root.id)}]
    return kind + f", which refutes {listing(others[:_MOST_NAMED])}" * bool(others)


def _finding(cause: str, checks: list[CheckResult], report: Report, notation: Notation) -> Finding:
    root = next((each for each in checks if each.id == cause), checks[0])
    others = [each for each in checks if each is not root]
    impact = next((each for each in WORST_FIRST if any(check.impact == each for check in checks)), None)
    worst = [each for each in checks if each.impact == impact]
    ids, owners = {each.id for each in worst}, {claim_of(each.id) for each in worst}
    headlines = {row.check for row in report.headlines}
    fixed = next((each for each in (root, *others) if each.fix), root)
    settle = wording.settled_by(root), ""
    fix = fix_and_standing(fixed, repairs_of(fixed, report), impact, notation) if impact else settle
    unmended = f"the case of {worst[0].id}" if place(worst[0]) == place(root) else place(worst[0])
    told = root.account.decisive or (f"It does not hold: {root.account.brief}." if impact else root.summary)
    return Finding(
        id=cause,
        check=root.id,
        impact=impact,
        kind=_kind(root, worst, report),
        typo=impact == "slip" and root.typo,
        place=place(root),
        title=opening(root.note or (told if root.account.brief else root.summary)),
        explanation=root.note,
        printed=gist(root),
        measured_by=next((each for each in (root, *others) if each.id in headlines), root),
        witness=_witness(root, others, report),
        fix=fix[0],
        given_fix=fixed.fix,
        fix_standing=fix[1],
        repair=in_full(repairs_of(root, report), unmended * (impact != "slip")) if impact else fix[0],
        reach=[claim.id for claim in report.claims if claim.id in owners or ids & claim.failed_uses.keys()],
        replay=anonymous(root.replay),
        checks=checks,
    )


def _rank(finding: Finding, main: Sequence[str], headlines: Collection[str]) -> tuple[int, ...]:
    worst = (each for each in finding.checks if each.impact == finding.impact)
    stated = {claim_of(each.id) for each in worst if each.role == "statement"}
    return (
        list(_NOUNS).index(finding.impact),
        finding.typo,
        next((k for k, claim in enumerate(main) if claim in stated), len(main)),
        not any(check.id in headlines or claim_of(check.id) in main for check in finding.checks),
        not any(check.role == "statement" for check in finding.checks),
        -len(finding.reach),
    )


def findings(report: Report) -> list[Finding]:
    """Wrong results, then extrapolations, gaps, slips and typos.

    Within each, first come failures of a main result's own statement, then others in a main result or a
    headline, then those in any statement, and then those on which most claims rest.
    """
    grouped: dict[str, list[CheckResult]] = {}
    for check in failures(report):
        grouped.setdefault(check.finding or check.id, []).append(check)
    causes = list(grouped.items())
    refuted = {claim.id for claim in report.claims if claim.impact == "result"}
    for check in (each for claim in report.claims for each in wording.counted_parts(claim)):
        if (check.basis, check.leans) == ("extrapolation", "fail") and claim_of(check.id) not in refuted:
            causes.append((check.id, [check]))
    notation, main = Notation.of(report), [claim.id for claim in main_results(report)]
    found = [_finding(cause, checks, report, notation) for cause, checks in causes]
    found.sort(key=partial(_rank, main=main, headlines={row.check for row in report.headlines}))
    return [x if x.impact == "slip" else replace(x, number=k) for k, x in enumerate(found, start=1)]


def serious(report: Report) -> set[str]:
    """The check that stands for each wrong result and each gap."""
    return {each.check for each in findings(report) if each.impact in ("result", "gap")}


def tally(found: Sequence[Finding], misprinted: int = 0) -> str:
    """Such as "1 wrong result, 2 gaps and 9 slips"."""
    counts = {noun: sum(each.impact == impact for each in found) for impact, noun in _NOUNS.items()}
    counts["misprint"] = misprinted
    return listing(counted(count, noun) for noun, count in counts.items() if count)
