"""Reports of schema 1 that were saved without each check's `kind` and `account`.

Their evidence has no `shape`, so its keys tell. This is the only place that guesses, or that reads a summary.
"""

import logging
import re
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import ValidationError

from theorycheck.auditing.results import account_of
from theorycheck.checks.check import Evidence, Judgement
from theorycheck.checks.drift.evidence import Drifts
from theorycheck.checks.mean_bound.evidence import Means
from theorycheck.checks.probe.evidence import Probed
from theorycheck.checks.readings import AllRead
from theorycheck.checks.satisfiable import Points
from theorycheck.checks.scaling.evidence import Ladders
from theorycheck.checks.step.evidence import Solved
from theorycheck.checks.tail_bound.evidence import Tails
from theorycheck.report.model import CheckResult, Clause, Report

_log = logging.getLogger("theorycheck")

_SHAPES: list[tuple[set[str], type[Evidence], str | None]] = [
    ({"readings"}, AllRead, "Readings"),
    ({"ladders"}, Ladders, "Scaling"),
    ({"means"}, Means, "MeanBound"),
    ({"drift", "runs"}, Drifts, "ExpectedDrift"),
    ({"drift"}, Drifts, "ObservedDrift"),
    ({"runs"}, Probed, "Probe"),
    ({"points", "outcome"}, Tails, "TailBound"),
    ({"points", "lhs"}, Solved, None),
    ({"points"}, Points, "Satisfiable"),
    ({"certificate"}, Solved, None),
    (set(), Evidence, None),
]
"""The first whose keys it has, or has in a point; with the kind, where only one gives that shape."""


def _typed(data: Mapping[str, Any], summary: str) -> tuple[Evidence, str | None]:
    keys = {*data, *next(iter(data.get("points", ())), ())}
    model, kind = next((model, kind) for needed, model, kind in _SHAPES if needed <= keys)
    added: dict[str, Any] = {}
    if model is AllRead:
        added["readings"] = [
            each | {"evidence": _typed(each["evidence"], each["summary"])[0]} for each in data["readings"]
        ]
    elif model is Solved:
        growing = re.search(r" as (\S+) grows", summary)
        added = {"grows": growing[1] if growing else "", "for_every_choice": "false for every" in summary}
    return model.model_validate({**data, **added}), kind


def _clauses(formula: str) -> Iterator[Clause]:
    for line in formula.splitlines():
        first, *rest = re.split(r", (given|where|declared|with(?= probability [<>]| change)) ", line)
        yield Clause(word="", text=first)
        for word, listed in zip(rest[::2], rest[1::2], strict=True):
            yield from (Clause(word=word, text=each) for each in listed.split("; "))


def _check(check: CheckResult) -> CheckResult:
    if "account" in check.model_fields_set:
        return check
    try:
        evidence, kind = _typed(check.evidence, check.summary)
    except (ValidationError, LookupError, TypeError):
        _log.warning("the evidence of %s is damaged, and is not shown", check.id)
        evidence, kind = Evidence(), None
    judgement = Judgement(check.verdict, check.summary, measured=check.measured, evidence=evidence)
    added = {
        "kind": kind,
        "clauses": list(_clauses(check.formula)),
        "evidence": ({"shape": evidence.shape} if evidence.shape else {}) | check.evidence,
        "account": account_of(judgement, check.id, check.role),
    }
    return check.model_copy(update=added)


def migrated(report: Report) -> Report:
    """Nothing that it held is changed or lost."""
    claims = [claim.model_copy(update={"checks": list(map(_check, claim.checks))}) for claim in report.claims]
    return report.model_copy(update={"claims": claims})
