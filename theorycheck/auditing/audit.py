"""The audit: select claims, judge what they depend on, and assemble the report."""

from collections.abc import Iterable, Sequence

from theorycheck.auditing.judging import judge_all
from theorycheck.auditing.options import Options, at_work, profile_of
from theorycheck.auditing.results import check_results, report_on
from theorycheck.auditing.solver import Solver
from theorycheck.auditing.standing import Standing, impact_needs, rested_on
from theorycheck.auditing.suite.claim import Claim, Entry
from theorycheck.auditing.suite.suite import Suite
from theorycheck.checks.check import Context
from theorycheck.report.model import CheckResult, Report
from theorycheck.runs.machine.machine import Machine
from theorycheck.runs.workers.workers import Workers


def _with_needs(suite: Suite, entries: Iterable[Entry]) -> list[Entry]:
    ids = {each.id for entry in entries for each in impact_needs(suite, entry)}
    return [entry for entry in suite.entries.values() if entry.id in ids]


def needed_for(suite: Suite, claims: Sequence[Claim]) -> list[Entry]:
    """A claim's proof depends on what it uses, so that is judged too."""
    own = (each for claim in claims for each in claim.entries())
    return _with_needs(suite, (*own, *rested_on(suite, claims)))


def context_for(suite: Suite, options: Options, workers: Workers, machine: Machine) -> Context:
    constants, decide = suite.constants(options.constants), Solver(workers.store).decide
    return Context(profile_of(options), options.seed, decide, constants=constants, machine=machine)


def judge(suite: Suite, entries: Sequence[Entry], options: Options) -> tuple[Standing, Context]:
    with at_work(options) as (workers, machine):
        context = context_for(suite, options, workers, machine)
        return Standing(suite, judge_all(entries, context, workers)), context


def audit(suite: Suite, ids: Sequence[str] = (), options: Options | None = None) -> Report:
    """The report on the claims of `suite` that match `ids`, or on all of them.

    `ids` is a list of ids or globs, in which a check's id stands for its claim. This runs whatever the store
    lacks, under `options`: by default the standard profile, on every core.
    """
    claims = suite.claims_matching(ids)
    return report_on(claims, *judge(suite, needed_for(suite, claims), options or Options()))


def audit_check(suite: Suite, check: str, options: Options | None = None) -> list[CheckResult]:
    """One check and its repairs, with all their evidence, at the cost of their own runs alone."""
    entry = suite.entry(check)
    standing, context = judge(suite, _with_needs(suite, [entry]), options or Options())
    shown = [entry, *(each for each in entry.claim.entries() if each.repairs == entry.id)]
    return list(check_results(shown, standing, context))
