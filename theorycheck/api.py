"""The public names, which `theorycheck` itself hands out."""

from theorycheck.auditing.audit import Options, audit
from theorycheck.checks.check import Check
from theorycheck.checks.deduction import Asymptotic, Identity, Inequality
from theorycheck.checks.drift import ExpectedDrift, ObservedDrift
from theorycheck.checks.probe import Probe
from theorycheck.checks.readings import Readings
from theorycheck.checks.satisfiable import Satisfiable
from theorycheck.checks.scaling import Scaling
from theorycheck.errors import InputError
from theorycheck.language.operators import (
    at,
    define,
    exists,
    first,
    for_all,
    indicator,
    max_over,
    mean_over,
    min_over,
    sum_over,
)
from theorycheck.language.symbols import Axis, Constant, Observable, Parameter, t
from theorycheck.report.model import Report
from theorycheck.settings.assumption import Assumption, Item
from theorycheck.settings.ladder import Ladder
from theorycheck.settings.setting import Family, Setting
from theorycheck.suite.claim import Claim
from theorycheck.suite.loading import load_suite
from theorycheck.suite.suite import Headline, Suite
from theorycheck.symbolic.asymptotic import O, Omega, Theta
from theorycheck.symbolic.exact import exact
from theorycheck.symbolic.probability import expectation

__all__ = [
    "Assumption",
    "Asymptotic",
    "Axis",
    "Check",
    "Claim",
    "Constant",
    "ExpectedDrift",
    "Family",
    "Headline",
    "Identity",
    "Inequality",
    "InputError",
    "Item",
    "Ladder",
    "O",
    "Observable",
    "ObservedDrift",
    "Omega",
    "Options",
    "Parameter",
    "Probe",
    "Readings",
    "Report",
    "Satisfiable",
    "Scaling",
    "Setting",
    "Suite",
    "Theta",
    "at",
    "audit",
    "define",
    "exact",
    "exists",
    "expectation",
    "first",
    "for_all",
    "indicator",
    "load_suite",
    "max_over",
    "mean_over",
    "min_over",
    "sum_over",
    "t",
]
