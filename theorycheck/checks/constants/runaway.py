"""Whether the value that a constant needs runs away. That is judged as an order, O(1) or Omega(1)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import sympy

from theorycheck.checks.check import Asking, Context, Judgement, sentence, together
from theorycheck.checks.constants.choosing import Chosen
from theorycheck.checks.places import items_of
from theorycheck.checks.rules.ruling import FAIL_LEVEL, unsettled
from theorycheck.checks.sampling.sweep import Sweep
from theorycheck.checks.scaling.check import constant_needed
from theorycheck.checks.scaling.evidence import Ladders
from theorycheck.checks.scaling.ladders import Along, beside, both_ways, others
from theorycheck.checks.scaling.rungs import Question
from theorycheck.settings.setting import Family, Setting
from theorycheck.terms.asymptotic import O, Omega
from theorycheck.terms.formula import Amount
from theorycheck.terms.printing.plain import figure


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


@dataclass(frozen=True)
class Runaway:
    """Of the constants in one check. `foot` is its first setting."""

    chosen: Sequence[Chosen]
    on: Setting | Family
    foot: Setting
    sweep: Sweep
    horizon: Amount | None
    refutable: bool
    """Whether the claim is false if the constant that is measured here runs away."""
    in_expectation: bool = False

    def _ladders(self, chosen: Chosen, context: Context) -> Asking[list[Along]]:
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
        unswept = others(question, swept, self.foot) if chosen.constant.calibrate is not None else []
        level = FAIL_LEVEL / max(2 * len(unswept), 1)
        sideways = [asker for each in unswept for asker in both_ways(question, each, context, level)]
        found = yield from together([*_along_the_sweep(question, self.sweep, context), *sideways])
        against = [each for each in found if each.ruling.verdict != "pass"]
        if self.refutable and chosen.solved:
            return against
        return [
            replace(x, ruling=unsettled(x.ruling.reason, by="a proof")) if x.ruling.verdict == "fail" else x
            for x in against
        ]

    def judged(self, judgement: Judgement, case: int, context: Context) -> Asking[Judgement]:
        """Our value of a constant cannot refute. A needed value that runs away can, or withhold a pass."""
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
        found = yield from together([self._ladders(each, context) for each in self.chosen])
        against = [(chosen, along) for chosen, each in zip(self.chosen, found, strict=True) for along in each]
        worst = min(against, key=lambda pair: pair[1].ruling.verdict != "fail", default=None)
        if worst and (judgement.verdict == "pass" or worst[1].ruling.verdict == "fail"):
            chosen, ruling, climbs = worst[0], worst[1].ruling, worst[1].climbs
            opening = (
                f"no one {chosen.constant} will do"
                if ruling.verdict == "fail"
                else f"one {chosen.constant} may not do"
            )
            return Judgement(
                ruling.verdict,
                sentence(f"{opening}: {ruling.reason}", *needs),
                basis="scaling",
                measured=constant_needed(list(climbs)) or judgement.measured,
                regime=judgement.regime,
                leans=ruling.leans,
                settled_by=ruling.settled_by,
                evidence=Ladders(
                    quantity=f"the {chosen.constant} needed",
                    order="O(1)" if chosen.upwards else "Omega(1)",
                    tolerance=Question.tolerance,
                    in_expectation=self.in_expectation,
                    ladders=[each.evidence(context) for each in climbs],
                    constants=constants,
                    assumption=items_of(context),
                ),
            )
        if judgement.verdict == "fail":
            needs.insert(0, f"that is with our value of {ours}; another may do")
            by = "the authors' value of each constant, or a sweep along which none will do"
            judgement = replace(judgement, verdict="inconclusive", settled_by=by)
        summary = f"{judgement.summary} {sentence(*needs)}".strip()
        return replace(judgement, summary=summary, evidence=judgement.evidence.but(constants=constants))
