"""How a run is cut into stretches, and what a stretch refuses to read."""

from collections.abc import Collection, Iterable, Iterator

from theorycheck.errors import unknown
from theorycheck.runs.trainer import Stretch


def doubling(longest: int) -> Iterator[tuple[int, int]]:
    """Each stretch's first time and its length. Lengths double, so a short run wastes little."""
    start, steps = 0, min(16, longest)
    while True:
        yield start, steps
        start, steps = start + steps, min(2 * steps, longest)


def row_in(stretch: Stretch, t: int) -> int:
    if not stretch.start <= t < stretch.stop:
        raise IndexError(f"time {t} is outside the stretch from {stretch.start} to {stretch.stop - 1}")
    return t - stretch.start


def require_observables(names: Iterable[str], known: Collection[str]) -> None:
    for name in sorted(names):
        if name not in known:
            raise unknown("observable", name, known)
