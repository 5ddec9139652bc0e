"""The report command: a new audit or a saved one, in any format."""

from pathlib import Path
from typing import Annotated

import typer

from theorycheck.cli import options as option
from theorycheck.cli.auditing import (
    Baseline,
    Strict,
    audit_options,
    audited,
    conclude,
    read_baseline,
    rehearse,
)
from theorycheck.cli.destination import Destination, chosen_format
from theorycheck.errors import InputError

_NEED_NO_AUDIT = {"ids", "format", "output", "findings", "source", "strict", "baseline", "json"}


def _refuse_audit_options(context: typer.Context) -> None:
    for parameter in context.command.params:
        source = context.get_parameter_source(parameter.name or "")
        if parameter.name not in _NEED_NO_AUDIT and source and source.name == "COMMANDLINE":
            raise InputError(f"{parameter.opts[0]} does not apply with --from, which runs no audit")


def report(
    context: typer.Context,
    ids: option.Ids = None,
    format: Annotated[
        str | None,
        typer.Option(
            "--format", "-f", metavar="NAME", help="md, json, html or latex. Default: by -o's suffix, or md."
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write it here; md and latex get their figures beside it."
        ),
    ] = None,
    findings: Annotated[
        bool, typer.Option("--findings", help="Only the main findings, as paragraphs for a review form.")
    ] = False,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="SAVED.json", help="Show this saved report, and run nothing."),
    ] = None,
    suite: option.SuiteName = option.DEFAULT_SUITE,
    profile: option.ProfileName = "standard",
    seed: option.Seed = 0,
    jobs: option.Jobs = None,
    scheduler: option.Scheduler = None,
    device: option.Device = "auto",
    constant: option.Constants = None,
    dry_run: option.DryRun = False,
    strict: Strict = False,
    baseline: Baseline = None,
    json: Annotated[bool, typer.Option("--json", help="The same as --format json.")] = False,
) -> None:
    """Audit claims and print the full report."""
    chosen = chosen_format(format, output, json=json, findings=findings)
    destination = Destination(chosen, output, findings, stored=source is None)
    if source:
        from theorycheck.auditing.saved import read_report
        from theorycheck.report.model import selected

        _refuse_audit_options(context)
        result = selected(read_report(source), ids or ())
        earlier = read_baseline(baseline, result.suite)
        destination.prepare()
        if output and output.exists() and output.samefile(source):
            raise InputError(f"-o would overwrite {source}, which is the report being read")
    else:
        with audit_options(profile, seed, jobs, scheduler, device, constant) as options:
            if dry_run:
                raise rehearse(suite, ids or (), options, json=destination.format == "json")
            destination.prepare()
            result, earlier = audited(suite, ids or (), options, baseline)
    destination.deliver(result)
    raise conclude(result, earlier, whole=not ids, strict=strict)
