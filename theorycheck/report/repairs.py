"""What is said of a failure's repairs."""

from collections.abc import Sequence

from theorycheck.report.brevity import stopped
from theorycheck.report.formulas import clauses, gist
from theorycheck.report.model import CheckResult, Report
from theorycheck.report.notation import Notation
from theorycheck.report.parts import Displayed, Part
from theorycheck.verdicts import Impact

_SHORT = 70


def repairs_of(check: CheckResult, report: Report) -> list[CheckResult]:
    return [each for each in report.checks() if each.repairs == check.id]


def holding(repairs: Sequence[CheckResult]) -> list[CheckResult]:
    return [each for each in repairs if each.verdict == "pass" and each.regime != "outside"]


def _shown(repair: CheckResult, failure: CheckResult, notation: Notation) -> str:
    """Its formula, if that is short and all in symbols; or else its author's words for it."""
    claimed = [each.text for each in clauses(repair) if not each.word]
    if len(claimed) == 1 and len(claimed[0]) <= _SHORT and notation.is_formula(claimed[0]):
        return claimed[0]
    return "" if repair.where in failure.where else repair.where


def fix_and_standing(
    failure: CheckResult, repairs: Sequence[CheckResult], impact: Impact, notation: Notation
) -> tuple[str, str]:
    """Two sentences, of which one may be empty: what to write instead, and whether that was checked."""
    held = holding(repairs)
    whole = len(held) == len(repairs) and not any(each.weaker for each in repairs)
    if fix := stopped(failure.fix):
        if not repairs:
            return f"Fix: {fix}", "We have not checked this."
        if not held:
            refuted = any(each.verdict == "fail" for each in repairs)
            return (
                f"Fix: {fix}",
                "The repair that we tried fails." if refuted else "Our check of this is undecided.",
            )
        if not whole:
            return f"Fix: {fix}", "A weaker form passes our checks; it gives less than is claimed."
        return f"Fix: {fix}", f"This passes our checks{', but mends only part' * (impact != 'slip')}."
    if not held:
        return "", "We know of no repair."
    form = f"A {'corrected' if whole else 'weaker'} form passes our checks"
    rest = "" if impact == "slip" else "It mends only part." if whole else "It gives less than is claimed."
    return stopped(": ".join(filter(None, [form, _shown(held[0], failure, notation)]))), rest


def in_full(repairs: Sequence[CheckResult], unmended: str) -> list[Part]:
    """`unmended` is the place of a failure with the same cause that has no full repair, if there is one."""
    if not (held := holding(repairs)):
        return ["We know of no repair."]
    form: list[Part] = [Displayed(gist(held[0]), held[0].typeset), f" ({held[0].account.brief})."]
    if len(held) == len(repairs) > 1:
        form.append(f" The repair takes {len(held)} checks in all, and each passes.")
    if unmet := [each for each in repairs if each not in held]:
        lack = f"{unmet[0].where or gist(unmet[0])} ({unmet[0].verdict})"
        return [
            "A weaker form holds: ",
            form,
            f" It is no full repair, since this check does not pass: {lack}.",
        ]
    if any(each.weaker for each in repairs):
        return ["A weaker form holds: ", form, " It gives less than the paper claims."]
    return ["A corrected form holds: ", form, f" We have no full repair for {unmended}." * bool(unmended)]
