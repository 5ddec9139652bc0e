"""Where an inequality holds along one variable. This illustrates a verdict and has no part in it."""

import itertools
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass

import sympy

from theorycheck.terms.formula import Relation
from theorycheck.terms.symbols import Number, read_number, write_number
from theorycheck.terms.values import holds

_WORDS = {True: "holds", False: "fails", None: "is undefined"}


@dataclass(frozen=True)
class Scan:
    """`variable` takes the first `count` multiples of `step`, with the other symbols held `at` values."""

    variable: sympy.Symbol
    _: KW_ONLY
    step: Number
    count: int
    at: Mapping[sympy.Symbol, Number]

    def describe(self, relation: Relation) -> str:
        name = self.variable.name
        point = {symbol.name: read_number(symbol.name, number) for symbol, number in self.at.items()}
        grid = [read_number("step", self.step) * multiple for multiple in range(1, self.count + 1)]
        spans = []
        for truth, group in itertools.groupby(grid, key=lambda x: holds(relation, point | {name: x})):
            values = [write_number(x) for x in group]
            spans.append(f"{_WORDS[truth]} from {values[0]} to {values[-1]}")
        held = ", ".join(f"{symbol} = {number}" for symbol, number in self.at.items())
        return f"at {held}, with {name} in steps of {self.step}, it {', '.join(spans)}"
