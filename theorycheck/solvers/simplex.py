"""Exact linear programming on small systems that grow one inequality at a time."""

import copy
from collections.abc import Sequence
from fractions import Fraction
from math import floor, lcm

Vector = Sequence[Fraction | int]


class Polyhedron:
    """A set {x : a.x <= b for each row}, kept as a simplex tableau at one of its vertices.

    The tableau is fraction-free (integers over a denominator) and pivots by Bland's rule. Bounds are
    integers: callers scale them, so a bound is a fixed-point number. A search asks hundreds of questions
    of nearly the same system, and most take one pivot from the last answer; a solver call would cost more.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._denominator = 1
        # One line for each coordinate, then one for each row's slack; the last entry is the constant.
        self._lines = [[int(i == j) for j in range(size + 1)] for i in range(size)]
        # A line that a pivot does not touch keeps its old denominator until it is read.
        self._over = [1] * size
        self._columns: list[int | None] = [None] * size
        self._scales: list[int] = []
        self.conflict: dict[int, Fraction] | None = None
        """Once the set is empty: weights of rows, by order of arrival, that add up to 0 <= negative."""

    def copy(self) -> "Polyhedron":
        twin = copy.copy(self)
        twin._lines, twin._columns, twin._scales = self._lines[:], self._columns[:], self._scales[:]
        twin._over = self._over[:]
        return twin

    def add(self, vector: Vector, bound: int | Fraction) -> bool:
        """Impose vector.x <= bound. False if nothing is left."""
        if self.conflict is not None:
            return False
        line, scale = self._line([-entry for entry in vector])
        line[-1] += floor(bound * scale) * self._denominator
        self._lines.append(line)
        self._over.append(self._denominator)
        self._scales.append(scale)
        new = len(self._lines) - 1
        if (free := self._free_column(line)) is not None:
            self._pivot(new, free)
        while (line := self._current(new))[-1] < 0:
            column = self._entering(line)
            if column is None:
                self.conflict = self._weights(line) | {new - self._size: Fraction(scale)}
                return False
            blocking = self._leaving(column)
            if blocking is not None:
                other = self._lines[blocking]
                if line[-1] * other[column] <= other[-1] * line[column]:
                    blocking = None
            self._pivot(new if blocking is None else blocking, column)
        return True

    def vertex(self) -> tuple[list[int], int]:
        """A point of the set, as numerators and their denominator."""
        numerators = [self._lines[i][-1] * self._denominator // self._over[i] for i in range(self._size)]
        return numerators, self._denominator

    def maximum(self, vector: Vector) -> Fraction | None:
        """The largest value of vector.x, or None if there is none."""
        while True:
            line, scale = self._line(vector)
            if self._free_column(line) is not None:
                return None
            if (column := self._entering(line)) is None:
                return Fraction(line[-1], self._denominator * scale)
            if (blocking := self._leaving(column)) is None:
                return None
            self._pivot(blocking, column)

    def _line(self, vector: Vector) -> tuple[list[int], int]:
        scale = lcm(*(entry.denominator for entry in vector))
        line = [0] * (self._size + 1)
        for index, entry in enumerate(vector):
            if entry:
                weight = entry.numerator * (scale // entry.denominator)
                line = [a + weight * b for a, b in zip(line, self._current(index), strict=True)]
        return line, scale

    def _current(self, index: int) -> list[int]:
        """A line over the present denominator."""
        if (over := self._over[index]) != self._denominator:
            self._lines[index] = [entry * self._denominator // over for entry in self._lines[index]]
            self._over[index] = self._denominator
        return self._lines[index]

    def _weights(self, line: list[int]) -> dict[int, Fraction]:
        rows = ((at - self._size, line[j]) for j, at in enumerate(self._columns) if at is not None)
        return {row: Fraction(-w * self._scales[row], self._denominator) for row, w in rows if w}

    def _free_column(self, line: list[int]) -> int | None:
        return next((j for j, at in enumerate(self._columns) if at is None and line[j]), None)

    def _entering(self, line: list[int]) -> int | None:
        rising = [(at, j) for j, at in enumerate(self._columns) if at is not None and line[j] > 0]
        return min(rising)[1] if rising else None

    def _leaving(self, column: int) -> int | None:
        best, room, rate = None, 0, 0
        for index in range(self._size, len(self._lines)):
            line = self._lines[index]
            if line[column] < 0 and (best is None or line[-1] * rate < room * -line[column]):
                best, room, rate = index, line[-1], -line[column]
        return best

    def _pivot(self, index: int, column: int) -> None:
        source, old = self._current(index), self._denominator
        sign = 1 if source[column] > 0 else -1
        new = abs(source[column])
        for i, line in enumerate(self._lines):
            if line[column]:
                factor, over = line[column] * sign, self._over[i]
                self._lines[i] = [(a * new - factor * b) // over for a, b in zip(line, source, strict=True)]
                self._lines[i][column], self._over[i] = factor * old // over, new
        self._denominator = new
        self._columns[column] = index
