"""The ladders of one order: towards its limit, at greater depths, and in its other parameters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import sympy

from theorycheck.checks.check import Asking, Context, together
from theorycheck.checks.rules.depth import DEEPER, Sighting, across_depths
from theorycheck.checks.rules.ruling import FAIL_LEVEL, PASS_LEVEL, Ruling, unsettled
from theorycheck.checks.sampling import budget
from theorycheck.checks.sampling.placing import regime_of
from theorycheck.checks.sampling.samples import Undecidable
from theorycheck.checks.scaling.climbing import Climbed, Climber
from theorycheck.checks.scaling.rule import GROWTH, grown_over
from theorycheck.checks.scaling.rungs import Question
from theorycheck.errors import InputError
from theorycheck.settings.ladder import FEWEST_RUNGS, Ladder
from theorycheck.settings.setting import Family, Setting
from theorycheck.terms.printing.plain import figure
from theorycheck.terms.symbols import Parameter
from theorycheck.terms.values import value

_SHARE_OF_ANOTHER = 1 / 8


@dataclass(frozen=True)
class Along:
    """The ruling on one parameter, with the ladder that decided it first."""

    ruling: Ruling
    climbs: Sequence[Climbed] = ()


def _told(climbed: Climbed) -> Ruling:
    reason = f"{climbed.span}, {climbed.ruling.reason}" + f" ({climbed.note})" * bool(climbed.note)
    return replace(climbed.ruling, reason=reason)


def _at_greater_depths(
    question: Question, factors: Sequence[Fraction], first: Climbed, context: Context
) -> Asking[Along]:
    """Only a failure needs them. Past the profile's own depths, they count while they can be decided."""
    ruling, climbs = _told(first), [first]
    if ruling.verdict != "fail" or not context.needs_depths(regime_of(first.rungs, context, placed=True)):
        return Along(ruling, climbs)
    for depth in (*context.profile.depths[1:], *DEEPER) if isinstance(question.on, Family) else ():
        added, last = depth in DEEPER, climbs[-1]
        share = _SHARE_OF_ANOTHER if added else 1
        climber = Climber(
            question, first.ladder, context, depth, PASS_LEVEL, share, first.rising, optional=added
        )
        try:
            longer = budget.longest(last.results[: len(factors)][-1]) * depth / last.depth
            allowed = share * context.profile.work / 8
            if added and budget.work(climber.settings(factors)[-1], longer) > allowed:
                break
            climbed = yield from climber.to_the_end(factors)
        except (InputError, Undecidable):
            break
        if climbed.ruling.verdict != "inconclusive" or not added:
            climbs.append(climbed)
        if climbed.ruling.verdict != "fail":
            break
    sightings = [
        Sighting(x.depth, x.ruling.verdict == "fail", int(x.ruling.verdict != "pass")) for x in climbs
    ]
    found = across_depths(sightings, ruling)
    if found.verdict != "fail":
        found = replace(found, reason=f"{first.span}, {found.reason}")
    return Along(found, climbs)


def _one_way(
    question: Question, ladder: Ladder, factors: Sequence[Fraction], context: Context, level: float
) -> Asking[Along]:
    first = yield from Climber(question, ladder, context, context.profile.depths[0], level).to_the_end(
        factors
    )
    return (yield from _at_greater_depths(question, factors, first, context))


def to_its_limit(question: Question, ladder: Ladder, context: Context, level: float) -> Asking[Along]:
    """If it is not clear which end the claim is about, both are climbed, and must agree."""
    ends = Climber(question, ladder, context, context.profile.depths[0]).settings(ladder.steps)
    ways = ladder.ways(value(ladder.varies, ends[0].point), value(ladder.varies, ends[-1].point))
    found = yield from together([_one_way(question, ladder, each, context, level) for each in ways])
    if len(found) == 1:
        return found[0]
    reasons = "; ".join(each.ruling.reason for each in found)
    climbs = [climbed for each in found for climbed in each.climbs]
    if found[0].ruling.verdict == found[1].ruling.verdict:
        return Along(replace(found[0].ruling, reason=reasons), climbs)
    asked = f"it is not clear whether the claim is about small or large {ladder.name}: {reasons}"
    return Along(unsettled(asked, by=f"towards=0 or towards=oo in the ladder in {ladder.name}"), climbs)


def _runs_away(climbed: Climbed, kind: str, *, main: bool) -> bool:
    """Short of a failure. A ratio that only grows until the parameter's range ends is bounded."""
    if climbed.ruling.verdict == "pass" or len(climbed.rungs) < 2:
        return False
    if len(climbed.rungs) < FEWEST_RUNGS and not climbed.outlook.ended:
        return grown_over(climbed.climb, kind) > GROWTH
    return climbed.outlook.grown > GROWTH if climbed.end == "range" else main or climbed.outlook.grown > 2


def beside(
    question: Question,
    parameter: Parameter,
    factors: Sequence[Fraction],
    context: Context,
    level: float,
    *,
    rising: bool,
    declared: bool,
    main: bool = False,
) -> Asking[Along]:
    """A ladder that the suite did not ask for. Outside a `declared` range it can only withhold a pass.

    If it is the `main` evidence on this parameter, it has the whole budget, and must itself pass.
    """
    share = 1 if main else _SHARE_OF_ANOTHER
    ladder = Ladder(parameter, [1, 4, 16, 64])
    climber = Climber(question, ladder, context, context.profile.depths[0], level, share, rising)
    try:
        climbed = yield from climber.to_the_end(factors)
    except Undecidable:
        return Along(Ruling("pass", ""))
    if climbed.ruling.verdict == "fail" and declared:
        return (yield from _at_greater_depths(question, factors, climbed, context))
    if not _runs_away(climbed, question.order.kind, main=main):
        shown = [climbed] * (climbed.ruling.verdict == "pass")
        return Along(Ruling("pass", climbed.note * (climbed.end == "crash")), shown)
    if len(climbed.rungs) < FEWEST_RUNGS:
        first, last = map(figure, (climbed.climb.sizes / climbed.climb.printed)[[0, -1]])
        jump = unsettled(f"measured / printed goes from {first} to {last}", by="")
        climbed = replace(climbed, outlook=replace(climbed.outlook, ruling=jump))
    told = _told(climbed)
    if declared:
        return Along(told, [climbed])
    by = f"the range of {parameter} that the claim covers, as an assumption, or a ladder in {parameter}"
    return Along(unsettled(f"{told.reason}, but the claim may not cover such {parameter}", by=by), [climbed])


def in_the_others(
    question: Question, moved: set[Parameter], foot: Setting, context: Context
) -> Iterator[Asking[Along]]:
    """Both ways along each parameter of the formula that the trainer takes, and that nothing has `moved`."""
    named = sympy.Tuple(question.quantity, question.order.of).atoms(Parameter) - moved
    others = sorted((x for x in named if x.name in foot.trainer.parameters and foot.point[x.name]), key=str)
    for each in others:
        level, declared = FAIL_LEVEL / (2 * len(others)), each.between is not None
        for rising in (True,) if each.whole else (True, False):  # A count has no limit below.
            yield beside(question, each, [Fraction(1)], context, level, rising=rising, declared=declared)
