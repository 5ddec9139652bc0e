"""The public names, which `theorycheck` itself hands out."""

from theorycheck.auditing.audit import audit
from theorycheck.auditing.options import Options
from theorycheck.checks.boundary import Boundary
from theorycheck.checks.check import Check
from theorycheck.checks.drift import ExpectedDrift, ObservedDrift
from theorycheck.checks.experiment import Experiment, Reduced
from theorycheck.checks.gap import Gap, GapGrowth
from theorycheck.checks.level import Level
from theorycheck.checks.mean_bound import MeanBound
from theorycheck.checks.probe import Probe
from theorycheck.checks.readings import Readings
from theorycheck.checks.satisfiable import Satisfiable
from theorycheck.checks.scaling import Scaling
from theorycheck.checks.scan import Scan
from theorycheck.checks.steps import Asymptotic, Identity, Inequality
from theorycheck.checks.tail_bound import TailBound
from theorycheck.checks.wider_region import WiderRegion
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
    snapshots,
    sum_over,
)
from theorycheck.language.symbols import Axis, Constant, Observable, Parameter, t
from theorycheck.report.illustrated import write_markdown
from theorycheck.report.model import Report
from theorycheck.report.saved import read_report
from theorycheck.selftest.model import Selftest
from theorycheck.selftest.scoring import run_selftest
from theorycheck.settings.assumption import Assumption, Item
from theorycheck.settings.ladder import Ladder
from theorycheck.settings.setting import Family, Setting
from theorycheck.suite.claim import Claim, Unchecked
from theorycheck.suite.collecting import claims_in
from theorycheck.suite.fault import Fault
from theorycheck.suite.loading import load_suite
from theorycheck.suite.suite import Headline, Suite
from theorycheck.symbolic.asymptotic import O, Omega, Order, Theta, o
from theorycheck.symbolic.decide import decide
from theorycheck.symbolic.decision import Decision
from theorycheck.symbolic.exact import exact
from theorycheck.symbolic.probability import expectation
from theorycheck.symbolic.tails.expressions import (
    BinomialLowerTail,
    BinomialTail,
    ChiSquareLowerTail,
    ChiSquareTail,
    GaussianTail,
    union_bound,
)

__all__ = [
    "Assumption",
    "Asymptotic",
    "Axis",
    "BinomialLowerTail",
    "BinomialTail",
    "Boundary",
    "Check",
    "ChiSquareLowerTail",
    "ChiSquareTail",
    "Claim",
    "Constant",
    "Decision",
    "ExpectedDrift",
    "Experiment",
    "Family",
    "Fault",
    "Gap",
    "GapGrowth",
    "GaussianTail",
    "Headline",
    "Identity",
    "Inequality",
    "InputError",
    "Item",
    "Ladder",
    "Level",
    "MeanBound",
    "O",
    "Observable",
    "ObservedDrift",
    "Omega",
    "Options",
    "Order",
    "Parameter",
    "Probe",
    "Readings",
    "Reduced",
    "Report",
    "Satisfiable",
    "Scaling",
    "Scan",
    "Selftest",
    "Setting",
    "Suite",
    "TailBound",
    "Theta",
    "Unchecked",
    "WiderRegion",
    "at",
    "audit",
    "claims_in",
    "decide",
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
    "o",
    "read_report",
    "run_selftest",
    "snapshots",
    "sum_over",
    "t",
    "union_bound",
    "write_markdown",
]
