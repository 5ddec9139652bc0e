"""What became of each main result, and why, in the paper's names."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from theorycheck.account.words import counted, listing, name
from theorycheck.ids import claim_of
from theorycheck.report import wording
from theorycheck.report.findings import Finding, findings, main_results
from theorycheck.report.model import CheckResult, ClaimResult, Report

_MOST_PARTS = 4
_MOST_REASONS = 3
_PROOFS = {"holds": "holds, as far as it is encoded", "unchecked": "not checked"}
_A_SKETCH = (
    "It is a sketch: each step is checked alone, and nothing checks that they add up to the statement."
)


@dataclass(frozen=True)
class MainResult:
    claim: ClaimResult
    headline: str
    """Such as "Theorem 3.2 holds in runs"."""
    statement: str
    standing: str
    """Of its proof, such as "broken"."""
    because: str
    reasons: list[Finding]
    """The findings that matter most to it, less those given for an earlier main result."""

    @property
    def proof(self) -> str:
        return f"{self.standing.capitalize()}: {self.because}"


def _how_far(claim: ClaimResult) -> str:
    """Steps are checked one by one, so no proof, however it fares, adds to this."""
    tried = [each for each in wording.counted_parts(claim) if each.scope or each.basis != "proof"]
    if not tried:
        return "is proved by a solver, as we encoded it"
    how = "holds in runs" if any(each.basis != "proof" for each in tried) else "holds at the points tried"
    return ", ".join([how, *wording.joint_reach(tried)])


def _standing(claim: ClaimResult) -> str:
    unproved = claim.proof in ("broken", "unsupported")
    if not wording.is_encoded(claim) and not unproved:
        return "is not encoded"
    if claim.verdict == "fail":
        return "is false as printed" + ", and holds once corrected" * (claim.impact == "slip")
    if claim.verdict == "pass":
        return _how_far(claim) + ", but is not proved" * unproved
    if unproved:
        return "is not established"
    return {"skipped": "was not checked", "error": "could not be checked"}.get(claim.verdict, "is undecided")


def _part(check: CheckResult, claim: ClaimResult) -> str:
    label = check.where.removeprefix(name(claim.id)).strip(", ") or check.id.partition("/")[2]
    label = f"part {label}" if label.startswith("(") else label
    measured = check.account.brief
    if check.basis == "extrapolation" and check.leans == "fail":
        return f"{label}: an estimate points against it ({measured})"
    if check.basis == "extrapolation":
        return f"{label}: only extrapolated" + ", in its favour" * bool(check.leans)
    told = f"{label}: {wording.with_reach(check)}"
    return f"{told}; {measured}" if measured and check.verdict != "skipped" else told


def _score(parts: Sequence[CheckResult], report: Report) -> str:
    if all(each.verdict == "inconclusive" for each in parts):
        return "neither confirmed nor refuted"
    passing = [each for each in parts if each.verdict == "pass"]
    text = f"{len(passing)} of {counted(len(parts), 'check')} pass" + "es" * (len(passing) == 1)
    if not passing or any(each.basis not in ("runs", "scaling") for each in passing):
        return text
    if report.assumption and all(each.regime == "inside" for each in passing):
        return f"{text}, on runs inside {name(report.assumption.id)}"
    return f"{text}, on runs"


def _statement(claim: ClaimResult, report: Report) -> str:
    parts = wording.counted_parts(claim)
    if not parts:
        return "No part of it was checked" + " inside its assumptions" * wording.is_encoded(claim) + "."
    headlines = {row.check for row in report.headlines}
    notable = [each for each in parts if not wording.simply_passes(each) or each.id in headlines]
    notable.sort(key=lambda each: each.verdict != "fail")
    told = [_score(parts, report), *(_part(each, claim) for each in notable[:_MOST_PARTS])]
    return " ".join(f"{each[:1].upper()}{each[1:]}." for each in told)


def _names(checks: Iterable[str], report: Report) -> str:
    """Of their claims, in the paper's order."""
    owners = set(map(claim_of, checks))
    ordered = dict.fromkeys([*(claim.id for claim in report.claims), *sorted(owners)])
    return listing(name(each) for each in ordered if each in owners)


def _because(claim: ClaimResult, report: Report) -> str:
    steps = [each for each in claim.checks if each.role == "step"]
    checked = f"of the {counted(len(steps), 'step')} that we checked"
    if claim.proof in ("broken", "unsupported"):
        own = sum(each.impact in ("gap", "result") for each in steps)
        below = [name for name, impact in claim.failed_uses.items() if impact != "slip"]
        causes = [f"{own} {checked} fail{'s' * (own == 1)} with no full repair"] * bool(own)
        causes += [f"it rests on what fails in {_names(below, report)}"] * bool(below)
        return f"{', and '.join(causes) or 'it rests on a failure'}."
    if claim.proof == "repaired":
        slips = sum(each.impact == "slip" for each in steps)
        places = [f"{slips} {checked}"] * bool(slips) + ["the results that it uses"] * bool(claim.failed_uses)
        where = ", and in ".join(places) or "it"
        return f"there are slips in {where}. Each has a repair that passes. {_A_SKETCH}"
    count = counted(len(steps), "step")
    return {
        "incomplete": "something that it needs is not encoded, is undecided, or did not run.",
        "holds": f"{count}, and none fails. {_A_SKETCH}",
        "unchecked": "no step is encoded.",
    }[claim.proof]


def _reasons(claim: ClaimResult, found: Sequence[Finding]) -> list[Finding]:
    """Its own slips count only if nothing worse stands in the way."""
    reaching = [each for each in found if each.impact and claim.id in each.reach]
    serious = [each for each in reaching if each.impact != "slip"]
    own = [each for each in reaching if claim.id in {claim_of(check.id) for check in each.checks}]
    return (serious or own)[:_MOST_REASONS]


def rulings(report: Report) -> list[MainResult]:
    found = findings(report)
    told: set[str] = set()
    result = []
    for claim in main_results(report):
        reasons = [each for each in _reasons(claim, found) if each.id not in told]
        told.update(each.id for each in reasons)
        headline = f"{name(claim.id)} {_standing(claim)}"
        proof = _PROOFS.get(claim.proof, claim.proof), _because(claim, report)
        result.append(MainResult(claim, headline, _statement(claim, report), *proof, reasons))
    return result
