"""A setting as evidence: its exact values, and how it stands with each item of the assumption."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from theorycheck.account.account import Adverse, Cell, Section, Table
from theorycheck.account.words import (
    Math,
    Sentence,
    Words,
    assignments,
    counted,
    listing,
    name,
    say,
    slack,
    told_apart,
)
from theorycheck.checks.check import Context, Datum, Evidence, Maybe
from theorycheck.checks.sampling.samples import Sample
from theorycheck.settings.setting import Setting
from theorycheck.terms.printing import notation
from theorycheck.terms.printing.plain import text

_ROUNDING = 1.05


class Place(Datum):
    setting: str = ""
    parameters: dict[str, str]
    inside: bool | None = None
    depth: int | None = None
    misses: Sequence[str] = ()
    factors: Sequence[float] = ()
    """For each item of the assumption, its large side over its small side."""

    @property
    def title(self) -> str:
        depth = f"depth {self.depth}" if self.depth else "outside" * (self.inside is False)
        return ", ".join(filter(None, [self.setting, depth]))

    def only(self, names: Sequence[str]) -> str:
        return assignments({each: self.parameters[each] for each in names})


class Runs(Place):
    """A place, with the first and the last of the seeds that were run there."""

    seeds: tuple[int, int]
    outside_seeds: Sequence[int] = ()
    """Those whose data put them outside the assumption."""

    @property
    def each_seed(self) -> list[int]:
        return sorted({*range(self.seeds[0], self.seeds[1] + 1)} - {*self.outside_seeds})

    @property
    def span(self) -> str:
        return "{} to {}".format(*self.seeds)

    @property
    def seed_words(self) -> str:
        return f"seed {self.seeds[0]}" if self.seeds[0] == self.seeds[1] else f"seeds {self.span}"


def runs_by_depth(counts: Sequence[tuple[int, Place]]) -> str:
    """Such as "59 runs at depth 1 and 3 runs at depth 2, on plain-gd". Cases that are alike are said once."""
    each = (counted(runs, "run") + f" at depth {place.depth}" * bool(place.depth) for runs, place in counts)
    return f"{listing(dict.fromkeys(each))}, on {counts[0][1].setting}"


def _as_asked(depth: int | None) -> int | None:
    """A point sought at depth 4096 may have 4098 to spare, since its counts are whole. It has both depths."""
    if depth is None:
        return None
    power = 1 << depth.bit_length() - 1
    return power if depth <= _ROUNDING * power else depth


def place_of(setting: Setting, context: Context) -> dict[str, Any]:
    """The fields of a `Place`."""
    fields: dict[str, Any] = {"setting": setting.name, "parameters": setting.written()}
    if context.assumption is not None:
        placement = context.assumption.place(setting.point)
        fields |= {
            "inside": placement.inside,
            "depth": _as_asked(placement.depth),
            "misses": placement.misses,
        }
        fields["factors"] = [float(f"{item.slack:.3g}") for item in placement.items]
    return fields


def runs_of(sample: Sample, context: Context) -> dict[str, Any]:
    """The fields of `Runs`."""
    first, last = sample.seeds[0], sample.seeds[-1]
    fields = place_of(sample.setting, context) | {"seeds": (first, last)}
    if outside := sorted({*range(first, last + 1)} - {*sample.seeds}):
        fields["outside_seeds"] = outside
    return fields if sample.inside else fields | {"inside": False}


def what_differs(places: Sequence[Place]) -> list[Math]:
    """What sets each place apart from the others at its depth."""

    def varies(place: Place, parameter: str) -> bool:
        return len({each.parameters.get(parameter) for each in places if each.depth == place.depth}) > 1

    return [Math(place.only([each for each in place.parameters if varies(place, each)])) for place in places]


def values(point: Mapping[str, str]) -> Math:
    try:
        latex = r",\ ".join(f"{notation.name(key)} = {notation.number(x)}" for key, x in point.items())
    except notation.NoNotation:
        latex = ""
    return Math(assignments(point), latex)


def both_sides(lhs: float, rhs: float) -> str:
    if lhs == rhs:
        return f"both sides round to {lhs:.3g}"
    return "the left side is {} and the right side {}".format(*told_apart(lhs, rhs, spare=1))


class Items(Datum):
    id: str
    items: dict[str, str]
    definitions: str = ""


def items_of(context: Context) -> Items | None:
    if (assumption := context.assumption) is None:
        return None
    items = {item.id: text(item.at_depth(1)) for item in assumption.items}
    return Items(id=assumption.id, items=items, definitions=assumption.definitions())


class AtPlaces(Evidence):
    """Evidence from settings. The items of the assumption are given once, for all of them."""

    assumption: Maybe[Items] = None

    def at_a_setting(self, place: Place) -> str:
        """How a sentence about a witness opens."""
        assumption = name(self.assumption.id) if self.assumption else "the assumption"
        return f"At a setting that meets {assumption}" if place.inside else "At one setting"

    def take(self, place: Place, without: Sequence[str] = ()) -> Words:
        """Where a witness is."""
        assumption = f"{name(self.assumption.id) if self.assumption else 'the assumption'} as we read it"
        met = {True: f", which meets {assumption}.", False: f", which is outside {assumption}.", None: "."}
        held = {key: number for key, number in place.parameters.items() if key not in without}
        return say("Take ", values(held), met[place.inside]) if held else ""

    def setting(self, place: Place, which: str = "") -> Section:
        blocks: list[Words | Table] = [say(values(place.parameters))]
        if not (self.assumption and place.factors):
            blocks += [f"It misses {listing(place.misses)}."] * bool(place.misses)
            return Section(f"Setting{which}: {place.title}", blocks)
        rows: list[list[Cell]] = []
        for (item, formula), factor in zip(self.assumption.items.items(), place.factors, strict=True):
            missed = item in place.misses
            words = slack(factor, applies=missed or not math.isnan(factor), holds=not missed)
            rows.append([item, Math(formula), Adverse(words) if missed else words])
        blocks.append(Table([self.assumption.id, "item", "large side / small side"], rows))
        if self.assumption.definitions:
            blocks.append(say("Here ", Math(self.assumption.definitions), "."))
        return Section(f"Hypotheses{which}: {place.title}", blocks)


class OurValue(Datum):
    value: float
    why: str
    needed: Sequence[float] = ()
    """By each case of a sweep, on other seeds."""
    upwards: bool = True
    """Whether a larger value claims less."""


class WithConstants(AtPlaces):
    constants: Mapping[str, OurValue] = {}

    @property
    def our_values(self) -> list[Sentence]:
        return [
            say("Our constant ", values({name: str(each.value)}), f": {each.why}.")
            for name, each in self.constants.items()
        ]
