"""A guard against calls in which z3 runs on without its count of work rising."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from time import process_time

from theorycheck.solvers.interrupts import interrupted

STALL_SECONDS = 15.0
_WAIT = 0.05


class Stalled(Exception):
    """A call was stopped. The whole attempt ends, so that time sways no answer."""


@contextmanager
def watched(interrupt: Callable[[], None]) -> Iterator[None]:
    """Stop the block at Ctrl-C, or after its CPU time. Z3's own timeout would count waiting for a core."""
    deadline = process_time() + STALL_SECONDS
    done, stalled = Event(), Event()

    def watch() -> None:
        while not done.wait(_WAIT):
            if process_time() >= deadline or interrupted():
                stalled.set()
                interrupt()

    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
    if stalled.is_set():
        raise Stalled
