"""Plain runs at settings of the user's choice, with no verdict: their rows, and the table of those."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from theorycheck.auditing.placing import numbers
from theorycheck.auditing.suite.suite import Suite
from theorycheck.checks.figures.curves import TAIL, reading_times
from theorycheck.checks.rules.means import Mean
from theorycheck.checks.sampling.samples import steps
from theorycheck.errors import InputError
from theorycheck.missing import MissingLibrary
from theorycheck.report.columns import table, wrap
from theorycheck.runs.request import Crashed, Measured, Measurement, Request
from theorycheck.runs.workers.workers import Workers
from theorycheck.settings.assumption import Assumption
from theorycheck.settings.setting import Setting
from theorycheck.terms.operators import at

_MOST_STEPS = 10**12

Row = Mapping[str, Any]


def _row(readings: Mapping[str, Sequence[Measured | Crashed]]) -> dict[str, Any]:
    outputs = {name: each[-1] for name, each in readings.items()}
    results = [each for each in outputs.values() if isinstance(each, Measured)]
    if crashes := [each.message for each in outputs.values() if isinstance(each, Crashed)]:
        return {"status": "error", "error": crashes[0], **dict.fromkeys(outputs, math.nan)}
    status = "diverged" if any(each.doubt for each in results) else "ok"
    values = {name: each.value for name, each in zip(outputs, results, strict=True)}
    return {"status": status, "last_step": min(each.steps for each in results), **values}


def _value(result: Measured | Crashed) -> Any:
    return result.value if isinstance(result, Measured) else math.nan


def run_settings(
    suite: Suite,
    settings: Sequence[Setting],
    seeds: range,
    assumption: Assumption | None,
    workers: Workers,
    *,
    curves: bool = False,
) -> list[dict[str, Any]]:
    """A row for each setting and seed, with the suite's outputs at the last step, and perhaps as `curves`."""
    planned, requests = [], []
    for setting in settings:
        workers.require_runnable(setting.run(seeds[0]))
        last = steps(None, setting)
        if last > _MOST_STEPS:
            raise InputError(
                f"{setting.length_name}={last:.3g} would never finish; a run has at most {_MOST_STEPS:.0e}"
            )
        times = reading_times(last) if curves else [last]
        measurements = [
            Measurement(at(each, time), last) for each in suite.outputs.values() for time in times
        ]
        placement = assumption.place(setting.point) if assumption else None
        regime = placement and ("inside" if placement.inside else "outside")
        misses = placement.misses if placement else []
        for run in map(setting.run, seeds):
            requests += [Request(run, measurement) for measurement in measurements]
            row = {"parameters": numbers(setting), "seed": run.seed, "regime": regime, "misses": misses}
            planned.append((row, times))
    results = workers.answer(requests)
    if missing := [each.missing for each in results if isinstance(each, Crashed) and each.missing]:
        raise MissingLibrary(missing[0])
    answers, rows = iter(results), []
    for row, times in planned:
        readings = {name: [next(answers) for _ in times] for name in suite.outputs}
        followed = {name: list(map(_value, each)) for name, each in readings.items()}
        rows.append(row | _row(readings) | ({"times": times, "curves": followed} if curves else {}))
    return rows


def _interval(values: Sequence[float]) -> dict[str, float]:
    if not values:
        return dict.fromkeys(("mean", "low", "high"), math.nan)
    mean = Mean.plain(values)
    return {"mean": mean.value, "low": mean.value - mean.reach(TAIL), "high": mean.value + mean.reach(TAIL)}


def summary(runs: Sequence[Row], outputs: Sequence[str]) -> dict[str, Any]:
    """Of the runs at one point: how each ended, and each output's 95% interval over those that finished."""
    statuses = [run["status"] for run in runs]
    return {
        "parameters": runs[0]["parameters"],
        "regime": runs[0]["regime"],
        **{status: statuses.count(status) for status in ("ok", "diverged", "error")},
        **{name: _interval([run[name] for run in runs if run["status"] == "ok"]) for name in outputs},
    }


def _cell(row: Row, name: str) -> str:
    if name == "status" and row[name] == "diverged":
        return f"diverged after step {row['last_step']}"
    value = row["parameters"].get(name, row.get(name))
    if isinstance(value, float):
        return f"{value:.4g}" if math.isfinite(value) else "-"
    return "" if value is None else str(value)


def _plus_or_minus(found: Mapping[str, float]) -> str:
    reach = found["high"] - found["mean"]
    if not math.isfinite(found["mean"]):
        return "-"
    return f"{found['mean']:.4g}" + f" ± {float(f'{reach:.2g}'):g}" * math.isfinite(reach)


def _ended(summary: Row) -> str:
    words = {"ok": "ok", "diverged": "diverged", "error": "crashed"}
    return ", ".join(f"{summary[status]} {word}" for status, word in words.items() if summary[status])


def render_runs(swept: Sequence[str], outputs: Sequence[str], runs: Sequence[Row]) -> str:
    columns = [*swept, "seed", *outputs, "regime", "status"]
    return table(columns, [[_cell(run, column) for column in columns] for run in runs])


def render_summaries(swept: Sequence[str], outputs: Sequence[str], points: Sequence[Row]) -> str:
    cells = []
    for point in points:
        means = [_plus_or_minus(point[each]) for each in outputs]
        cells.append([*(_cell(point, each) for each in swept), *means, _cell(point, "regime"), _ended(point)])
    key = "Means over seeds at the last step, ± their 95% intervals (Student's t)."
    if any(point["diverged"] or point["error"] for point in points):
        key += " Only the runs that are ok are averaged, so a row with others may flatter its setting."
    return f"{table([*swept, *outputs, 'regime', 'runs'], cells)}\n\n{wrap(key)}"
