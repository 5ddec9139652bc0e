"""Reports of schema 1 that were saved without each check's `kind` and `account`.

Their evidence has no `shape`, so its keys tell. This is the only place that guesses, or that reads a summary.
"""

import logging
import re
from collections.abc import Iterator, Mapping
from typing import Any

from theorycheck.auditing.audit import account_of
from theorycheck.checks.check import Evidence, Judgement
from theorycheck.checks.drift.evidence import Drifts
from theorycheck.checks.figures.boundary.evidence import Boundaries
from theorycheck.checks.figures.level import Levels
from theorycheck.checks.figures.paired.evidence import ARMS, Paired
from theorycheck.checks.mean_bound.evidence import Means
from theorycheck.checks.probe.evidence import Probed
from theorycheck.checks.readings import AllRead
from theorycheck.checks.satisfiable import Points
from theorycheck.checks.scaling.evidence import Ladders
from theorycheck.checks.step.evidence import Solved
from theorycheck.checks.tail_bound import Tails
from theorycheck.report.model import CheckResult, ClaimResult, Clause, Report

_log = logging.getLogger("theorycheck")

_SHAPES: list[tuple[set[str], type[Evidence], str | None]] = [
    ({"readings"}, AllRead, "Readings"),
    ({"ladders"}, Ladders, "Scaling"),
    ({"means"}, Means, "MeanBound"),
    ({"levels"}, Levels, "Level"),
    ({"boundary"}, Boundaries, "Boundary"),
    ({"reduced"}, Paired, "Gap"),
    ({"drift", "runs"}, Drifts, "ExpectedDrift"),
    ({"drift"}, Drifts, "ObservedDrift"),
    ({"runs"}, Probed, "Probe"),
    ({"points", "outcome"}, Tails, "TailBound"),
    ({"points", "lhs"}, Solved, None),
    ({"points"}, Points, "Satisfiable"),
    ({"certificate"}, Solved, None),
    (set(), Evidence, None),
]
"""The first whose keys it has, or has in a point; with the kind, unless the report cannot tell."""


_GAPS = {"gap(": "GapGrowth", "gap in share": "WiderRegion"}
"""The other kinds on an experiment, by how their formulas open."""


def _design(data: Mapping[str, Any], formula: str) -> dict[str, Any]:
    """The earliest experiments tell their arms apart only in the formula, and not which values were ours."""
    ((treatment, control),) = set(re.findall(r"\(outcome with (.+?)\) - \(outcome with (.+?)\)", formula))
    arms = dict(zip(ARMS, (control, treatment), strict=True))
    changes = {arm: dict(each.split(" = ") for each in name.split(", ")) for arm, name in arms.items()}
    return {
        "arms": arms,
        "changes": changes,
        "outcomes": list(dict.fromkeys(case["outcome"] for case in data["cases"])),
        "left_out": [],
        "varied": sorted({*data["runs"][0]["at"], *changes["control"], *changes["treatment"]}),
    }


def _typed(
    data: Mapping[str, Any], summary: str, formula: str
) -> tuple[dict[str, Any], Evidence, str | None]:
    """`data` with the keys that it lacks; the same as its model; and the kind of check."""
    keys = {*data, *next(iter(data.get("points", ())), ())}
    model, kind = next((model, kind) for needed, model, kind in _SHAPES if needed <= keys)
    whole = ({"shape": model.shape} if model.shape else {}) | dict(data)
    if model is AllRead:
        parts = [(each, *_typed(each["evidence"], each["summary"], formula)) for each in data["readings"]]
        whole["readings"] = [each | {"evidence": part} for each, part, _, _ in parts]
        typed = AllRead(readings=[each | {"evidence": part} for each, _, part, _ in parts])
        return whole, typed, kind
    if model is Solved:
        growing = re.search(r" as (\S+) grows", summary)
        whole |= {"grows": growing[1] if growing else "", "for_every_choice": "false for every" in summary}
    elif model is Paired:
        whole |= {} if "arms" in data else _design(data, formula)
        kind = next((name for opening, name in _GAPS.items() if formula.startswith(opening)), kind)
    return whole, model.model_validate(whole), kind


def _clauses(formula: str) -> Iterator[Clause]:
    for line in formula.splitlines():
        first, *rest = re.split(r", (given|where|declared|with(?= probability [<>]| change)) ", line)
        yield Clause(word="", text=first)
        for word, listed in zip(rest[::2], rest[1::2], strict=True):
            yield from (Clause(word=word, text=each) for each in listed.split("; "))


def _check(check: CheckResult, holders: dict[str, str]) -> CheckResult:
    if "account" in check.model_fields_set:
        return check
    try:
        data, evidence, kind = _typed(check.evidence, check.summary, check.formula)
    except (AttributeError, LookupError, TypeError, ValueError):
        _log.warning("the evidence of %s is damaged, and is not shown", check.id)
        data, evidence, kind = check.evidence, Evidence(), None
    # A check keeps any runs that it repeats, but they are told once.
    evidence = evidence.after(holders, check.id)
    judgement = Judgement(
        check.verdict, check.summary, basis=check.basis, measured=check.measured, evidence=evidence
    )
    account, clauses = account_of(judgement, check.id, check.role), list(_clauses(check.formula))
    return check.model_copy(update={"kind": kind, "clauses": clauses, "evidence": data, "account": account})


def _claim(claim: ClaimResult) -> ClaimResult:
    holders: dict[str, str] = {}
    return claim.model_copy(update={"checks": [_check(check, holders) for check in claim.checks]})


def migrated(report: Report) -> Report:
    """Nothing that it held is changed or lost."""
    return report.model_copy(update={"claims": list(map(_claim, report.claims))})
