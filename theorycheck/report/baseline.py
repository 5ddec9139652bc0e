"""What changed since a saved report, check by check."""

from collections.abc import Iterator
from dataclasses import dataclass

from theorycheck.account.words import counted
from theorycheck.report import wording
from theorycheck.report.model import CheckResult, ClaimResult, Report


@dataclass(frozen=True)
class Differences:
    warnings: list[str]
    changes: list[str]
    verdicts_changed: int
    """Of the checks that are in both."""

    def lines(self) -> list[str]:
        count = f"The verdict of {counted(self.verdicts_changed, 'check')}"
        total = f"{count if self.verdicts_changed else 'No verdict'} differs from the baseline."
        return [*(f"warning: {each}" for each in self.warnings), *self.changes, total]


def _of_check(before: CheckResult | None, after: CheckResult | None) -> Iterator[str]:
    if before and after:
        old, new = wording.verdict(before), wording.verdict(after)
        if before.verdict != after.verdict:
            yield f"changed: {after.id}: {old} -> {new}"
        elif old != new:
            yield f"{'impact' if before.impact != after.impact else 'qualified'}: {after.id}: {old} -> {new}"
        if before.formula != after.formula:
            yield f"formula revised: {after.id}"
            yield f"  was: {' '.join(before.formula.split())}"
            yield f"  now: {' '.join(after.formula.split())}"
    elif check := before or after:
        yield f"{'added' if after else 'removed'}: {check.id}: {wording.verdict(check)}"


def _of_claim(before: ClaimResult | None, after: ClaimResult | None) -> Iterator[str]:
    if before and after:
        old, new = ({check.id: check for check in claim.checks} for claim in (before, after))
        for name in old | new:
            yield from _of_check(old.get(name), new.get(name))
        if (before.verdict, before.impact) != (after.verdict, after.impact):
            yield f"statement: {after.id}: {wording.verdict(before)} -> {wording.verdict(after)}"
        if before.proof != after.proof:
            yield f"proof: {after.id}: {before.proof} -> {after.proof}"
    elif claim := before or after:
        yield f"{'added' if after else 'removed'}: {claim.id} and its checks: {wording.counts(claim.checks)}"


def _conditions(report: Report) -> dict[str, str]:
    constants = ", ".join(f"{name}={value}" for name, value in sorted(report.constants.items()))
    return {"profile": report.profile, "seed": str(report.seed), "constants": constants or "unset"}


def compare(baseline: Report, report: Report, *, whole: bool) -> Differences:
    """Unless `report` is of the `whole` suite, only its own claims count."""
    new = {claim.id: claim for claim in report.claims}
    old = {claim.id: claim for claim in baseline.claims if whole or claim.id in new}
    then, now = _conditions(baseline), _conditions(report)
    verdicts = {check.id: check.verdict for check in baseline.checks()}
    return Differences(
        warnings=[
            f"the baseline has {name} {then[name]} and this report {now[name]}, which can move a verdict"
            for name in now
            if then[name] != now[name]
        ],
        changes=[line for name in new | old for line in _of_claim(old.get(name), new.get(name))],
        verdicts_changed=sum(verdicts.get(each.id, each.verdict) != each.verdict for each in report.checks()),
    )
