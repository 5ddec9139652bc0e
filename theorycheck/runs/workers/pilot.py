"""Timing the start of a run, to say how long the whole would take."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from theorycheck.runs.following.plan import most_steps, waits_for_an_event
from theorycheck.runs.request import Measured
from theorycheck.runs.store.reads.ledger import ledger
from theorycheck.runs.trainer import Stretch, Trainer
from theorycheck.runs.workers.job import Job, Results
from theorycheck.runs.workers.parcel import Parcel

# All are in seconds.
_SHORT, _LONG, _HEAVY = 0.05, 1.0, 20.0
WAIT = 2.0
"""What is counted for a run that still waits for an event."""

_started: set[type] = set()
"""The kinds of trainer that this process has imported and compiled."""


@dataclass
class _Clocked:
    """A trainer whose run ends when its time is up."""

    trainer: Trainer
    seconds: float
    marks: list[tuple[int, float]] = field(default_factory=lambda: [(0, time.perf_counter())])
    cut: bool = False

    def run(self, *arguments: Any) -> Iterator[Stretch]:
        for stretch in self.trainer.run(*arguments):
            yield stretch
            self.marks.append((stretch.stop, time.perf_counter()))
            if self.marks[-1][1] - self.marks[0][1] >= self.seconds:
                self.cut = True
                return


@dataclass(frozen=True)
class Pilot:
    results: Results
    seconds: float
    reached: int | None = None
    """The step at which it was cut short, if it was."""
    seconds_a_step: float = 0.0

    def finished(self, result: object) -> bool:
        return self.reached is None or not isinstance(result, Measured) or result.steps + 1 < self.reached


def _fly(job: Job, seconds: float) -> Pilot:
    clocked: Any = _Clocked(job.run.trainer, seconds)
    with ledger.running(job.run.trainer):
        results = replace(job, trainer=Parcel(clocked)).recorded()
    took = time.perf_counter() - clocked.marks[0][1]
    if not clocked.cut:
        return Pilot(results, took)
    (before, then), (reached, now) = clocked.marks[(len(clocked.marks) - 1) // 2], clocked.marks[-1]
    return Pilot(results, took, reached, (now - then) / (reached - before))


@dataclass(frozen=True)
class Duration:
    seconds: float
    guessed: bool
    """Whether the run waits for an event that its start did not reach."""


def estimate(job: Job, flown: Pilot) -> Duration:
    """Of the whole run. The cap on a wait can be thousands of times too long, and says little of its end."""
    lengths, guessed = [flown.seconds], False
    for wanted, result in zip(job.measurements, flown.results, strict=True):
        if flown.finished(result):
            continue
        left = most_steps(wanted.formula, wanted.horizon, dict(job.values)) - (flown.reached or 0)
        most = flown.seconds + flown.seconds_a_step * left
        if (wanted.lasting is not None or waits_for_an_event(wanted.formula)) and most > WAIT:
            most, guessed = WAIT, True
        lengths.append(most)
    return Duration(max(lengths), guessed)


def pilot(job: Job, copies: int) -> Pilot:
    """A run's first steps are its slowest, so one that weighs much in the sum is timed for longer."""
    if (kind := type(job.run.trainer)) not in _started:
        _started.add(kind)
        _fly(job, 0)
    flown = _fly(job, _SHORT)
    if flown.reached is not None and copies * estimate(job, flown).seconds > _HEAVY:
        return _fly(job, _LONG)
    return flown
