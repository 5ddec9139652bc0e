"""The commands on one setting of a suite: regime and run."""

import itertools
import math
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from theorycheck.cli import options as option
from theorycheck.cli.output import emit, require_writable, write_files
from theorycheck.cli.progress import as_a_command
from theorycheck.errors import InputError

_FORMATS = ("png", "svg", "pdf")
_MOST_RUNS = 100_000
_STEPS_IF_UNSET = 100_000


def regime(
    setting: Annotated[
        str | None, typer.Argument(help="A named setting. Default: the suite's first.")
    ] = None,
    set_: Annotated[
        list[str] | None, typer.Option("--set", metavar="K=V", help="Change or hold a parameter.")
    ] = None,
    solve: Annotated[
        bool, typer.Option("--solve", help="Find a cheap point inside, holding what --set gives.")
    ] = False,
    depth: option.Depth = 1,
    suite: option.SuiteName = option.DEFAULT_SUITE,
    constant: option.Constants = None,
    json: option.Json = False,
) -> None:
    """Place a setting against the assumption, item by item, or find one inside."""
    from theorycheck.auditing import placing
    from theorycheck.auditing.suite.focus import focused
    from theorycheck.auditing.suite.loading import load_suite
    from theorycheck.report.columns import wrap
    from theorycheck.report.model import to_json
    from theorycheck.report.terminal import render_setting
    from theorycheck.settings.assumption import implied_by
    from theorycheck.settings.setting import Family, Setting
    from theorycheck.solvers.feasible.solve import NoPoint

    loaded, named = focused(load_suite(suite), setting)
    if loaded.assumption is None:
        raise InputError(f"nothing is assumed of the setting {named.name}")
    assumption = loaded.assumption.with_constants(loaded.constants(option.pairs("--constant", constant)))
    texts = {loaded.parameter(name): text for name, text in option.pairs("--set", set_).items()}
    held = {parameter: parameter.read(text) for parameter, text in texts.items()}
    if solve:
        families = [each for each in (named, *loaded.settings) if isinstance(each, Family)]
        if not families:
            raise InputError(f"the suite {loaded.name} has no family of settings to solve for")
        family = replace(families[0], inside=assumption)
        try:
            point = replace(placing.solve(family, held, depth), name="the point found", about="")
        except NoPoint as none:
            implies = implied_by(assumption, family.but(held).point)
            result = {
                "inside": False,
                "parameters": placing.numbers(Setting("", family.trainer, held)),
                "items": [],
                "implies": implies,
                "conflict": none.conflict,
                "explanation": str(none),
            }
            lines = [f"No point of depth {depth}: {none}\n", "The items imply:", *(f"  {x}" for x in implies)]
            emit(to_json(result) if json else wrap("\n".join(lines)) + "\n")
            return
    elif isinstance(named, Family):
        point = replace(named, inside=assumption).at(depth).but(held)
    else:
        point = named.but(held)
    placed, implies = placing.placed(point, assumption), implied_by(assumption, point.point)
    if json:
        emit(to_json(placed.model_dump() | {"implies": implies}))
    else:
        emit(render_setting(placed, assumption.definitions(), implies))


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
    from theorycheck.auditing.running import render_runs, render_summaries, run_settings, summary
    from theorycheck.auditing.suite.focus import focused
    from theorycheck.auditing.suite.loading import load_suite
    from theorycheck.auditing.sweep_picture import SweepLayout, sweep_picture
    from theorycheck.report.columns import wrap
    from theorycheck.report.model import to_json
    from theorycheck.runs.machine.equipment import equipment_of
    from theorycheck.settings.setting import Family
    from theorycheck.terms.symbols import write_number

    form = plot.suffix.lower().removeprefix(".") if plot else ""
    if plot:
        if form not in _FORMATS:
            raise InputError(f"cannot plot to {plot}: its name must end in .png, .svg or .pdf")
        require_writable(plot)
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
    else:
        render, listed = (render_summaries, summaries) if seeds > 1 else (render_runs, rows)
        heading = wrap(f"{start.name}: " + " ".join(map("=".join, fixed.items())))
        emit(f"{heading}\n\n{render(list(grid), outputs, listed)}\n")
    if plot and layout:
        from theorycheck.report.pictures.painting import paint

        equipment = equipment_of(start.trainer)
        data = equipment.data.extent() if equipment else ""
        picture = sweep_picture(start.name, fixed, layout, outputs, groups, data)
        write_files({plot: paint(picture, form, layout.title(start.name))})
    if errors := [row["error"] for row in rows if row["status"] == "error"]:
        print(f"error: a run crashed: {errors[0]}", file=sys.stderr)
        raise typer.Exit(3)
