"""The commands that print verdicts in the terminal: check and explain."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from theorycheck.cli import options as option
from theorycheck.cli.auditing import Baseline, Strict, audit_options, audited, conclude, rehearse
from theorycheck.cli.destination import Destination
from theorycheck.cli.output import emit, require_writable, write_files
from theorycheck.errors import InputError


def check(
    ids: option.Ids = None,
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
    json: option.Json = False,
    save: Annotated[
        Path | None,
        typer.Option("--save", metavar="DIR", help="Also write the report here as md, html and json."),
    ] = None,
) -> None:
    """Audit claims and print the table of verdicts."""
    from theorycheck.report.colour import wants_colour
    from theorycheck.report.model import to_json
    from theorycheck.report.terminal import render_table

    copies = [Destination(each, save / f"report.{each}") for each in ("md", "html", "json")] if save else []
    with audit_options(profile, seed, jobs, scheduler, device, constant) as options:
        if dry_run:
            raise rehearse(suite, ids or (), options, json=json)
        if save:
            require_writable(save / "report.md", make_folder=True)
        for copy in copies:
            copy.prepare()
        result, earlier = audited(suite, ids or (), options, baseline)
    write_files({path: content for copy in copies for path, content in copy.files(result).items()})
    emit(to_json(result) if json else render_table(result, colour=wants_colour(sys.stdout)))
    raise conclude(result, earlier, whole=not ids, strict=strict)


def explain(
    id: Annotated[
        str, typer.Argument(help="A claim, or one check such as thm-3.2/test-error for all its numbers.")
    ],
    suite: option.SuiteName = option.DEFAULT_SUITE,
    profile: option.ProfileName = "standard",
    seed: option.Seed = 0,
    jobs: option.Jobs = None,
    scheduler: option.Scheduler = None,
    device: option.Device = "auto",
    constant: option.Constants = None,
    json: option.Json = False,
) -> None:
    """Everything about one claim, with a command that replays each piece of evidence."""
    from theorycheck.auditing.audit import audit, audit_check
    from theorycheck.auditing.recall import KeptReports
    from theorycheck.auditing.suite.loading import load_suite
    from theorycheck.report.colour import wants_colour
    from theorycheck.report.model import to_json
    from theorycheck.report.terminal import render_checks, render_claim

    loaded, colour = load_suite(suite), wants_colour(sys.stdout)
    name, *others = loaded.select([id])
    if others:
        raise InputError(f"explain takes one id, and {id!r} matches {', '.join([name, *others])}")
    with audit_options(profile, seed, jobs, scheduler, device, constant) as options:
        if "/" in name:
            checks = audit_check(loaded, name, options)
            crashed = any(each.verdict == "error" for each in checks)
            text = to_json({"checks": checks}) if json else render_checks(checks, colour=colour)
        else:
            result = KeptReports(suite, options).recall([name]) or audit(loaded, [name], options)
            crashed = bool(result.errors())
            text = to_json(result.claims[0]) if json else render_claim(result.claims[0], colour=colour)
    emit(text)
    raise typer.Exit(3 if crashed else 0)
