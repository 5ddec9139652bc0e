"""Failures, gathered by root cause and ranked."""

from collections.abc import Sequence
from dataclasses import dataclass

from theorycheck.ids import claim_of
from theorycheck.report import wording
from theorycheck.report.model import CheckResult, ClaimResult, Report
from theorycheck.verdicts import WORST_FIRST, Impact

_FEW_CLAIMS = 3


def _worst(checks: Sequence[CheckResult]) -> Impact:
    return next(impact for impact in WORST_FIRST if any(each.impact == impact for each in checks))


@dataclass(frozen=True)
class Finding:
    id: str
    checks: list[CheckResult]
    reach: list[str]
    """The claims that have one of its worst failures, or that rest on one."""

    @property
    def impact(self) -> Impact:
        return _worst(self.checks)

    @property
    def root(self) -> CheckResult:
        """The check that names the cause, or the first that shares it if that one did not fail here."""
        return next((each for each in self.checks if each.id == self.id), self.checks[0])

    @property
    def title(self) -> str:
        """One sentence."""
        brief = self.root.account.brief
        return wording.opening(
            self.root.note or (f"It does not hold: {brief}." if brief else self.root.summary)
        )


def main_results(report: Report) -> list[ClaimResult]:
    """Those that the suite names; failing that the theorems, or all the claims of a short report."""
    claims = {claim.id: claim for claim in report.claims}
    named = [claims[name] for name in dict.fromkeys(report.main_results) if name in claims]
    theorems = [claim for claim in report.claims if claim.id.startswith("thm-")]
    return named or theorems or report.claims * (len(claims) <= _FEW_CLAIMS)


def _reach(checks: Sequence[CheckResult], report: Report) -> list[str]:
    worst = {check.id for check in checks if check.impact == _worst(checks)}
    owners = set(map(claim_of, worst))
    return [claim.id for claim in report.claims if claim.id in owners or worst & claim.failed_uses.keys()]


def failures(report: Report) -> list[CheckResult]:
    """A repair that fails is our own attempt, and says nothing about the paper."""
    return [
        each for each in report.checks() if each.verdict == "fail" and each.impact and each.role != "repair"
    ]


def findings(report: Report) -> list[Finding]:
    """By impact, and then by reach: first those in a main result or a headline, then those in a statement,
    and within each by how many claims rest on them.
    """
    grouped: dict[str, list[CheckResult]] = {}
    for check in failures(report):
        grouped.setdefault(check.finding or check.id, []).append(check)
    foremost = {claim.id for claim in main_results(report)} | {row.check for row in report.headlines}

    def rank(finding: Finding) -> tuple[int, bool, bool, int]:
        return (
            WORST_FIRST.index(finding.impact),
            not any({check.id, claim_of(check.id)} & foremost for check in finding.checks),
            not any(check.role == "statement" for check in finding.checks),
            -len(finding.reach),
        )

    return sorted((Finding(name, each, _reach(each, report)) for name, each in grouped.items()), key=rank)


def adverse_extrapolations(report: Report) -> list[CheckResult]:
    """Parts of statements that an extrapolation points against. They are not failures."""
    return [
        check
        for check in report.checks()
        if (check.role, check.basis, check.leans) == ("statement", "extrapolation", "fail")
        and check.regime != "outside"
    ]
