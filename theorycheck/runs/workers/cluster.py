"""Sending runs to dask.distributed."""

import asyncio
import logging
import pickle
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from queue import Empty, SimpleQueue
from typing import Any

from theorycheck.errors import InputError
from theorycheck.runs.machine.devices import Device, device_named
from theorycheck.runs.request import Crashed
from theorycheck.runs.store.fingerprint import trainer_fingerprint
from theorycheck.runs.store.reads.inputs import Reads
from theorycheck.runs.workers import remote
from theorycheck.runs.workers.job import Job, Made

GPU = {"GPU": 1}
"""A worker offers it with `dask worker --resources GPU=1`."""

_SECONDS_TO_CONNECT = 4
_DIED = Crashed("each worker that was given this run died, by a crash or for lack of memory")

_log = logging.getLogger("theorycheck")


class ClusterError(InputError):
    """The cluster cannot be used. That stops a command, and is no one check's fault."""


@dataclass(frozen=True)
class Cluster:
    address: str
    client: Any

    def device(self, name: str) -> Device:
        """The name "auto" stands for a GPU if a worker offers one by now. "cuda" waits for such a worker."""
        offered = any("GPU" in each["resources"] for each in self.workers())
        if name == "cpu" or (name == "auto" and not offered):
            return device_named("cpu")
        if not offered:
            _log.warning("waiting for a worker that was started with --resources GPU=1")
        found: Device = self._result(self.client.submit(remote.gpu, resources=GPU, pure=False))
        if found.name == "cpu":
            raise ClusterError(f"a worker of {self.address} offers a GPU, and its PyTorch finds none")
        return found

    def train(self, jobs: Sequence[Job]) -> Iterator[Made]:
        """Dask gives the runs of a worker that dies to another."""
        from distributed import KilledWorker

        if jobs and not self.workers():
            _log.warning("the scheduler at %s has no worker yet; waiting for one", self.address)
        futures = self._submit(jobs)
        for future in self._as_they_end(list(futures)):
            job = futures.pop(future)
            if future.status == "error" and isinstance(future.exception(), KilledWorker):
                yield Made(job, job.failed(_DIED), Reads())
            elif isinstance(outcome := self._result(future), str):
                raise ClusterError(f"{outcome}; no run of it was used")
            else:
                yield Made(job, *outcome)

    def _as_they_end(self, futures: Sequence[Any]) -> Iterator[Any]:
        """Dask's own `as_completed` waits for ever once the scheduler has gone."""
        ended: SimpleQueue[Any] = SimpleQueue()
        with self._reachable():
            for future in futures:
                future.add_done_callback(ended.put)
        for _ in futures:
            future = None
            while future is None:
                with self._reachable(), suppress(Empty):
                    if self.client.status != "running":
                        raise ConnectionError
                    future = ended.get(timeout=0.5)
            yield future

    def _submit(self, jobs: Sequence[Job]) -> dict[Any, Job]:
        code = cache(lambda trainer: trainer_fingerprint(trainer.content).code)
        # A trainer may carry a data set, so it is sent once. Unlike scattered data, a task outlives a worker.
        sent = cache(lambda trainer: self.client.submit(bytes, trainer.packed, pure=False))
        with self._reachable(), warnings.catch_warnings():
            suite = self.client.submit(bytes, remote.pack_folder(jobs), pure=False)
            warnings.filterwarnings("ignore", "Sending large graph")
            return {
                self.client.submit(
                    remote.train,
                    code(job.trainer),
                    suite,
                    sent(job.trainer),
                    pickle.dumps((job.values, job.seed, job.wanted.packed)),
                    pure=False,
                    priority=-index,
                    resources=GPU if job.on_gpu else None,
                ): job
                for index, job in enumerate(jobs)
            }

    def workers(self) -> list[dict[str, Any]]:
        with self._reachable():
            return list(self.client.scheduler_info(n_workers=-1)["workers"].values())

    def _result(self, future: Any) -> Any:
        """A run's own crash comes back as a result, so an exception is the cluster's."""
        with self._reachable():
            return future.result()

    @contextmanager
    def _reachable(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if isinstance(error, CancelledError | OSError) or self.client.status != "running":
                raise ClusterError(
                    f"the scheduler at {self.address} was lost; finished runs are kept, so try again"
                ) from None
            raise ClusterError(
                f"the cluster at {self.address} could not take a run ({type(error).__name__}: {error}); "
                "its scheduler and workers need the same theorycheck, suite and Python as this machine"
            ) from None


async def _greet(address: str) -> None:
    """A client waits for ever on a port that accepts the connection and then says nothing."""
    from distributed import Security
    from distributed.comm import connect

    greeting = connect(address, timeout=_SECONDS_TO_CONNECT, **Security().get_connection_args("client"))
    try:
        (await asyncio.wait_for(greeting, _SECONDS_TO_CONNECT + 0.5)).abort()
    except TimeoutError:
        raise OSError("it does not answer") from None


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs dask: install theorycheck with its extra, [cluster]") from None
    if not address.strip():
        # Dask would start a cluster of its own.
        raise InputError("the scheduler's address is empty; it is like tcp://HOST:8786")
    # It logs a traceback beside each error that is reported here.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        with ThreadPoolExecutor() as thread:  # A notebook's own thread has a running loop.
            thread.submit(asyncio.run, _greet(address.strip())).result()
        client = Client(address.strip(), timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError, AssertionError) as error:
        raise ClusterError(
            f"cannot reach a dask scheduler at {address} ({error}); "
            "give the address that `dask scheduler` prints, like tcp://HOST:8786"
        ) from None
    try:
        yield Cluster(address, client)
    finally:
        client.close(timeout=_SECONDS_TO_CONNECT)
