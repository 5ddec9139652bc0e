"""The regime command."""

from dataclasses import replace
from typing import Annotated

import typer

from theorycheck.cli import options as option
from theorycheck.cli.output import emit
from theorycheck.errors import InputError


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
            lines = [
                f"No point of depth {depth}: {none}",
                "",
                "The items imply:",
                *(f"  {x}" for x in implies),
            ]
            emit(to_json(result) if json else wrap("\n".join(lines)) + "\n")
            return
    else:
        point = (replace(named, inside=assumption).at(depth) if isinstance(named, Family) else named).but(
            held
        )
    placed, implies = placing.placed(point, assumption), implied_by(assumption, point.point)
    if json:
        emit(to_json(placed.model_dump() | {"implies": implies}))
    else:
        emit(render_setting(placed, assumption.definitions(), implies))
