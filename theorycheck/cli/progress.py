"""Progress on standard error: the headlines above a bar on a terminal, and a few lines in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from theorycheck.auditing.options import Options
    from theorycheck.report.interim import Interim

_SECONDS_BETWEEN_LINES, _LONGEST_SILENCE = 20, 600
"""At first, and at most. Each silence is twice the one before."""
_LONG = 10
"""A run is named once it has lasted so many seconds."""
_TOO_SOON = 3
"""Seconds in which the pace says nothing yet."""


@dataclass
class _Status:
    interim: "Interim | None" = None
    made: int = 0
    in_the_batch: int = 0
    """Runs still to be made."""
    long: str = ""
    began: float | None = None

    @property
    def runs(self) -> int:
        """Those that are known of. A check may yet ask for more."""
        return self.made + self.in_the_batch + (self.interim.runs_waiting if self.interim else 0)

    def count(self, done: int, total: int) -> None:
        self.began = self.began or time.monotonic()
        self.made, self.in_the_batch, self.long = self.made + bool(done), total - done, ""

    def __str__(self) -> str:
        parts = [f"{self.made:,} of {self.runs:,} runs"] if self.began else []
        parts += [f"{self.interim.settled} of {self.interim.checks} checks"] if self.interim else []
        spent = time.monotonic() - self.began if self.began else 0
        if 0 < self.made < self.runs and spent > _TOO_SOON:
            parts.append(f"about {_roughly(spent * (self.runs / self.made - 1))} left")
        return ", ".join(parts) or "Starting"


def _roughly(seconds: float) -> str:
    return f"{5 * max(round(seconds / 5), 1)} s" if seconds < 90 else f"{seconds / 60:.0f} min"


@dataclass
class _Lines:
    status: _Status
    last: float = field(default_factory=time.monotonic)
    lines: int = 0
    named: bool = False

    def __call__(self) -> None:
        long, silence = self.status.long, min(_SECONDS_BETWEEN_LINES * 2**self.lines, _LONGEST_SILENCE)
        if time.monotonic() - self.last >= silence or (long and not self.named):
            self.last, self.lines, self.named = time.monotonic(), self.lines + 1, self.named or bool(long)
            print(f"{self.status}{long and '; '}{long}", file=sys.stderr, flush=True)


@contextmanager
def _shown(status: _Status) -> Iterator[Callable[[], None]]:
    """It gives what to call when `status` has changed."""
    if not sys.stderr.isatty():
        yield _Lines(status)
        return
    from rich.console import Console, Group
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.table import Table
    from rich.text import Text

    from theorycheck.report.interim import render_interim

    console = Console(stderr=True)

    def screen() -> Group:
        rows = render_interim(status.interim, console.height // 2) if status.interim else ""
        line = Table.grid(padding=(0, 1))
        line.add_row(ProgressBar(status.runs if status.began else None, status.made, 20), Text(str(status)))
        long = [Text(status.long)] * bool(status.long)
        return Group(*[Text.from_ansi(rows), ""] * bool(rows), line, *long)

    with Live(
        console=console, get_renderable=screen, transient=True, redirect_stdout=False, refresh_per_second=2
    ):
        yield lambda: None


@contextmanager
def as_a_command(options: "Options") -> Iterator["Options"]:
    """With progress shown, and with no trainer in the command's own process."""
    status = _Status()

    def count(done: int, total: int) -> None:
        status.count(done, total)
        changed()

    def linger(run: str, seconds: float) -> None:
        if seconds >= _LONG:
            status.long = f"{run} has run for {seconds:.0f} s"
            changed()

    def settle(interim: "Interim") -> None:
        status.interim = interim
        changed()

    with _shown(status) as changed:
        yield replace(options, progress=count, lingering=linger, interim=settle, isolated=True)
