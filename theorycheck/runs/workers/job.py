"""One run with all that is wanted of it, as a worker gets it."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

import psutil
from threadpoolctl import ThreadpoolController

from theorycheck.errors import InputError
from theorycheck.runs.following.record import record
from theorycheck.runs.machine.equipment import equipment_of
from theorycheck.runs.request import Crashed, Measurement, Result, Run
from theorycheck.runs.store.entry import Origin
from theorycheck.runs.store.reads.inputs import Reads
from theorycheck.runs.store.reads.ledger import ledger
from theorycheck.runs.trainer import Trainer, traits_of
from theorycheck.runs.workers.parcel import Parcel
from theorycheck.runs.workers.pool import Died
from theorycheck.terms.symbols import write_number

Results = list[Result]


@dataclass(frozen=True)
class Job:
    trainer: Parcel[Trainer]
    values: tuple[tuple[str, Fraction], ...]
    seed: int
    wanted: Parcel[tuple[Measurement, ...]]

    @property
    def run(self) -> Run:
        return Run(self.trainer.content, self.values, self.seed)

    @property
    def measurements(self) -> tuple[Measurement, ...]:
        return self.wanted.content

    @property
    def on_gpu(self) -> bool:
        equipment = equipment_of(self.run.trainer)
        return equipment is not None and equipment.on_gpu

    @property
    def horizon(self) -> int:
        return max(each.horizon for each in self.measurements)

    @property
    def title(self) -> str:
        point = "".join(f"{name}={write_number(number)}, " for name, number in self.values)
        return f"{traits_of(self.trainer.content).title} at {point}seed {self.seed}"

    def failed(self, crash: Crashed) -> Results:
        if isinstance(crash, Died):
            crash = Crashed(f"{self.title} {crash.cause}")
        return [crash] * len(self.measurements)

    def recorded(self) -> Results:
        with _thread_pools(len(sys.modules)).limit(limits=1):
            return record(self.run, self.measurements)

    def work(self) -> tuple[Results, Reads]:
        with ledger.running(self.trainer.content):
            results = self.recorded()
        return results, ledger.reads(self.trainer.content)


class Made(NamedTuple):
    job: Job
    results: Results
    reads: Reads
    origin: Origin | None = None
    """If another machine made it."""


@lru_cache(maxsize=1)
def _thread_pools(modules: int) -> Any:
    """Finding them takes longer than a short run, and only an import can add one."""
    return ThreadpoolController()


def jobs_for(wanted: Mapping[Run, Iterable[Measurement]]) -> list[Job]:
    """Those that may take longest come first, so that no worker is left with one at the end."""
    parcel: Callable[[Any], Parcel[Any]] = cache(Parcel)
    jobs = [Job(parcel(run.trainer), run.values, run.seed, parcel(tuple(wanted[run]))) for run in wanted]
    step_cost = cache(lambda trainer, values: trainer.content.step_cost(dict(values)))
    return sorted(jobs, key=lambda job: step_cost(job.trainer, job.values) * job.horizon, reverse=True)


def most_at_once(jobs: Sequence[Job]) -> int:
    """How many of the largest fit in this machine's memory."""
    points = {(job.trainer, job.values) for job in jobs}
    largest = max((trainer.content.memory(dict(values)) for trainer, values in points), default=1)
    return max(int(psutil.virtual_memory().total // max(largest, 1)), 1)


def require_room(run: Run) -> None:
    needed, installed = run.trainer.memory(dict(run.values)), psutil.virtual_memory().total
    if needed > installed:
        raise InputError(
            f"this setting needs about {needed / 1e9:.3g} GB of memory, "
            f"and the machine has {installed / 1e9:.3g} GB"
        )
