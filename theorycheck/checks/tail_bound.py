"""A bound on a probability, against the true probability rather than a simulation."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field

from sympy.core.relational import Relational

from theorycheck.account.account import Account, Section
from theorycheck.account.words import Sentence, counted, rounded, say
from theorycheck.checks.check import Asking, Context, Judgement, Maybe
from theorycheck.checks.places import AtPlaces, Place, items_of, place_of, values
from theorycheck.checks.planting.plantable import Ground, Mutant, Plantable
from theorycheck.checks.planting.restating import Clearance, restated, room_at
from theorycheck.checks.rules.depth import (
    DEPTHS_NEEDED,
    Sighting,
    across_depths,
    holds_from,
    with_that_constant,
)
from theorycheck.checks.rules.ruling import Ruling, unsettled
from theorycheck.checks.sampling.mistakes import require_used
from theorycheck.checks.sampling.placing import regime_of
from theorycheck.checks.sampling.samples import Sample, deeper_points, moved_far, samples
from theorycheck.checks.sampling.scope import from_depth, judged, over
from theorycheck.checks.sampling.sweep import Sweep, cases_of, over_cases, require_values
from theorycheck.errors import InputError
from theorycheck.settings.setting import Family, Setting
from theorycheck.solvers.decision import Decision, Outcome
from theorycheck.solvers.tails.decide import decide_tail, log_probability
from theorycheck.terms.formula import Relation
from theorycheck.terms.operators import expanded, term
from theorycheck.terms.printing.phrase import Phrase, where
from theorycheck.terms.values import Point, symbols_at


class Worked(Place):
    outcome: Outcome
    certificate: Sequence[str]
    log_ratio: Maybe[float] = None
    """Where it is refuted: the logarithm of the factor by which the bound is missed."""


class Tails(AtPlaces):
    shape = "tails"

    points: Sequence[Worked]

    def _decisive(self) -> str:
        broken, tried = [x for x in self.points if x.outcome == "refuted"], len(self.points)
        if not broken:
            proved = sum(each.outcome == "proved" for each in self.points)
            return f"The exact probability meets the bound at {proved} of {counted(tried, 'setting')}."
        found = f"The exact probability breaks the bound at {len(broken)} of {counted(tried, 'setting')}"
        if (excess := broken[0].log_ratio) is None:
            return f"{found}."
        factor = rounded(math.exp(excess)) if excess < 20 else f"10^{excess / math.log(10):.0f}"
        return f"{found}, at the first by a factor of {factor}."

    def account(self, judgement: Judgement) -> Account:
        lines = []
        for each in self.points:
            lines.append(say(f"{each.title}: {each.outcome} (", values(each.parameters), ")"))
            lines += [Sentence([line], indent=2) for line in each.certificate]
        shown = min(self.points, key=lambda each: each.outcome != "refuted")
        return Account(decisive=self._decisive(), sections=[self.setting(shown), Section("Points", lines)])


@dataclass(frozen=True)
class _Decided:
    sample: Sample
    decision: Decision
    sighting: Sighting

    def evidence(self, context: Context) -> Worked:
        place = place_of(self.sample.setting, context)
        worked = Worked(**place, outcome=self.decision.outcome, certificate=self.decision.certificate)
        return worked.but(log_ratio=self.sighting.gap) if math.isfinite(self.sighting.gap) else worked


def _clearance(bound: Relation, point: Point) -> Clearance:
    sides = [expanded(side) for side in (bound.lts, bound.gts)]
    try:
        small, large = (log_probability(side, symbols_at(side, point)) for side in sides)
    except InputError:  # A side is negative.
        return Clearance(point, math.inf, math.nan)
    return Clearance(point, large - small, math.nan)


@dataclass(frozen=True, eq=False)
class TailBound(Plantable):
    """Does `relation`, such as `n * GaussianTail(z) <= 1 / d`, hold at `on`, or at each of its depths?

    Each case of `sweep` must pass.
    """

    planted_as = "tail"
    trains = False

    relation: Relation
    _: KW_ONLY
    on: Setting | Family
    sweep: Sweep = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(term(self.relation), Relational):
            raise InputError(f"{self.id} needs one comparison, not {self.relation}")
        require_values(self.sweep, self.id)

    def phrase(self) -> Phrase:
        return [self.relation, *where(self.relation)]

    def _decided(self, sample: Sample) -> _Decided:
        relation = expanded(self.relation)
        decision = decide_tail(relation, symbols_at(relation, sample.setting.point))
        broken, gap = decision.outcome == "refuted", math.nan
        if broken:
            with suppress(InputError):  # A side is negative.
                lhs, rhs = (log_probability(x, symbols_at(x, sample.setting.point)) for x in relation.args)
                gap = abs(lhs - rhs)
        return _Decided(sample, decision, Sighting(sample.depth, broken, int(broken), gap=gap))

    def _case(self, on: Setting | Family, context: Context) -> tuple[list[_Decided], Ruling]:
        planned = samples(on, context)
        found = list(map(self._decided, planned))
        if any(each.decision.outcome == "undecided" for each in found):
            return found, unsettled(
                "it is undefined, or too close to call, at a point", by="a written proof there"
            )
        deep = context.needs_depths(regime_of([each.setting for each in planned], context))
        holds = Ruling("pass", "the true probability meets the bound at every point tried")
        if deep and isinstance(on, Family):
            with suppress(InputError):  # The distribution is too large to be worked out.
                for each in map(
                    self._decided, deeper_points(on, context, lambda: found[-1].sighting.violated)
                ):
                    if each.decision.outcome == "undecided":
                        break
                    found.append(each)
            depth = holds_from([each.sighting for each in found])
            if depth and self._is_constant(on, depth, context):
                return [x for x in found if x.sample.depth >= depth], with_that_constant(depth, holds)
        sightings = [each.sighting for each in found]
        if not any(each.violated for each in sightings):
            return found, holds
        failure = Ruling("fail", "the true probability breaks the bound")
        return found, across_depths(sightings, failure) if deep else failure

    def _is_constant(self, family: Family, depth: int, context: Context) -> bool:
        """Whether that depth also does far from the values that the family holds."""
        with suppress(InputError):
            far = (
                x.with_constants(context.constants).at(4 * depth) for x in moved_far(family, self.relation)
            )
            return all(self._decided(Sample(each, depth, ())).decision.outcome == "proved" for each in far)
        return False

    def judge(self, context: Context) -> Asking[Judgement]:
        yield []
        require_used(list(self.sweep), self.on, [self.relation], "its sweep")
        by_case = [self._case(self.on.but(case), context) for case in cases_of(self.sweep)]
        decided = [each for of_case, _ in by_case for each in of_case]
        swept = over_cases(self.sweep, [ruling for _, ruling in by_case])
        quoted = [each.decision for each in by_case[swept.quoted][0]]
        proved = sum(each.decision.outcome == "proved" for each in decided)
        told = quoted if len(quoted) <= DEPTHS_NEEDED else [quoted[0], quoted[-1]]
        judgement = Judgement.of(
            swept.ruling,
            swept.opening,
            *(each.summary for each in told),
            swept.ruling.reason,
            basis="counterexample" if any(each.outcome == "refuted" for each in quoted) else "proof",
            measured=f"holds at {proved} of {len(decided)} points",
            regime=regime_of([each.sample.setting for each in decided], context),
            reach=from_depth(of_case[0].sample for of_case, _ in by_case),
            evidence=Tails(points=[each.evidence(context) for each in decided], assumption=items_of(context)),
        )
        return over((each.sample.setting.point for each in decided), judgement)

    def survey(self, context: Context, ground: Ground) -> Asking[tuple[Judgement, Iterable[Mutant]]]:
        judgement = yield from judged(self, context)
        passes = judgement.verdict == "pass"
        room = room_at(self.relation, self.on, self.sweep, context, _clearance) if passes else None
        return judgement, restated(self, "relation", room, ground)
