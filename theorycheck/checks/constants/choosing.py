"""A constant that is only said to exist: the value that each run needs, and one value for a whole sweep."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.relational import Relational

from theorycheck.checks.check import Asking, Context, together
from theorycheck.checks.constants.evidence import OurValue
from theorycheck.checks.sampling.placing import placed
from theorycheck.checks.sampling.samples import (
    Sample,
    Undecidable,
    calibration_round,
    doubts_of,
    measure,
    seeds,
)
from theorycheck.runs.request import Measured
from theorycheck.runs.trainer import is_seeded
from theorycheck.settings.setting import Setting
from theorycheck.terms import operators as op
from theorycheck.terms.exact import undecimal
from theorycheck.terms.formula import Amount, Formula, Quantity, Relation
from theorycheck.terms.symbols import Constant, Observable
from theorycheck.terms.values import Point, value

_FIRST_SEED = 50_000
"""Calibration has seeds that no verdict uses."""
_MARGIN = 2


def _as_positive(formula: Formula, constant: Constant) -> Formula:
    """Every symbol and every measured part as a positive number, so that sympy can tell a sign."""
    if isinstance(formula, op.Reduction | op.At) and formula.has(constant):
        return _as_positive(formula.args[0], constant)
    if isinstance(formula, op.Operator | sympy.Symbol):
        return sympy.Symbol(str(formula), positive=True)
    return formula.func(*(_as_positive(each, constant) for each in formula.args)) if formula.args else formula


def _slope(comparison: Relation, constant: Constant) -> Quantity:
    room = _as_positive(undecimal(comparison.gts - comparison.lts), constant)
    return sympy.factor_terms(room.diff(_as_positive(constant, constant)))


def _comparisons(relation: Relation, constant: Constant) -> Iterator[Relation]:
    if isinstance(relation, Relational):
        yield from [relation] * (relation.has(constant) and relation.rel_op not in ("==", "!="))
    elif isinstance(relation, op.Quantifier | sympy.And | sympy.Or):
        for part in relation.args:
            yield from _comparisons(part, constant)


def weakens_upwards(relation: Relation, constant: Constant) -> bool:
    """Whether a larger value claims less. That is the default, where the formula does not tell."""
    slopes = [_slope(each, constant) for each in _comparisons(op.expanded(relation), constant)]
    return not slopes or not all(each.is_negative for each in slopes)


def _solved(relation: Relation, constant: Constant, *, upwards: bool) -> Quantity | None:
    """The value at which the relation just holds on a run, if the relation can be solved for it."""
    if isinstance(relation, op.ForAll) and not relation.args[2].has(constant):
        inner = _solved(relation.body, constant, upwards=upwards)
        return inner if inner is None else (op.MaxOver if upwards else op.MinOver)(inner, *relation.args[1:])
    if not isinstance(relation, Relational) or relation.rel_op in ("==", "!="):
        return None
    slope = _slope(relation, constant)
    hidden = any(each.has(constant) for each in relation.atoms(op.Operator))
    if hidden or not (slope.is_positive or slope.is_negative):
        return None
    opaque = {
        each: sympy.Dummy(positive=each == constant or None)
        for each in relation.atoms(op.Operator, sympy.Symbol)
    }
    room = (relation.gts - relation.lts).xreplace(opaque)
    unknown, back = opaque[constant], {dummy: each for each, dummy in opaque.items()}
    if not (rate := room.diff(unknown)).has(unknown):
        return (-room.xreplace({unknown: sympy.S.Zero}) / rate).xreplace(back)
    try:
        found = sympy.solve(undecimal(room), unknown) if room.count(unknown) == 1 else []
    except NotImplementedError:
        return None
    return found[0].xreplace(back) if len(found) == 1 else None


@dataclass(frozen=True)
class Chosen:
    constant: Constant
    upwards: bool
    values: Sequence[Fraction]
    """The value used in each case."""
    needed: Sequence[float]
    """What each case needs, on the seeds of the calibration. Empty if that is not known."""
    quantity: Quantity | None
    """What a run needs, or None."""
    solved: bool
    """Whether `quantity` comes from the relation itself, and not from `calibrate`."""

    def evidence(self, case: int) -> OurValue:
        found = OurValue(value=float(self.values[case]), why=self.constant.about)
        return found.but(needed=list(self.needed), upwards=self.upwards) if self.needed else found


def _on_other_seeds(
    quantity: Quantity, setting: Setting, horizon: Amount | None, context: Context
) -> Asking[list[Measured]]:
    count = context.profile.calibration_runs if is_seeded(setting.trainer) else 1
    sample = yield from placed(
        Sample(setting, 1, seeds(context, count, _FIRST_SEED)), horizon, context, averaged=False
    )
    return (yield from measure(quantity, setting, sample.seeds, horizon))


def _chosen(
    constant: Constant,
    relation: Relation,
    settings: Sequence[Setting],
    horizon: Amount | None,
    context: Context,
) -> Asking[Chosen]:
    upwards, alone = weakens_upwards(relation, constant), relation.atoms(Constant) == {constant}
    solved = _solved(op.expanded(relation), constant, upwards=upwards) if alone else None
    solved = solved if solved is not None and solved.has(Observable) else None
    worst, quantity = max if upwards else min, constant.calibrate
    if quantity is None and len(settings) > 1:
        quantity = solved
    asked = [_on_other_seeds(quantity, each, horizon, context) for each in settings if quantity is not None]
    results = yield from together(asked)
    doubts = doubts_of([each for of_case in results for each in of_case])
    needed = [] if doubts else [worst(each.value for each in of_case) for of_case in results]
    if constant.calibrate is None:
        values = [Fraction(f"{value(constant.value, each.point):.15g}") for each in settings]
    elif doubts or not (upwards or min(needed) > 0):
        raise Undecidable(f"{constant} could not be calibrated: {doubts or 'no positive value will do'}")
    else:
        values = [Fraction(f"{max(worst(needed), 0) * _MARGIN ** (1 if upwards else -1):.2g}")] * len(
            settings
        )
    if needed and solved is not None:
        return Chosen(constant, upwards, values, needed, solved, solved=True)
    return Chosen(constant, upwards, values, needed, quantity if needed else None, solved=False)


def choose(
    relation: Relation, settings: Sequence[Setting], horizon: Amount | None, context: Context
) -> Asking[list[Chosen]]:
    """`settings` has one for each case of a sweep."""
    constants = sorted(relation.atoms(Constant), key=str)
    askers: list[Asking[Any]] = [_chosen(each, relation, settings, horizon, context) for each in constants]
    _, *chosen = yield from together([calibration_round(), *askers])
    return chosen


def in_case(chosen: Sequence[Chosen], case: int) -> Point:
    return {each.constant.name: each.values[case] for each in chosen}
