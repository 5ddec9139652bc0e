"""Phrases that every renderer words alike."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import get_args

from theorycheck.account.words import slack
from theorycheck.paper.names import FULL_WORDS
from theorycheck.report.model import (
    CheckResult,
    ClaimResult,
    HeadlineResult,
    ItemResult,
    Report,
    SettingResult,
)
from theorycheck.verdicts import Verdict

_NUMBERED = re.compile(r"([a-z]+)-((?:\d+|[a-z]\d*)(?:\.\d+)*)")


def name(claim: str) -> str:
    """The paper's name for a claim's id: "Lemma D.6" for lem-d.6. An id of any other form is its own name."""
    found = _NUMBERED.fullmatch(claim)
    if not found or found[1] not in FULL_WORDS:
        return claim
    number = found[2].upper()
    return f"{FULL_WORDS[found[1]]} " + (f"({number})" if found[1] == "eq" else number)


def listing(items: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    *others, last = [*items] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def opening(text: str) -> str:
    """The first sentence."""
    return re.split(r"(?<=[.?!])(?<!e\.g\.)(?<!i\.e\.)(?<!Eq\.)\s+", text.strip(), maxsplit=1)[0]


def _caveats(result: CheckResult | ClaimResult | HeadlineResult) -> list[str]:
    """A claim that passes has those of its parts."""
    if isinstance(result, ClaimResult) and result.verdict == "pass":
        parts = [each for each in result.checks if each.role == "statement" and each.regime != "outside"]
        return list(dict.fromkeys(word for each in parts for word in each.account.caveats))
    return list(result.account.caveats) if isinstance(result, CheckResult) else []


def is_encoded(claim: ClaimResult) -> bool:
    return any(check.role == "statement" for check in claim.checks)


def verdict(result: CheckResult | ClaimResult | HeadlineResult) -> str:
    """Such as "fail (slip)" or "inconclusive (leans pass)"."""
    if isinstance(result, ClaimResult) and not is_encoded(result):
        return "not encoded"
    remarks: list[str] = [result.impact] if result.impact and result.verdict == "fail" else []
    if not isinstance(result, ClaimResult):
        remarks += [f"leans {result.leans}"] * bool(result.leans) + ["vacuous"] * result.vacuous
        remarks += ["outside"] * (isinstance(result, CheckResult) and result.regime == "outside")
    remarks += _caveats(result)
    return f"{result.verdict} ({', '.join(remarks)})" if remarks else result.verdict


def with_reach(result: CheckResult | ClaimResult | HeadlineResult) -> str:
    """The verdict, and how far a pass goes: "pass, at one setting, to 5%"."""
    if not isinstance(result, ClaimResult):
        return ", ".join(filter(None, [verdict(result), result.reach]))
    parts = [x for x in result.checks if x.role == "statement" and x.regime != "outside" and x.scope]
    return ", ".join([verdict(result), *joint_reach(parts) * (result.verdict == "pass")])


def joint_reach(checks: Sequence[CheckResult]) -> list[str]:
    """Such as ["at one setting", "to 5%"]. The resolution is the coarsest of theirs."""
    single = bool(checks) and all(each.scope and not each.scope.varied for each in checks)
    shares = [each.resolution for each in checks if each.resolution is not None]
    return ["at one setting"] * single + ([f"to {max(shares):.0%}"] if shares else [])


def counts(checks: Iterable[CheckResult]) -> str:
    """Every check is counted, those that did not run among them."""
    found = Counter("outside" if check.regime == "outside" else check.verdict for check in checks)
    return (
        ", ".join(f"{found[word]} {word}" for word in (*get_args(Verdict), "outside") if found[word])
        or "none"
    )


def counts_in_role(claim: ClaimResult, role: str) -> str:
    return counts(check for check in claim.checks if check.role == role)


def overview(report: Report) -> str:
    constants = "".join(f", {key} = {number}" for key, number in report.constants.items())
    checks = list(report.checks())
    run = f"Profile {report.profile}, seed {report.seed}{constants}."
    return f"{run} {counted(len(checks), 'check')}: {counts(checks)}. {coverage(report.claims)}".strip()


def lines(numbers: Sequence[int]) -> str:
    """Such as "line 3" or "lines 1-4, 7"."""
    runs = [
        [number for _, number in run]
        for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    ]
    spans = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"line{'s' * (len(numbers) > 1)} {spans}" if numbers else ""


def place(check: CheckResult) -> str:
    return ", ".join(filter(None, [check.where, f"displayed {lines(check.covers)}" * bool(check.covers)]))


def settled_by(check: CheckResult) -> str:
    return f"What would settle it: {check.settled_by.removesuffix('.')}." if check.settled_by else ""


def coverage(claims: Sequence[ClaimResult]) -> str:
    covered, displays = sum(each.displays_covered for each in claims), sum(each.displays for each in claims)
    return f"Steps cover {covered} of {displays} displayed lines of proof." if displays else ""


def item(result: ItemResult) -> str:
    return slack(result.slack, applies=result.applies, holds=result.holds)


def regime(setting: SettingResult) -> str:
    if not setting.inside:
        return "outside"
    return "inside, no depth" if setting.depth is None else f"inside, depth {setting.depth}"


KEY = (
    "A failure is a slip if a repair passes, and its note says if that takes a new argument. It is a gap if "
    "no repair is known and the result is not refuted, and a result if the claim is wrong in substance. Runs "
    "support a claim, and never prove it; a pass to 5% cannot rule out what goes wrong less often than that. "
    "A proof's status covers only the steps that are encoded."
)
