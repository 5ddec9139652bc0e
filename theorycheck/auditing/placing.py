"""Settings against the assumption, as results."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from fractions import Fraction

from theorycheck.auditing.suite.suite import Suite
from theorycheck.profiles import Profile
from theorycheck.report.model import AssumptionResult, ItemResult, Piece, SettingResult
from theorycheck.settings.assumption import Assumption, Item, PlacedItem
from theorycheck.settings.setting import Family, Setting
from theorycheck.solvers.feasible.solve import NoPoint
from theorycheck.terms.printing.phrase import typeset
from theorycheck.terms.symbols import Parameter


def numbers(setting: Setting) -> dict[str, int | float]:
    return {name: int(x) if x.denominator == 1 else float(x) for name, x in sorted(setting.point.items())}


def _item(result: PlacedItem, item: Item) -> ItemResult:
    lines = [[Piece(text=text, math=math) for text, math in line] for line in typeset([item.at_depth(1)])]
    return ItemResult(**asdict(result), typeset=lines)


def placed(setting: Setting, assumption: Assumption) -> SettingResult:
    placement = assumption.place(setting.point)
    return SettingResult(
        name=setting.name,
        about=setting.about,
        inside=placement.inside,
        depth=placement.depth,
        parameters=numbers(setting),
        exact=setting.written(),
        items=[_item(*pair) for pair in zip(placement.items, assumption.items, strict=True)],
    )


def solve(family: Family, held: Mapping[Parameter, Fraction], depth: int) -> Setting:
    """The family's point with `held` fixed. Its own values and preferences give way if they must."""
    wanted = family.but(held)
    relations = family.inside.relations(depth, wanted.point).values()
    free = set().union(*(relation.free_symbols for relation in relations)) - set(held)
    loosened = replace(
        wanted, values={each: value for each, value in wanted.values.items() if each not in free}
    )
    for attempt in (wanted, loosened, replace(wanted, given={})):
        with suppress(NoPoint):
            return attempt.at(depth)
    return replace(loosened, given={}).at(depth)


def _named_settings(suite: Suite, assumption: Assumption, profile: Profile) -> Iterator[Setting]:
    for each in suite.settings:
        if isinstance(each, Setting):
            yield each
            continue
        for depth in profile.depths:
            with suppress(NoPoint):  # The checks that wanted it say so.
                yield replace(each, inside=assumption).at(depth)


def assumption_result(
    suite: Suite, constants: Mapping[str, Fraction], profile: Profile
) -> AssumptionResult | None:
    if suite.assumption is None:
        return None
    assumption = suite.assumption.with_constants(constants)
    return AssumptionResult(
        id=assumption.id,
        convention=assumption.convention,
        definitions=assumption.definitions(),
        settings=[placed(setting, assumption) for setting in _named_settings(suite, assumption, profile)],
    )
