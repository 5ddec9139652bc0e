"""The question that a ladder asks, and what the runs on its rungs say of it."""

from dataclasses import dataclass

import numpy as np
import sympy

from theorycheck.checks.sampling.mistakes import reached_cap
from theorycheck.checks.scaling.climb import Climb
from theorycheck.runs.request import Measured
from theorycheck.runs.trainer import ROUNDING
from theorycheck.settings.ladder import Ladder
from theorycheck.settings.setting import Family, Setting
from theorycheck.terms.asymptotic import Order
from theorycheck.terms.formula import Amount, Formula, Quantity
from theorycheck.terms.operators import First, expanded
from theorycheck.terms.values import exact_value, value


@dataclass(frozen=True)
class Question:
    """Is `quantity` of this `order`? `Scaling` describes the fields."""

    quantity: Quantity
    order: Order
    on: Setting | Family
    horizon: Amount | None = None
    tolerance: float = 0.1
    log_power: int = 0
    seeds_factor: float = 1
    in_expectation: bool = False


@dataclass
class Gauge:
    """Reads the runs on a ladder's rungs."""

    question: Question
    ladder: Ladder

    def sizes(self, rung: Setting) -> list[float]:
        """How far from 1 each parameter is that moves, is not a count, and goes into a function."""
        taken = () if rung.traits.declared else rung.trainer.parameters
        values = (float(rung.point[x.name]) for x in self.ladder.moved if x.name in taken and not x.whole)
        return [max(each, 1 / each) for each in values if each > 0]

    def _magnified(self, rung: Setting, results: list[Measured]) -> float:
        """A step of h beside numbers of size 1 keeps few of its digits. This is the size that keeps three."""
        rescaled = self.question.quantity.has(*self.ladder.moved)
        unit = float(np.median([each.tolerance for each in results])) if rescaled else ROUNDING
        return unit * max([0, *self.sizes(rung)])

    def stopped_by(self, rungs: list[Setting], results: list[list[Measured]]) -> str:
        """Why the last rung would measure the trainer, and not the method."""
        rung, values = rungs[-1], [[each.value for each in row] for row in results]
        size, steps_size = np.median(np.abs(values[-1])), max([0, *self.sizes(rung)])
        if 0 < size < self._magnified(rung, results[-1]) or steps_size > 1 / ROUNDING:
            return "beyond that, rounding could drown the values"
        if cap := reached_cap(rung, self.ladder.moved, values):
            return f"beyond that, the trainer stops at its {cap}"
        return ""

    def numbers(self, rungs: list[Setting], results: list[list[Measured]]) -> Climb:
        def along(formula: Formula) -> np.ndarray:
            return np.array([value(formula, rung.point) for rung in rungs])

        question = self.question
        printed = expanded(sympy.sympify(question.order.of, strict=True))
        held = printed.xreplace({log: exact_value(log, rungs[0].point) for log in printed.atoms(sympy.log)})
        arguments = [*self.ladder.moves, *(question.on.logs if isinstance(question.on, Family) else ())]
        return Climb(
            along(self.ladder.varies),
            np.array([[each.value for each in row] for row in results]),
            along(printed),
            along(held),
            list(map(along, arguments)),
            np.array([np.median([each.tolerance for each in row]) for row in results]),
            question.in_expectation,
            counts_steps=isinstance(expanded(question.quantity), First),
            magnified=np.array([self._magnified(*each) for each in zip(rungs, results, strict=True)]) / 1000,
        )
