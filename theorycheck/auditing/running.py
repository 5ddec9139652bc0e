"""Plain runs at settings of the user's choice, with no verdict."""

import math
from collections.abc import Sequence
from typing import Any

from theorycheck.auditing.placing import numbers
from theorycheck.checks.sampling import steps
from theorycheck.errors import InputError
from theorycheck.language.operators import at
from theorycheck.runs.request import Crashed, Measured, Measurement, Request
from theorycheck.runs.workers import Workers, require_runnable
from theorycheck.settings.assumption import Assumption
from theorycheck.settings.setting import Setting
from theorycheck.suite.suite import Suite

_MOST_STEPS = 10**12


def _row(outputs: dict[str, Measured | Crashed]) -> dict[str, Any]:
    results = [each for each in outputs.values() if isinstance(each, Measured)]
    if crashes := [each.message for each in outputs.values() if isinstance(each, Crashed)]:
        return {"status": "error", "error": crashes[0], **dict.fromkeys(outputs, math.nan)}
    status = "diverged" if any(each.doubt for each in results) else "ok"
    values = {name: each.value for name, each in zip(outputs, results, strict=True)}
    return {"status": status, "last_step": min(each.steps for each in results), **values}


def run_settings(
    suite: Suite, settings: Sequence[Setting], seeds: range, assumption: Assumption | None, workers: Workers
) -> list[dict[str, Any]]:
    """A row for each setting and seed, with the suite's outputs at the last step."""
    rows, requests = [], []
    for setting in settings:
        require_runnable(setting.run(seeds[0]))
        last = steps(None, setting)
        if last > _MOST_STEPS:
            raise InputError(f"steps={last:.3g} would never finish; a run has at most {_MOST_STEPS:.0e}")
        measurements = [Measurement(at(output, last), last) for output in suite.outputs.values()]
        placement = assumption.place(setting.point) if assumption else None
        regime = placement and ("inside" if placement.inside else "outside")
        for seed in seeds:
            requests += [Request(setting.run(seed), measurement) for measurement in measurements]
            misses = placement.misses if placement else []
            rows.append({"parameters": numbers(setting), "seed": seed, "regime": regime, "misses": misses})
    answers = iter(workers.answer(requests))
    return [row | _row({name: next(answers) for name in suite.outputs}) for row in rows]
