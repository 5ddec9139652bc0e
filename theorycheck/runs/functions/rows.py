"""Whether row t of what a function gives is its state after t updates.

Too few rows may mean that it stopped early, that it left out the start, or that it logs every tenth step.
The last two would shift every time. They are told from the first by asking it for a shorter run.
"""

from collections.abc import Callable, Mapping

from theorycheck.errors import InputError

_CLOCKS = (
    *("steps", "n_steps", "num_steps", "max_steps", "T", "iterations", "iters", "n_iter", "n_iters"),
    *("num_iters", "max_iter", "rounds", "epochs"),
)
"""The names that count updates, the surest first. They are tried if the setting names no `length`."""

SHORT_RUN = 24
"""The steps in which a generator's rows are counted, since its real run is seldom followed to the end."""


def clock_of(counts: Mapping[str, int], rows: int | None) -> str:
    """Which of the whole-number parameters is the number of updates. Empty if none is."""
    if named := [name for name in _CLOCKS if name in counts]:
        return named[0]
    if rows is None:
        return next(iter(counts)) if len(counts) == 1 else ""
    if rows - 1 in counts.values():
        return ""
    return next((name for name, count in counts.items() if count == rows > 1), "")


def misnumbered(clock: str, steps: int, rows: int, rows_at: Callable[[int], int | None]) -> InputError | None:
    """`rows_at` gives the rows of a run of so many steps, or None if that run cannot be made."""
    if rows > steps:
        return None
    one_short = rows == steps and (rows_at(steps + 1), rows_at(max(rows - 2, 1))) != (rows, rows - 1)
    if rows == 1 or one_short or (rows_at(rows - 1) or rows) < rows:
        return InputError(
            f"gave {rows} row{'s' * (rows != 1)} for {clock} = {steps}, but row t is the state after t "
            f"updates, so {steps + 1} rows: give the start and every step"
        )
    return None
