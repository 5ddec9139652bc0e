"""The selftest command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from theorycheck.cli import options as option
from theorycheck.cli.output import emit, require_writable, write_files
from theorycheck.cli.progress import as_a_command


def _announce(stage: str) -> None:
    print(stage, file=sys.stderr, flush=True)


def selftest(
    ids: option.Ids = None,
    suite: option.SuiteName = option.DEFAULT_SUITE,
    profile: option.ProfileName = "quick",
    seed: option.Seed = 0,
    jobs: option.Jobs = None,
    scheduler: option.Scheduler = None,
    device: option.Device = "auto",
    max_work: Annotated[
        float | None,
        typer.Option(
            "--max-work", metavar="N", help="Leave out checks with a run of over N operations; inf for none."
        ),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 on a false alarm, or if under 90% are caught.")
    ] = False,
    json: option.Json = False,
    save: Annotated[
        Path | None,
        typer.Option("--save", metavar="DIR", help="Also write selftest.txt and selftest.json here."),
    ] = None,
) -> None:
    """Plant errors in passing checks, and count those that are caught."""
    from theorycheck.auditing.options import Options
    from theorycheck.auditing.selftest import scoring
    from theorycheck.auditing.selftest.rendering import render_selftest
    from theorycheck.auditing.suite.loading import load_suite
    from theorycheck.report.model import to_json

    loaded = load_suite(suite)
    files = {save / "selftest.txt": render_selftest, save / "selftest.json": to_json} if save else {}
    for path in files:
        require_writable(path, make_folder=True)
    limit = scoring.MAX_WORK if max_work is None else max_work
    asked = Options(profile=profile, seed=seed, device=device, jobs=jobs, scheduler=scheduler)
    with as_a_command(asked) as options:
        result = scoring.run_selftest(loaded, ids or (), options, max_work=limit, announce=_announce)
    write_files({path: render(result) for path, render in files.items()})
    emit(to_json(result) if json else render_selftest(result))
    raise typer.Exit(3 if result.errors else int(strict and not result.meets_target))
