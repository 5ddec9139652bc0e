"""Seeds that no audit uses.

An audit takes its runs from the start of a block of 100,000 seeds, and calibrates from the middle of it. Each
stage of a selftest shifts both, so it shares no run with any audit or with another stage.
"""

from dataclasses import replace
from enum import IntEnum

from theorycheck.checks.check import Asking, T
from theorycheck.runs.request import Request
from theorycheck.runs.trainer import is_seeded


class Stage(IntEnum):
    SURVEY = 10_000
    MUTANTS = 20_000
    TRUTHS = 30_000


def _moved(request: Request, stage: Stage) -> Request:
    run = request.run
    return replace(request, run=replace(run, seed=run.seed + stage)) if is_seeded(run.trainer) else request


def shifted(asker: Asking[T], stage: Stage) -> Asking[T]:
    """`asker`, answered from the seeds of `stage`."""
    try:
        requests = next(asker)
        while True:
            requests = asker.send((yield [_moved(each, stage) for each in requests]))
    except StopIteration as finished:
        result: T = finished.value
        return result
