"""What changed since a saved report, check by check."""

from collections.abc import Iterator

from theorycheck.account.words import counted
from theorycheck.report import wording
from theorycheck.report.model import CheckResult, ClaimResult, Report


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


def compare(baseline: Report, report: Report, *, whole: bool) -> tuple[list[str], bool]:
    """What to say, and whether a check that is in both has another verdict.

    Unless `report` is of the `whole` suite, only its own claims count.
    """
    new = {claim.id: claim for claim in report.claims}
    old = {claim.id: claim for claim in baseline.claims if whole or claim.id in new}
    then, now = _conditions(baseline), _conditions(report)
    lines = [
        f"warning: the baseline has {name} {then[name]} and this report {now[name]}, which can move a verdict"
        for name in now
        if then[name] != now[name]
    ]
    lines += [line for name in new | old for line in _of_claim(old.get(name), new.get(name))]
    verdicts = {check.id: check.verdict for check in baseline.checks()}
    changed = sum(verdicts.get(each.id, each.verdict) != each.verdict for each in report.checks())
    count = f"The verdict of {counted(changed, 'check')}" if changed else "No verdict"
    return [*lines, f"{count} differs from the baseline."], bool(changed)
