"""How each displayed line of a proof stands: as the worst of the steps that cover it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, get_args

from theorycheck.account.words import counted
from theorycheck.report.model import CheckResult, ClaimResult

Standing = Literal["proved", "supported", "open", "slip", "wrong"]
"""From the best to the worst."""


def _of_step(step: CheckResult) -> Standing:
    if step.verdict == "fail":
        return "slip" if step.impact == "slip" else "wrong"
    if step.verdict != "pass":
        return "open"
    return "proved" if step.basis == "proof" and not step.scope else "supported"


def standings(claim: ClaimResult) -> list[Standing]:
    """A repair is no line of the paper, and a run outside the assumption says nothing of one."""
    steps = [each for each in claim.checks if each.role != "repair" and each.regime != "outside"]
    covering = ([_of_step(x) for x in steps if line in x.covers] for line in range(1, claim.displays + 1))
    return [max(each, key=get_args(Standing).index, default="open") for each in covering]


def _counts(claims: Iterable[ClaimResult]) -> Counter[Standing]:
    return Counter(each for claim in claims for each in standings(claim))


def briefly(claim: ClaimResult) -> str:
    """Such as "4 proved, 1 wrong"."""
    found = _counts([claim])
    counts = {
        "proved": found["proved"],
        "supported by runs": found["supported"],
        "wrong": found["wrong"] + found["slip"],
        "open": found["open"],
    }
    return ", ".join(f"{count} {words}" for words, count in counts.items() if count)


def in_full(claims: Sequence[ClaimResult]) -> str:
    found = _counts(claims)
    if not found:
        return ""
    mended = f" ({found['slip']} with a repair that passes)" * bool(found["slip"])
    return (
        f"Of {counted(found.total(), 'displayed line')} of proof: {found['proved']} proved by a solver, "
        f"{found['supported']} supported by runs, {found['wrong'] + found['slip']} wrong{mended} and "
        f"{found['open']} open."
    )
