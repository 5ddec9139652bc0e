"""What an audit is asked for."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from theorycheck.errors import InputError
from theorycheck.profiles import Profile, profile_named
from theorycheck.report.interim import Interim
from theorycheck.runs.machine.devices import device_named, require_device
from theorycheck.runs.machine.machine import Machine
from theorycheck.runs.store.store import CHECKPOINTS, Store
from theorycheck.runs.workers.cluster import connected
from theorycheck.runs.workers.workers import Workers


@dataclass(frozen=True, kw_only=True)
class Options:
    """How an audit or a selftest is run.

    The report depends on `profile` ("quick", "standard" or "full"), `seed`, `device`, and `constants`, which
    gives hidden constants of assumptions, such as `{"asm-3.1/eta": "4"}`. `device` is where deep networks
    train: "cpu", "cuda", "cuda:N", or "auto" for a GPU where there is one. Without `proofs`, only
    statements and their repairs are judged, and every step is skipped.

    The rest only say where the work is done. `jobs` is the number of processes on this machine, by default
    one for each core. `scheduler` is the address of a dask scheduler, whose workers then make every run.
    `store` is a folder, by default `THEORYCHECK_CACHE` or the user's cache folder. `progress` is told how
    many runs of a batch are finished, and how many it has. `lingering` is told now and then which run has
    been under way the longest, and for how many seconds. `interim` is given the headlines so far.

    Runs are made in worker processes, so that a crash is only an error. With one job, a trainer that is not
    from a suite's folder runs in this process, where a debugger can reach it, unless `isolated` is set.
    """

    profile: str | Profile = "standard"
    seed: int = 0
    constants: Mapping[str, str] = field(default_factory=dict)
    device: str = "auto"
    proofs: bool = True
    jobs: int | None = None
    scheduler: str | None = None
    store: Path | str | None = None
    progress: Callable[[int, int], None] | None = None
    lingering: Callable[[str, float], None] | None = None
    isolated: bool = False
    interim: Callable[[Interim], None] | None = None

    def __post_init__(self) -> None:
        if self.seed < 0:
            raise InputError(f"the seed must be 0 or more, not {self.seed}")
        if self.jobs is not None and self.jobs < 1:
            raise InputError(f"jobs must be 1 or more, not {self.jobs}")
        if self.scheduler is None:
            require_device(self.device)
        elif self.device not in ("auto", "cpu", "cuda"):
            raise InputError(f"on a cluster the device is auto, cpu or cuda, not {self.device!r}")


def profile_of(options: Options) -> Profile:
    return profile_named(options.profile) if isinstance(options.profile, str) else options.profile


@contextmanager
def at_work(options: Options) -> Iterator[tuple[Workers, Machine]]:
    """Who makes the runs, and what they are made on."""
    store = Store.open(options.store)
    with nullcontext() if options.scheduler is None else connected(options.scheduler) as cluster:
        workers = Workers(store, options.jobs, options.progress, cluster, options.isolated, options.lingering)
        checkpoints = None if cluster else store.folder / CHECKPOINTS
        locate = cluster.device if cluster else device_named
        yield workers, Machine(options.device, checkpoints, workers.stored, locate)
