"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from theorycheck.auditing.options import Options

_HEADING = "Training, longest runs first"
_SECONDS_BETWEEN_LINES = 20
_LONG = 10
"""A run is named once it has lasted so many seconds."""

_Show = Callable[[int, int, str], None]
"""Given the counts, and what is said of a long run."""


@dataclass
class _Lines:
    last: float = field(default_factory=time.monotonic)
    named: bool = False

    def __call__(self, done: int, total: int, long: str) -> None:
        if time.monotonic() - self.last >= _SECONDS_BETWEEN_LINES or (long and not self.named):
            self.last, self.named = time.monotonic(), self.named or bool(long)
            counts = f": {done} of {total} done" * bool(total)
            print(f"{_HEADING}{counts}{long and '; '}{long}", file=sys.stderr, flush=True)


@contextmanager
def _shown() -> Iterator[_Show]:
    if not sys.stderr.isatty():
        yield _Lines()
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
    from rich.table import Column

    named = TextColumn("{task.description}", markup=False, table_column=Column(overflow="fold"))
    columns = (_HEADING, BarColumn(20), MofNCompleteColumn(), TimeElapsedColumn(), named)
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", visible=False)
        yield lambda done, total, long: bar.update(
            task, completed=done, total=total, description=long, visible=done < total or bool(long)
        )


@contextmanager
def as_a_command(options: "Options") -> Iterator["Options"]:
    """With progress shown, and with no trainer in the command's own process."""
    latest = (0, 0)

    def count(done: int, total: int) -> None:
        nonlocal latest
        latest = done, total
        show(done, total, "")

    def linger(run: str, seconds: float) -> None:
        if seconds >= _LONG:
            show(*latest, f"{run} has run for {seconds:.0f} s")

    with _shown() as show:
        yield replace(options, progress=count, lingering=linger, isolated=True)
