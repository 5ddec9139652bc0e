"""A report as data. Renderers read this and nothing else."""

# ruff: noqa: RUF012  (pydantic copies a default, but ruff cannot see that these are its models)

import json
import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from theorycheck.account.account import Account
from theorycheck.account.data import Frozen, Real, strict
from theorycheck.ids import claim_of, matching
from theorycheck.verdicts import Basis, Impact, Leaning, Proof, Regime, Role, Verdict

SCHEMA = 1

# A string in JSON has no line break of its own, so this matches nothing inside one.
_LIST_OF_NUMBERS = re.compile(r'\[\n((?: +(?:[-+.e\d]+|"nan"|"-?inf"),?\n)+) *\]')


def to_json(data: object) -> str:
    """A list of numbers takes one line."""
    text = json.dumps(strict(data), indent=1, allow_nan=False)
    return _LIST_OF_NUMBERS.sub(lambda found: f"[{' '.join(found[1].split())}]", text) + "\n"


class Piece(Frozen):
    """Part of a line of a formula: plain words, or with `math`, LaTeX for math mode."""

    text: str
    math: bool


class Clause(Frozen):
    """A relation, a hypothesis or a definition, as plain text."""

    word: str
    """What governs it: "given", "where", "declared" or "with", and nothing for what is claimed."""
    text: str


class Scope(Frozen):
    """The parameters that took more than one value in a check, and those that did not."""

    varied: list[str]
    held: list[str]


class Recorded(Frozen):
    """The result of the same check in a saved run that ships with the suite."""

    verdict: Verdict
    measured: str
    hardware: str
    report: str
    """Where that run's report can be read."""


class CheckResult(Frozen):
    id: str
    kind: str | None = None
    """Its kind of check, such as "Probe". None where a report from an earlier release does not tell."""
    role: Role
    verdict: Verdict
    basis: Basis | None
    regime: Regime | None
    vacuous: bool
    leans: Leaning | None
    impact: Impact | None
    repairs: str | None
    """The id of the check that this one is a corrected form of."""
    weaker: bool = False
    """Of a repair: it claims less than the paper is after, so its pass makes no slip."""
    fix: str = ""
    """What the authors could write instead, if it fails. Written with the claim."""
    typo: bool = False
    finding: str | None
    """Of a failure: the id of the check that names its root cause."""
    formula: str
    clauses: list[Clause] = []
    """The formula again, taken apart."""
    typeset: list[list[Piece]] = []
    """The formula again, line by line. Where it is empty, `formula` is shown as it is."""
    where: str
    covers: list[int]
    """The displayed lines of the proof that it checks, numbered from 1."""
    note: str
    """Written with the claim, before any verdict."""
    measured: str
    summary: str
    settled_by: str
    reach: str = ""
    """Of a pass on runs or at points: how far it goes, such as "at one setting, to 5%"."""
    resolution: float | None = None
    """Of a pass on runs: the share of runs, or of the bound, that could go against it unseen."""
    scope: Scope | None = None
    recorded: Recorded | None = None
    """Of a skipped check that was run elsewhere. It counts for nothing here."""
    fingerprint: str | None = None
    """Of a result that another audit may skip: a hash of the check, its settings and its trainer."""
    replay: str
    """The command that computes this check again."""
    evidence: Annotated[dict[str, Any], AfterValidator(strict)]
    """The numbers behind the verdict. Its `shape` says which keys it has."""
    account: Account = Account()
    """The evidence in sentences, tables and pictures. Renderers read this, and never the evidence."""


class UncheckedResult(Frozen):
    lines: list[int]
    reason: str


class MisprintResult(Frozen):
    """Found by reading. No check stands behind it."""

    where: str
    text: str


class ClaimResult(Frozen):
    id: str
    title: str
    verdict: Verdict
    impact: Impact | None
    proof: Proof
    uses: list[str]
    """Ids of claims or of checks. A report on some of the claims may not hold them."""
    failed_uses: dict[str, Impact] = {}
    """Each failed check that the proof rests on, at any depth, with its impact."""
    crashed_uses: dict[str, str]
    """Each check that the proof rests on and that ended in an error, with the reason."""
    cites: list[str]
    displays: int
    unchecked: list[UncheckedResult]
    misprints: list[MisprintResult] = []
    note: str
    checks: list[CheckResult]


class HeadlineResult(Frozen):
    title: str
    check: str
    claimed: str
    measured: str
    regime: Regime | None
    verdict: Verdict
    impact: Impact | None
    leans: Leaning | None
    vacuous: bool
    reach: str = ""


class ItemResult(Frozen):
    id: str
    formula: str
    typeset: list[list[Piece]] = []
    applies: bool
    holds: bool
    slack: Real
    """The large side over the small side."""


class SettingResult(Frozen):
    name: str
    about: str
    inside: bool
    depth: int | None
    parameters: dict[str, int | float]
    exact: dict[str, str]
    items: list[ItemResult]


class AssumptionResult(Frozen):
    id: str
    convention: str
    definitions: str
    settings: list[SettingResult]


class Report(Frozen):
    """An audit of one paper, or of some of its claims."""

    schema_version: Literal[1] = Field(default=1, alias="schema")
    suite: str
    title: str
    profile: str
    seed: int
    constants: dict[str, str]
    environment: dict[str, str]
    main_results: list[str] = []
    """The ids of the claims that the suite names as the paper's main results."""
    headlines: list[HeadlineResult]
    claims: list[ClaimResult]
    assumption: AssumptionResult | None
    choices: dict[str, str]

    def checks(self) -> Iterator[CheckResult]:
        return (check for claim in self.claims for check in claim.checks)

    def errors(self) -> dict[str, str]:
        """Each check that crashed, with the reason. Those of claims that are only used are among them."""
        used = {name: reason for claim in self.claims for name, reason in claim.crashed_uses.items()}
        return used | {check.id: check.summary for check in self.checks() if check.verdict == "error"}


def selected(report: Report, patterns: Sequence[str]) -> Report:
    """The report on the claims that match, or on all of them. A check's id stands for its claim."""
    if not patterns:
        return report
    claims, checks = [claim.id for claim in report.claims], [check.id for check in report.checks()]
    chosen = set(map(claim_of, matching(patterns, claims, checks)))
    kept = {
        "claims": [claim for claim in report.claims if claim.id in chosen],
        "main_results": [name for name in report.main_results if name in chosen],
        "headlines": [row for row in report.headlines if claim_of(row.check) in chosen],
    }
    return report.model_copy(update=kept)
