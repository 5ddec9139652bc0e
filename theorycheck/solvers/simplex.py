"""Exact linear programming on small systems that grow one inequality at a time."""

import copy
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import lcm

from flint import fmpq

Vector = Mapping[int, fmpq]
"""Its entries other than zero, by position."""

_ZERO = fmpq(0)


def sparse(entries: Sequence[Fraction | int]) -> Vector:
    return {index: fmpq(each.numerator, each.denominator) for index, each in enumerate(entries) if each}


def fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def dot(vector: Vector, point: Sequence[fmpq]) -> fmpq:
    total = _ZERO
    for index, weight in vector.items():
        total += weight * point[index]
    return total


def _plus(vector: Vector, factor: fmpq, other: Vector) -> Vector:
    total = dict(vector)
    for index, entry in other.items():
        if index not in total:
            total[index] = factor * entry
        elif changed := total[index] + factor * entry:
            total[index] = changed
        else:
            del total[index]
    return total


class Polyhedron:
    """A set {x : a.x <= b for each row}, kept as a sparse simplex tableau at one of its vertices.

    It pivots by Bland's rule. A search asks hundreds of questions of nearly the same system, and most take
    one pivot from the last answer; a solver call would cost more.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        # One line and one value for each coordinate, then for each row's slack. No line is changed in place.
        self._lines: list[Vector] = [{index: fmpq(1)} for index in range(size)]
        self._values = [_ZERO] * size
        self._columns: list[int | None] = [None] * size
        self.conflict: dict[int, Fraction] | None = None
        """Once the set is empty: weights of rows, by order of arrival, that add up to 0 <= negative."""

    def copy(self) -> "Polyhedron":
        twin = copy.copy(self)
        twin._lines, twin._values, twin._columns = self._lines[:], self._values[:], self._columns[:]
        return twin

    def add(self, vector: Vector, bound: fmpq | int) -> bool:
        """Impose vector.x <= bound. False if nothing is left."""
        if self.conflict is not None:
            return False
        new, lines, values = len(self._lines), self._lines, self._values
        lines.append({column: -entry for column, entry in self._line(vector).items()})
        values.append(bound - dot(vector, values))
        if (free := self._free_column(lines[new])) is not None:
            self._pivot(new, free)
        while values[new] < _ZERO:
            column = self._entering(lines[new])
            if column is None:
                scale = lcm(*(int(entry.q) for entry in vector.values()))
                self.conflict = self._weights(lines[new], scale) | {new - self._size: Fraction(scale)}
                return False
            blocking, room = self._leaving(column)
            if blocking is None or values[new] + room * lines[new][column] >= _ZERO:
                blocking = new
            self._pivot(blocking, column)
        return True

    def forget(self, row: int) -> None:
        """Drop a row, by order of arrival, that the others keep strictly."""
        self._lines[self._size + row] = {}

    def vertex(self) -> list[fmpq]:
        """A point of the set."""
        return self._values[: self._size]

    def maximum(self, vector: Vector) -> fmpq | None:
        """The largest value of vector.x, or None if there is none."""
        line = self._line(vector)
        if self._free_column(line) is not None:
            return None
        while (column := self._entering(line)) is not None:
            if (blocking := self._leaving(column)[0]) is None:
                return None
            line = _plus(line, line[column], self._pivot(blocking, column))
        return dot(vector, self._values)

    def _line(self, vector: Vector) -> Vector:
        line: Vector = {}
        for index, weight in vector.items():
            line = _plus(line, weight, self._lines[index])
        return line

    def _weights(self, line: Vector, scale: int) -> dict[int, Fraction]:
        rows = ((at - self._size, w) for j, w in sorted(line.items()) if (at := self._columns[j]) is not None)
        return {row: -scale * fraction(w) for row, w in rows}

    def _free_column(self, line: Vector) -> int | None:
        return min((j for j in line if self._columns[j] is None), default=None)

    def _entering(self, line: Vector) -> int | None:
        rising = [(self._columns[j], j) for j, entry in line.items() if entry.p > 0]
        return min(rising)[1] if rising else None

    def _leaving(self, column: int) -> tuple[int | None, fmpq]:
        """The first slack to run out as `column` rises, and by how much that can rise."""
        best, step = None, _ZERO
        for index, line in enumerate(self._lines[self._size :], self._size):
            if column in line and (rate := line[column]).p < 0:
                ratio = self._values[index] / rate
                if best is None or ratio > step:
                    best, step = index, ratio
        return best, -step

    def _pivot(self, index: int, column: int) -> Vector:
        """Returns what a line gains for each unit that it has in `column`."""
        lines, values = self._lines, self._values
        scale = -1 / lines[index][column]
        change = _plus({column: -scale}, scale, lines[index])
        shift = values[index] * scale
        for i, line in enumerate(lines):
            if column in line:
                lines[i] = _plus(line, line[column], change)
                values[i] += line[column] * shift
        self._columns[column] = index
        return change
