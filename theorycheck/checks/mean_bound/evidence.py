"""What a bound in expectation found: each run's value, with the mean of both sides."""

import math
from collections.abc import Sequence
from statistics import fmean

from theorycheck.account.account import Account, Section, Table
from theorycheck.account.picture import ACROSS, Chart, Marks, Picture, in_rows
from theorycheck.account.words import counted
from theorycheck.checks.check import Judgement, Maybe
from theorycheck.checks.intervals import INTERVAL, ONE_SIDED, averaged, mean_and_reach
from theorycheck.checks.places import Runs, WithConstants, both_sides, what_differs
from theorycheck.checks.probe.batch import Sides, relative_margin
from theorycheck.checks.sampling.sweep import ALIKE


class BothSides(Runs):
    """In each run of one case."""

    time: Maybe[float] = None
    """Of a bound for all t: the time of least room."""
    lhs: Sequence[float]
    rhs: Sequence[float]


class Means(WithConstants):
    shape = "means"

    sides: Sides
    swept: Sequence[str]
    means: Sequence[BothSides]

    def _chart(self, case: BothSides) -> Chart:
        seeds, columns = case.each_seed, (case.lhs, case.rhs)
        ends, varying = (seeds[0], seeds[-1]), [each for each in columns if min(each) < max(each)]
        series: list[Marks] = []
        for name, values, outwards in zip(self.sides.labels, columns, (math.inf, -math.inf), strict=True):
            if min(values) < max(values):
                series.append(Marks(name, seeds, values, form="dots" if values is varying[0] else "rings"))
                series.append(averaged(f"mean of {name}", ends, [values] * 2))
            elif varying and self.sides.sign:
                beyond, breaks = [self.sides.sign * outwards] * 2, "a mean here breaks the bound"
                series.append(Marks(breaks, ACROSS, (), low=values[:2], high=beyond, form="shade"))
                series.append(Marks(f"bound: {name}", ACROSS, values[:2], form="rule"))
            else:
                series.append(Marks(name, ends, [fmean(values)] * 2))
        when = "" if case.time is None else f"t = {case.time:,.0f}, the time of least room"
        return Chart("; ".join(filter(None, [case.only(self.swept), when])), "seed", "value", series)

    def _pictures(self) -> list[Picture]:
        """There is none if some run of every case gave no value."""
        whole = [each for each in self.means if all(map(math.isfinite, (*each.lhs, *each.rhs)))]
        if not whole:
            return []
        first, lost = whole[0], len(self.means) - len(whole)
        counts = list(dict.fromkeys(counted(len(each.lhs), "run") for each in whole))
        caption = [
            "A mark is one run. The claim is about the means, so a run may lie past the bound.",
            f"A band is the {INTERVAL}.",
            f"{' or '.join(counts)} in each case, on {first.setting}."
            if self.swept
            else f"{counts[0]}, on {first.setting}, from {first.seed_words}.",
            f"Not drawn: {counted(lost, 'case')} in which a run gave no value." * bool(lost),
        ]
        charts = list(map(self._chart, whole))
        return [Picture("Both sides of the bound, with their means.", caption, in_rows(charts))]

    def _decisive(self) -> str:
        """Of the case with least room."""
        whole = [each for each in self.means if all(map(math.isfinite, (*each.lhs, *each.rhs)))]
        if not whole:
            return "Some runs gave no value."

        def room(case: BothSides) -> float:
            lhs, rhs = fmean(case.lhs), fmean(case.rhs)
            return relative_margin(self.sides.sign * (lhs - rhs) or -abs(lhs - rhs), lhs, rhs)

        case = min(whole, key=room)
        found = both_sides(fmean(case.lhs), fmean(case.rhs))
        return f"On average over {counted(len(case.lhs), 'run')}, {found}."

    def account(self, judgement: Judgement) -> Account:
        rows = [
            (apart, each.span, mean_and_reach(each.lhs), self.sides.relation, mean_and_reach(each.rhs))
            for each, apart in zip(self.means, what_differs(self.means), strict=True)
        ]
        table = Table(["at", "seeds", "left side", "claimed", "right side"], rows)
        setting = self.setting(self.means[0], " in the first case" * (len(self.means) > 1))
        return Account(
            brief=judgement.measured.removesuffix(ALIKE),
            decisive=self._decisive(),
            remarks=self.our_values,
            place=self.take(self.means[0], without=self.swept),
            sections=[setting, Section(f"Means, {ONE_SIDED}", [table])],
            pictures=self._pictures(),
        )
