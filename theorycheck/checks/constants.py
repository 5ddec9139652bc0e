"""A constant that is only said to exist, in a `Probe` or a `MeanBound`.

One value is chosen for a whole sweep. Whether the value that runs need runs away is judged as an order, O(1)
or Omega(1).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.relational import Relational

from theorycheck.checks.check import Asking, Context, Judgement, sentence, together
from theorycheck.checks.places import OurValue, items_of
from theorycheck.checks.rules.ruling import FAIL_LEVEL, unsettled
from theorycheck.checks.sampling.placing import placed
from theorycheck.checks.sampling.samples import (
    Sample,
    Undecidable,
    calibration_round,
    doubts_of,
    measure,
    seeds,
)
from theorycheck.checks.sampling.sweep import Sweep
from theorycheck.checks.scaling.check import constant_needed
from theorycheck.checks.scaling.evidence import Ladders
from theorycheck.checks.scaling.ladders import Along, beside, in_the_others
from theorycheck.checks.scaling.rungs import Question
from theorycheck.runs.request import Measured
from theorycheck.runs.trainer import is_seeded
from theorycheck.settings.setting import Family, Setting
from theorycheck.terms import operators as op
from theorycheck.terms.asymptotic import O, Omega
from theorycheck.terms.exact import undecimal
from theorycheck.terms.formula import Amount, Formula, Quantity, Relation
from theorycheck.terms.printing.plain import figure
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


def _weakens_upwards(relation: Relation, constant: Constant) -> bool:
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


def _along_the_sweep(question: Question, sweep: Sweep, context: Context) -> Iterator[Asking[Along]]:
    """The claim covers the swept values, and is taken to go on from them away from 1."""
    level = FAIL_LEVEL / (2 * max(len(sweep), 1))
    for parameter, written in sweep.items():
        values = sorted({number for each in written if (number := parameter.read(each)) > 0})
        for ordered in (values, values[::-1])[: 2 - parameter.whole] if len(values) > 1 else ():
            rising, foot = ordered is values, replace(question, on=question.on.but({parameter: ordered[0]}))
            if not parameter.whole and (ordered[-1] <= 1 if rising else ordered[-1] >= 1):
                continue
            to_a_limit = parameter.whole or (ordered[0] >= 1 if rising else ordered[0] <= 1)
            factors = [each / ordered[0] for each in ordered]
            yield beside(
                foot, parameter, factors, context, level, rising=rising, declared=to_a_limit, main=to_a_limit
            )


@dataclass
class Calibrator:
    """Of the constants in one check. `feet` has the first setting of each case of its sweep."""

    relation: Relation
    on: Setting | Family
    sweep: Sweep
    feet: Sequence[Setting]
    horizon: Amount | None
    context: Context
    in_expectation: bool = False
    chosen: Sequence[Chosen] = ()

    def _on_other_seeds(self, quantity: Quantity, setting: Setting) -> Asking[list[Measured]]:
        count = self.context.profile.calibration_runs if is_seeded(setting.trainer) else 1
        planned = Sample(setting, 1, seeds(self.context, count, _FIRST_SEED))
        sample = yield from placed(planned, self.horizon, self.context, averaged=False)
        return (yield from measure(quantity, setting, sample.seeds, self.horizon))

    def _chosen(self, constant: Constant) -> Asking[Chosen]:
        relation, feet = self.relation, self.feet
        upwards, alone = _weakens_upwards(relation, constant), relation.atoms(Constant) == {constant}
        solved = _solved(op.expanded(relation), constant, upwards=upwards) if alone else None
        solved = solved if solved is not None and solved.has(Observable) else None
        worst, quantity = max if upwards else min, constant.calibrate
        if quantity is None and len(feet) > 1:
            quantity = solved
        results = yield from together(
            [self._on_other_seeds(quantity, x) for x in feet if quantity is not None]
        )
        doubts = doubts_of([each for of_case in results for each in of_case])
        needed = [] if doubts else [worst(each.value for each in of_case) for of_case in results]
        if constant.calibrate is None:
            values = [Fraction(f"{value(constant.value, each.point):.15g}") for each in feet]
        elif doubts or not (upwards or min(needed) > 0):
            raise Undecidable(f"{constant} could not be calibrated: {doubts or 'no positive value will do'}")
        else:
            safe = max(worst(needed), 0) * _MARGIN ** (1 if upwards else -1)
            values = [Fraction(f"{safe:.2g}")] * len(feet)
        if needed and solved is not None:
            return Chosen(constant, upwards, values, needed, solved, solved=True)
        return Chosen(constant, upwards, values, needed, quantity if needed else None, solved=False)

    def choose(self) -> Asking[list[Point]]:
        """Their values in each case."""
        askers: list[Asking[Any]] = [self._chosen(x) for x in sorted(self.relation.atoms(Constant), key=str)]
        _, *self.chosen = yield from together([calibration_round(), *askers])
        return [{x.constant.name: x.values[case] for x in self.chosen} for case in range(len(self.feet))]

    def _ladders(self, chosen: Chosen, *, refutable: bool) -> Asking[list[Along]]:
        if chosen.quantity is None:
            return []
        question = Question(
            sympy.Max(chosen.quantity, 0, evaluate=False),
            (O if chosen.upwards else Omega)(sympy.S.One),
            self.on.but({each: values[0] for each, values in self.sweep.items()}),
            self.horizon,
            in_expectation=self.in_expectation,
        )
        swept = {each for each, values in self.sweep.items() if len(values) > 1}
        calibrated = chosen.constant.calibrate is not None
        sideways = in_the_others(question, swept, self.feet[0], self.context) if calibrated else ()
        found = yield from together([*_along_the_sweep(question, self.sweep, self.context), *sideways])
        against = [each for each in found if each.ruling.verdict != "pass"]
        if refutable and chosen.solved:
            return against
        return [
            replace(x, ruling=unsettled(x.ruling.reason, by="a proof")) if x.ruling.verdict == "fail" else x
            for x in against
        ]

    def judged(self, judgement: Judgement, case: int, *, refutable: bool) -> Asking[Judgement]:
        """Our value of a constant cannot refute. A needed value that runs away can, or withhold a pass.

        The claim is `refutable` if it is false once the constant that is measured here runs away.
        """
        if not self.chosen:
            return judgement
        ours = ", ".join(each.constant.name for each in self.chosen)
        constants = {each.constant.name: each.evidence(case) for each in self.chosen}
        needs = [
            f"on other seeds, the cases need {each.constant} to be at {'least' if each.upwards else 'most'} "
            + ", ".join(map(figure, each.needed))
            for each in self.chosen
            if len(each.needed) > 1
        ]
        found = yield from together([self._ladders(each, refutable=refutable) for each in self.chosen])
        against = [(chosen, along) for chosen, each in zip(self.chosen, found, strict=True) for along in each]
        worst = min(against, key=lambda pair: pair[1].ruling.verdict != "fail", default=None)
        if worst and (judgement.verdict == "pass" or worst[1].ruling.verdict == "fail"):
            chosen, ruling, climbs = worst[0], worst[1].ruling, worst[1].climbs
            doubt = "no one {} will do" if ruling.verdict == "fail" else "one {} may not do"
            return Judgement.of(
                ruling,
                f"{doubt.format(chosen.constant)}: {ruling.reason}",
                *needs,
                basis="scaling",
                measured=constant_needed(list(climbs)) or judgement.measured,
                regime=judgement.regime,
                evidence=Ladders(
                    quantity=f"the {chosen.constant} needed",
                    order="O(1)" if chosen.upwards else "Omega(1)",
                    tolerance=Question.tolerance,
                    in_expectation=self.in_expectation,
                    ladders=[each.evidence(self.context) for each in climbs],
                    constants=constants,
                    assumption=items_of(self.context),
                ),
            )
        if judgement.verdict == "fail":
            needs.insert(0, f"that is with our value of {ours}; another may do")
            by = "the authors' value of each constant, or a sweep along which none will do"
            judgement = replace(judgement, verdict="inconclusive", settled_by=by)
        summary = f"{judgement.summary} {sentence(*needs)}".strip()
        return replace(judgement, summary=summary, evidence=judgement.evidence.but(constants=constants))
