"""What the commands that audit share: their options, the baseline and the exit status."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from theorycheck.cli import options as option
from theorycheck.cli.output import emit
from theorycheck.cli.progress import as_a_command
from theorycheck.errors import InputError

if TYPE_CHECKING:
    from theorycheck.auditing.options import Options
    from theorycheck.report.model import Report

Strict = Annotated[bool, typer.Option("--strict", help="Exit 1 if a check fails inside its assumptions.")]
Baseline = Annotated[
    Path | None,
    typer.Option(
        "--baseline",
        metavar="SAVED.json",
        help="List what changed since this report, and exit 1 if a check's verdict did.",
    ),
]


@contextmanager
def audit_options(
    profile: str, seed: int, jobs: int | None, scheduler: str | None, device: str, constants: list[str] | None
) -> Iterator["Options"]:
    from theorycheck.auditing.options import Options

    values = option.pairs("--constant", constants)
    asked = Options(
        profile=profile, seed=seed, constants=values, device=device, jobs=jobs, scheduler=scheduler
    )
    with as_a_command(asked) as options:
        yield options


def read_baseline(path: Path | None, suite: str) -> "Report | None":
    from theorycheck.auditing.saved import read_report

    saved = read_report(path) if path else None
    if saved and saved.suite != suite:
        raise InputError(f"{path} is a report on the suite {saved.suite}, not {suite}")
    return saved


def audited(
    suite: str, ids: Sequence[str], options: "Options", baseline: Path | None
) -> tuple["Report", "Report | None"]:
    """The report, and the baseline, which is refused before any work if it is of another suite."""
    from theorycheck.auditing.recall import KeptReports

    kept = KeptReports(suite, options)
    report = kept.recall(ids)
    earlier = read_baseline(baseline, report.suite if report else kept.suite.name)
    return report or kept.audit(ids), earlier


def rehearse(suite: str, ids: Sequence[str], options: "Options", *, json: bool) -> typer.Exit:
    from theorycheck.auditing.forecast import forecast
    from theorycheck.auditing.suite.loading import load_suite
    from theorycheck.report.forecast import render_forecast
    from theorycheck.report.model import to_json

    found = forecast(load_suite(suite), ids, options)
    emit(to_json(asdict(found)) if json else render_forecast(found))
    return typer.Exit()


def conclude(report: "Report", baseline: "Report | None", *, whole: bool, strict: bool) -> typer.Exit:
    """Changes go to standard error, so that standard output stays one document."""
    from theorycheck.report.baseline import compare
    from theorycheck.report.wrapping import inert

    changed = False
    if baseline:
        differences = compare(baseline, report, whole=whole)
        print(inert("\n".join(differences.lines())), file=sys.stderr)
        changed = bool(differences.verdicts_changed)
    failed = any(check.verdict == "fail" and check.regime != "outside" for check in report.checks())
    return typer.Exit(3 if report.errors() else int(changed or (strict and failed)))
