"""Progress on standard error: the headlines above a bar on a terminal, and a few lines in a log."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from theorycheck.streams import error_relayed

if TYPE_CHECKING:
    from theorycheck.auditing.options import Options
    from theorycheck.report.interim import Interim

_SECONDS_BETWEEN_LINES, _LONGEST_SILENCE = 20, 600
"""At first, and at most. Each silence is twice the one before."""
_LONG = 10
"""A run is named once it has lasted so many seconds."""
_TOO_SOON, _TOO_LITTLE = 3, 0.01
"""The seconds, and the share of the work, in which the pace says nothing yet."""


@dataclass
class _Status:
    interim: "Interim | None" = None
    made: int = 0
    share: float = 0
    long: str = ""
    began: float | None = None

    def count(self, done: int, total: int) -> None:
        before, after = self.interim.shares if self.interim else (0, 1)
        self.began, self.made, self.long = self.began or time.monotonic(), self.made + bool(done), ""
        self.share = before + (after - before) * done / total

    def __str__(self) -> str:
        parts = [f"{self.interim.settled} of {self.interim.checks} checks settled"] if self.interim else []
        parts += [f"runs made: {self.made:,}"] * bool(self.began)
        spent = time.monotonic() - self.began if self.began else 0
        if spent > _TOO_SOON and _TOO_LITTLE < self.share < 1:
            parts.append(f"about {_roughly(spent * (1 / self.share - 1))} left")
        return "; ".join(parts) or "starting"


def _roughly(seconds: float) -> str:
    return f"{5 * max(round(seconds / 5), 1)} s" if seconds < 90 else f"{seconds / 60:.0f} min"


@dataclass
class _Lines:
    status: _Status
    last: float = field(init=False)
    lines: int = 0
    named: bool = False

    def __post_init__(self) -> None:
        self.last = time.monotonic()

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

    # Whatever a trainer prints is relayed to above the table, which it would otherwise break.
    console = Console(
        file=os.fdopen(os.dup(sys.stderr.fileno()), "w", encoding=sys.stderr.encoding, errors="replace")
    )

    def screen() -> Group:
        rows = render_interim(status.interim, console.height // 2) if status.interim else ""
        line = Table.grid(padding=(0, 1))
        line.add_row(ProgressBar(1, status.share, width=20, pulse=not status.began), Text(str(status)))
        above, below = [Text.from_ansi(rows), Text()] * bool(rows), [Text(status.long)] * bool(status.long)
        return Group(*above, line, *below)

    live = Live(
        console=console,
        get_renderable=screen,
        transient=True,
        refresh_per_second=2,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    with live, error_relayed(lambda line: console.print(Text.from_ansi(line), soft_wrap=True)):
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
        status.interim, status.share = interim, interim.shares[0]
        changed()

    with _shown(status) as changed:
        yield replace(options, progress=count, lingering=linger, interim=settle, isolated=True)
