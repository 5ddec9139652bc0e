"""The run command."""

import itertools
import math
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from theorycheck.cli import options as option
from theorycheck.cli.output import emit, require_writable, write_files
from theorycheck.cli.progress import as_a_command
from theorycheck.errors import InputError

if TYPE_CHECKING:
    from theorycheck.settings.setting import Setting

_FORMATS = ("png", "svg", "pdf")
_MOST_RUNS = 100_000
_STEPS_IF_UNSET = 100_000


def _format(plot: Path) -> str:
    """Refuses a file that could not be written."""
    if (form := plot.suffix.lower().removeprefix(".")) not in _FORMATS:
        raise InputError(f"cannot plot to {plot}: its name must end in .png, .svg or .pdf")
    require_writable(plot)
    return form


def _data_used(setting: "Setting") -> str:
    from theorycheck.runs.machine.equipment import equipment_of

    equipment = equipment_of(setting.trainer)
    return equipment.data.extent() if equipment else ""


def run(
    setting: Annotated[str, typer.Argument(help="A named setting, such as sec-5.")],
    set_: Annotated[
        list[str] | None, typer.Option("--set", metavar="K=V[,V...]", help="Change a parameter, or sweep it.")
    ] = None,
    seeds: Annotated[
        int, typer.Option("--seeds", min=1, help="Runs at each point, from --seed upwards.")
    ] = 1,
    plot: Annotated[
        Path | None,
        typer.Option("--plot", metavar="FILE", help="Draw curves or a heat map, as .png, .svg or .pdf."),
    ] = None,
    seed: option.Seed = 0,
    depth: option.Depth = 1,
    suite: option.SuiteName = option.DEFAULT_SUITE,
    jobs: option.Jobs = None,
    scheduler: option.Scheduler = None,
    device: option.Device = "auto",
    constant: option.Constants = None,
    json: option.Json = False,
) -> None:
    """Train at a setting and print the suite's outputs, with intervals over several seeds."""
    from theorycheck.auditing.options import Options, at_work
    from theorycheck.auditing.running import run_settings, summary
    from theorycheck.auditing.suite.focus import focused
    from theorycheck.auditing.suite.loading import load_suite
    from theorycheck.auditing.sweep_picture import SweepLayout, sweep_picture
    from theorycheck.report.model import to_json
    from theorycheck.report.run_tables import render_runs, render_summaries
    from theorycheck.settings.setting import Family
    from theorycheck.terms.symbols import write_number

    form = _format(plot) if plot else ""
    options = Options(seed=seed, device=device, jobs=jobs, scheduler=scheduler)
    loaded, named = focused(load_suite(suite), setting)
    constants = loaded.constants(option.pairs("--constant", constant))
    assumption = loaded.assumption and loaded.assumption.with_constants(constants)
    texts = {loaded.parameter(name): text.split(",") for name, text in option.pairs("--set", set_).items()}
    sweep = {each: list(dict.fromkeys(map(each.read, values))) for each, values in texts.items()}
    if (count := seeds * math.prod(map(len, sweep.values()))) > _MOST_RUNS:
        raise InputError(f"that is {count:,} runs, and one command makes at most {_MOST_RUNS:,}")
    start = named.with_constants(constants).at(depth) if isinstance(named, Family) else named
    if not loaded.outputs:
        raise InputError(f"the suite {loaded.name} has nothing to print; name it in Suite(outputs=...)")
    if (length := start.length_name) not in start.point:
        if length not in {each.name for each in loaded.parameters}:
            raise InputError(f"setting {start.name} needs a parameter `{length}`, which says when to stop")
        start = start.but({loaded.parameter(length): _STEPS_IF_UNSET})
    points = [
        start.but(dict(zip(sweep, values, strict=True))) for values in itertools.product(*sweep.values())
    ]
    grid = {each.name: list(map(write_number, values)) for each, values in sweep.items() if len(values) > 1}
    # A setting may derive some values from those that are swept.
    first, *others = (each.point for each in points)
    varied = {*grid, *(name for point in others for name in point if point[name] != first[name])}
    fixed = {name: value for name, value in points[0].written().items() if name not in varied}
    layout = SweepLayout.of(grid, length) if plot else None
    with as_a_command(options) as shown, at_work(shown) as (workers, machine):
        start = replace(start, trainer=machine.equip(start.trainer))
        points = [replace(each, trainer=start.trainer) for each in points]
        curves = bool(layout and layout.kind == "curves")
        rows = run_settings(loaded, points, range(seed, seed + seeds), assumption, workers, curves=curves)
    outputs, groups = list(loaded.outputs), [rows[k : k + seeds] for k in range(0, len(rows), seeds)]
    summaries = [summary(group, outputs) for group in groups]
    if json:
        emit(to_json({"runs": rows, "summary": summaries}))
    elif seeds > 1:
        emit(render_summaries(start.name, fixed, list(grid), outputs, summaries))
    else:
        emit(render_runs(start.name, fixed, list(grid), outputs, rows))
    if plot and layout:
        from theorycheck.report.pictures.painting import paint

        picture = sweep_picture(start.name, fixed, layout, outputs, groups, _data_used(start))
        write_files({plot: paint(picture, form, layout.title(start.name))})
    if errors := [row["error"] for row in rows if row["status"] == "error"]:
        print(f"error: a run crashed: {errors[0]}", file=sys.stderr)
        raise typer.Exit(3)
