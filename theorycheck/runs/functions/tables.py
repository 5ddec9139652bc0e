"""The named arrays that a function gives, checked against the observables and cut into stretches."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from theorycheck.errors import InputError, unknown
from theorycheck.runs.functions.digits import Digits
from theorycheck.runs.trainer import Array, Rounding
from theorycheck.terms.symbols import Observable

_LONGEST = 256

_CLOCKS = (
    *("steps", "n_steps", "num_steps", "max_steps", "T", "iterations", "iters", "n_iter", "n_iters"),
    *("num_iters", "max_iter", "rounds", "epochs"),
)
"""The names that count updates, the surest first. They are tried if the setting names no `length`."""


def clock_of(counts: Mapping[str, int], rows: int | None) -> str:
    """Which of the whole-number parameters is the number of updates. Empty if none is."""
    if named := [name for name in _CLOCKS if name in counts]:
        return named[0]
    if rows is None:
        return next(iter(counts)) if len(counts) == 1 else ""
    if rows - 1 in counts.values():
        return ""
    return next((name for name, count in counts.items() if count == rows > 1), "")


def row_mistake(clock: str, steps: int, rows: int, rows_at: Callable[[int], int | None]) -> InputError | None:
    """`rows_at` gives the rows of a run of so many steps, or None if that run cannot be made.

    Too few rows may mean that it stopped early, that it left out the start, or that it logs every tenth step.
    The last two would shift every time. They are told from the first by asking it for a shorter run.
    """
    if rows > steps:
        return None
    one_short = rows == steps and (rows_at(steps + 1), rows_at(max(rows - 2, 1))) != (rows, rows - 1)
    if rows == 1 or one_short or (rows_at(rows - 1) or rows) < rows:
        return InputError(
            f"gave {rows} row{'s' * (rows != 1)} for {clock} = {steps}, but row t is the state after t "
            f"updates, so {steps + 1} rows: give the start and every step"
        )
    return None


def _numbers(value: Any) -> Array:
    """A copy, since a trainer may go on to change its array in place."""
    if hasattr(value, "detach"):
        return np.array(value.detach().cpu().double().numpy())
    if isinstance(value, list | tuple) and value and not isinstance(value[0], float | int):
        return np.array([_numbers(each) for each in value])
    if np.asarray(value).dtype.kind not in "biuf":
        raise TypeError("they are not real numbers")
    return np.array(value, dtype=float)


def _is_one_array(rows: Any) -> bool:
    """As after `w -= step; rows.append(w)`, when every row shows the last state."""
    if not isinstance(rows, list | tuple) or len(rows) < 3:
        return False
    first, last = rows[0], rows[-1]
    if hasattr(first, "data_ptr") and hasattr(last, "data_ptr"):
        return bool(first.data_ptr() == last.data_ptr())
    return isinstance(first, np.ndarray) and isinstance(last, np.ndarray) and np.shares_memory(first, last)


@dataclass(frozen=True)
class ArrayStretch:
    """A stretch. An observable that is wrong has an error in its place, which spares checks of the others."""

    start: int
    stop: int
    columns: Mapping[str, Array | InputError]
    fixed: frozenset[str]
    digits: Mapping[str, Digits]
    largest: Mapping[float, float] | None = None
    """The sizes inside the trainer, as `Insides` has them. With None, values are taken at face value."""
    lines: int | None = None
    """How many lines of Python it took to get here, if they were few enough to count."""

    def series(self, name: str) -> Array:
        if isinstance(column := self.columns[name], InputError):
            raise column
        return column

    def require(self, name: str) -> None:
        self.series(name)

    def at(self, name: str, t: int) -> Array:
        return self.series(name) if name in self.fixed else np.asarray(self.series(name)[t - self.start])

    def rounding(self, name: str) -> Rounding:
        digits = self.digits[name]
        return digits.at_face_value() if self.largest is None else digits.behind(self.largest, self.stop)

    def same_as(self, other: "ArrayStretch") -> bool:
        pairs = ((self.columns[name], other.columns[name]) for name in self.columns)
        arrays = [(a, b) for a, b in pairs if isinstance(a, np.ndarray) and isinstance(b, np.ndarray)]
        return all(np.array_equal(a, b, equal_nan=True) for a, b in arrays)


@dataclass(frozen=True)
class _Reader:
    wanted: Mapping[str, Observable]
    trainer: str
    length: tuple[str, int]
    """The parameter that is the number of updates, and its value, which is 0 if the trainer lacks it."""
    misnumbered: Callable[[int], InputError | None]
    """What is wrong with a whole run of so many rows."""
    sizes: dict[str, tuple[int, str]] = field(default_factory=dict)
    """Each axis's length, and the observable that was first seen to have it."""

    def read(self, result: Any, *, whole_run: bool) -> dict[str, Array | InputError]:
        if not isinstance(result, Mapping):
            raise InputError(f"{self.trainer} must give a dict of named arrays, not {type(result).__name__}")
        found: dict[str, Array | InputError] = {}
        for name, observable in self.wanted.items():
            try:
                found[name] = self._checked(name, observable, result, whole_run and not observable.fixed)
            except InputError as error:
                found[name] = error
        return found

    def _checked(self, name: str, observable: Observable, result: Mapping[str, Any], timed: bool) -> Array:
        if name not in result:
            missing = unknown("observable", name, map(str, result))
            raise InputError(f"{self.trainer} gives no such array: {missing}")
        if timed and _is_one_array(result[name]):
            raise InputError(f"{self.trainer} gave {name} as one array many times over: append a copy of it")
        try:
            array = _numbers(result[name])
        except (TypeError, ValueError) as error:
            raise InputError(f"{self.trainer} gave {name} as values that make no array: {error}") from None
        axes = ["t"] * timed + [axis.name for axis in observable.axes]
        gave = f"{self.trainer} gave {name} with shape {array.shape}"
        if array.ndim != len(axes) or not array.size:
            hint = "; declare it fixed=True if it does not change" * (timed and array.ndim == len(axes) - 1)
            raise InputError(f"{gave}, but its axes are ({', '.join(axes)}){hint}")
        length, steps = self.length
        rows = steps + 1 if timed and steps else 0
        if rows and len(array) != rows and (len(array) > rows or rows in array.shape):
            raise InputError(f"{gave}, but its first axis is t = 0 to {length}, so {rows} rows")
        if timed and "t" not in self.sizes and (mistake := self.misnumbered(len(array))):
            raise InputError(f"{self.trainer} {mistake}")
        for axis, size in zip(axes, array.shape, strict=True):
            known, other = self.sizes.setdefault(axis, (size, name))
            if known != size:
                raise InputError(f"{gave}, but the axis {axis} has length {known} in {other}")
        return array


def _spans(longest: int = _LONGEST) -> Iterator[tuple[int, int]]:
    """Lengths double, so a short run wastes little. Far into a long one they grow on, to `longest`."""
    start, steps = 0, 1
    while True:
        yield start, start + steps
        start, steps = start + steps, min(2 * steps, max(_LONGEST, min(start // 64, longest)))


_Columns = dict[str, Array | InputError]
_Part = tuple[int, int, _Columns]


def _cut(result: Any, reader: _Reader, fixed: frozenset[str]) -> Iterator[_Part]:
    whole = reader.read(result, whole_run=True)
    length = reader.sizes.get("t", (1, ""))[0]
    timed = {name: each for name, each in whole.items() if name not in fixed and isinstance(each, np.ndarray)}
    for start, stop in itertools.takewhile(lambda span: span[0] < length, _spans(16 * _LONGEST)):
        yield start, min(stop, length), whole | {name: each[start:stop] for name, each in timed.items()}


def _stacked(rows: list[Array | InputError]) -> Array | InputError:
    return next((each for each in rows if isinstance(each, InputError)), None) or np.array(rows)


def _gathered(states: Iterator[Any], reader: _Reader, fixed: frozenset[str]) -> Iterator[_Part]:
    """What is fixed is read from the first state."""
    kept: _Columns = {}
    for start, stop in _spans():
        rows = [reader.read(each, whole_run=False) for each in itertools.islice(states, stop - start)]
        if not rows:
            if not start:
                raise InputError(f"{reader.trainer} yields nothing")
            return
        kept = kept or {name: rows[0][name] for name in fixed}
        columns = {name: _stacked([row[name] for row in rows]) for name in reader.wanted if name not in fixed}
        yield start, start + len(rows), columns | kept


def tables(
    result: Any,
    observables: Iterable[Observable],
    trainer: str,
    length: tuple[str, int] = ("", 0),
    misnumbered: Callable[[int], InputError | None] = lambda rows: None,
) -> Iterator[ArrayStretch]:
    """`result` is a dict of arrays with time first, or an iterator of dicts with one for each time."""
    ordered = sorted(observables, key=lambda each: (each.name, repr(each.fields)))
    wanted = {name: each for each in ordered for name in (each.name, each.uncertainty) if name}
    fixed = frozenset(name for name, each in wanted.items() if each.fixed)
    parts = _gathered if isinstance(result, Iterator) else _cut
    digits = dict.fromkeys(wanted, Digits())
    for start, stop, columns in parts(result, _Reader(wanted, trainer, length, misnumbered), fixed):
        sound = {name: each for name, each in columns.items() if isinstance(each, np.ndarray)}
        new = sound.keys() - fixed if start else sound.keys()
        digits = digits | {name: digits[name].after(sound[name]) for name in new}
        yield ArrayStretch(start, stop, columns, fixed, digits)
