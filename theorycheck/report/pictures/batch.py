"""Painting all of a report's pictures. matplotlib is slow, so it is loaded late, and in several processes."""

import gc
import signal
from collections.abc import Callable, Sequence
from functools import partial

from theorycheck.report.pictures.choosing import Plate

_WORTH_A_PROCESS = 8
"""About so many are painted in the time that one takes to start."""

Painter = Callable[[Sequence[Plate], str, bool], list[bytes]]
"""As `paint_all`."""


def _begin() -> None:
    # Ctrl-C is for the command to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A figure is thousands of objects that live until it is done, so collecting often finds nothing.
    gc.set_threshold(100_000)


def _painted(plate: Plate, form: str, captioned: bool) -> bytes:
    from theorycheck.report.pictures.painting import paint

    return paint(plate.picture, form, plate.title, captioned=captioned)


def paint_all(plates: Sequence[Plate], form: str, captioned: bool) -> list[bytes]:
    import loky

    paint = partial(_painted, form=form, captioned=captioned)
    processes = min(loky.cpu_count(), len(plates) // _WORTH_A_PROCESS)
    if processes < 2:
        return list(map(paint, plates))
    with loky.ProcessPoolExecutor(processes, initializer=_begin) as pool:
        return list(pool.map(paint, plates))
