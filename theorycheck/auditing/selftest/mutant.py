"""A check to plant errors in, and the check with one planted."""

from dataclasses import dataclass, replace
from typing import Any

from theorycheck.auditing.selftest.model import Kind, Operator
from theorycheck.checks.check import Check
from theorycheck.checks.probe.check import Probe
from theorycheck.checks.scaling.check import Scaling
from theorycheck.checks.step.asymptotic import Asymptotic
from theorycheck.checks.step.inequality import Inequality
from theorycheck.checks.tail_bound.check import TailBound
from theorycheck.settings.assumption import Assumption
from theorycheck.terms.printing import text

_KINDS: dict[type, Kind] = {
    Inequality: "step",
    Asymptotic: "step",
    TailBound: "tail",
    Probe: "probe",
    Scaling: "ladder",
}


def kind_of(check: Check) -> Kind | None:
    """None for a kind of check that no operator applies to."""
    return next((kind for each, kind in _KINDS.items() if isinstance(check, each)), None)


@dataclass(frozen=True, eq=False)
class Subject:
    """A check, or one reading of it, under its claim's assumption."""

    id: str
    check: Any
    assumes: Assumption | None

    @property
    def relation(self) -> Any:
        return self.check.goal if kind_of(self.check) == "step" else self.check.relation


@dataclass(frozen=True, eq=False)
class Mutant:
    subject: Subject
    operator: Operator
    change: str
    check: Any

    @property
    def kind(self) -> Kind:
        return next(kind for each, kind in _KINDS.items() if isinstance(self.check, each))

    @classmethod
    def stating(cls, subject: Subject, operator: Operator, change: str, relation: Any) -> "Mutant":
        if kind_of(subject.check) == "step":
            return cls(subject, operator, change, replace(subject.check, goal=relation))
        # One violation decides a run, so a for-all need not be followed any further.
        early = {"lasting": 1} if isinstance(subject.check, Probe) else {}
        return cls(subject, operator, change, replace(subject.check, relation=relation, **early))


def becomes(old: Any, new: Any) -> str:
    return f"{text(old)} becomes {text(new)}"
