"""What ladders found: each on logarithmic axes, with the printed slope beside the fitted one."""

import math
import re
import statistics
from collections.abc import Sequence
from typing import Literal

from theorycheck.account.account import Account, Section, Table
from theorycheck.account.picture import Chart, Marks, Picture, in_rows
from theorycheck.account.words import between, cell, counted, label, listing, rounded, say
from theorycheck.checks.check import Datum, Judgement
from theorycheck.checks.places import Place, WithConstants, values
from theorycheck.verdicts import Verdict

EXPONENTS = "exponents, measured (printed): "

# A ladder alone has no verdict, so it is not given a verdict's words.
_OUTCOMES = {"pass": "agrees", "fail": "disagrees", "inconclusive": "unresolved"}
_ONE_SIDED = {
    "O": "O is an upper bound, so the runs may fall below the printed line by any amount.",
    "Omega": "Omega is a lower bound, so the runs may rise above the printed line by any amount.",
}


class Rung(Place):
    value: float
    """Of what the ladder moves."""
    printed: float
    measured: Sequence[float]
    """In each run."""
    steps: int

    def typical(self, *, plain: bool) -> float:
        if not all(map(math.isfinite, self.measured)):
            return math.nan
        mean = statistics.fmean if plain or min(self.measured) <= 0 else statistics.geometric_mean
        return mean(self.measured)


class Fitted(Datum):
    """One ladder. It has no `rule` and no exponents if its numbers are not all positive."""

    parameter: str
    depth: int
    verdict: Verdict
    reason: str
    constant: float = math.nan
    """What the order needs at the last rung."""
    rungs: Sequence[Rung]
    rule: Literal["exponent", "bounded ratio"] | None = None
    measured_exponent: float = math.nan
    printed_exponent: float = math.nan
    exponent_reach: float = math.nan

    def _slopes(self, xs: Sequence[float], means: Sequence[float]) -> tuple[str, list[Marks]]:
        """In words, and as lines. The printed one has no constant, so it meets the runs at the first rung."""
        if self.rule is None:
            return "no slope can be fitted", []
        moved = [means[0] * rung.printed / self.rungs[0].printed for rung in self.rungs]
        printed = Marks("printed slope", xs, moved, form="guide")
        if self.rule != "exponent":
            return "the formula moves only as a logarithm", [printed]
        slope, offset = statistics.linear_regression(list(map(math.log, xs)), list(map(math.log, means)))
        fitted = Marks("fitted slope", xs, [math.exp(offset + slope * math.log(x)) for x in xs], form="guide")
        words = f"slope {self.measured_exponent:z.2f} ± {self.exponent_reach:.2f}"
        return f"{words}, printed {self.printed_exponent:zg}".replace("-", "−"), [fitted, printed]

    def chart(self, y: str, bound: str, *, name_depth: bool, plain: bool) -> Chart:
        xs, seeds = [rung.value for rung in self.rungs], [rung.measured for rung in self.rungs]
        means = [rung.typical(plain=plain) for rung in self.rungs]
        slopes, lines = self._slopes(xs, means)
        outcome = _OUTCOMES[self.verdict]
        if bound in _ONE_SIDED and lines and self.verdict == "pass":
            # Slopes of 1 and 3 do not agree, though the one may keep to the bound of the other.
            ratio = means[-1] / lines[-1].ys[-1]
            within = ratio <= 1 if bound == "O" else ratio >= 1
            outcome = "within the bound" if within else "within a constant factor"
        return Chart(
            f"along {self.parameter}{f', depth {self.depth}' * name_depth}: {outcome}\n{slopes}",
            f"{self.parameter} ({'rising' if xs[-1] > xs[0] else 'falling'} to the limit)",
            y,
            [Marks("mean, and each seed", xs, means, seeds=seeds, form="points"), *lines],
            x_scale="log",
            y_scale="linear" if any(value <= 0 for rung in seeds for value in rung) else "log",
            shares_y=False,
        )

    def ratios(self, *, plain: bool) -> list[float]:
        """Measured over printed, at each rung."""
        return [x.typical(plain=plain) / x.printed if x.printed else math.nan for x in self.rungs]

    def drifting(self, constant: str, *, plain: bool) -> str:
        """`constant` names what is measured, if that is a constant which the paper leaves open."""
        (first, *_, last), ratios = self.rungs, self.ratios(plain=plain)
        unit = " times the printed formula" * (not constant)
        moves = f"{'rises' if last.value > first.value else 'falls'} from {rounded(first.value)}"
        return (
            f"As {self.parameter} {moves} to {rounded(last.value)}, {constant or 'our measurement'} goes "
            f"from {rounded(ratios[0])} to {rounded(ratios[-1])}{unit}."
        )

    def section(self) -> Section:
        rows = []
        for rung in self.rungs:
            mean = statistics.fmean(rung.measured)
            ratio = mean / rung.printed if rung.printed else math.nan
            rows.append([*map(cell, (rung.value, mean, rung.printed, ratio)), f"{rung.steps:,}"])
        return Section(
            f"Along {self.parameter}, at depth {self.depth}: {self.verdict}",
            [
                say("From ", values(self.rungs[0].parameters), f"; {self.reason}."),
                Table([self.parameter, "mean measured", "printed", "ratio", "steps"], rows),
            ],
        )


class Ladders(WithConstants):
    shape = "ladders"

    quantity: str
    order: str
    tolerance: float
    in_expectation: bool = False
    ladders: Sequence[Fitted]

    def _picture(self) -> Picture:
        y, plain = label(self.quantity, "measured quantity"), self.in_expectation
        deeper = len({each.depth for each in self.ladders}) > 1
        bound = self.order.partition("(")[0].removesuffix("~")
        rungs = [rung for each in self.ladders for rung in each.rungs]
        measured = [value for rung in rungs for value in rung.measured]
        lost = sum(not math.isfinite(value) for value in measured)
        # A trainer with no randomness is run once, and its value stands for every seed.
        alike = all(len(set(rung.measured)) == 1 for rung in rungs)
        count = "One value" if alike else counted(len(rungs[0].measured), "seed")
        caption = [
            f"{count} a rung, on {rungs[0].setting}.",
            "Axes are logarithmic"
            + " and means geometric" * (not plain)
            + (", where values are positive." if min(measured) <= 0 else "."),
            "The printed formula has no constant, so its line is moved to meet the runs at the first rung.",
            _ONE_SIDED.get(bound, ""),
            "The verdict is not read from the slope, but from whether measured / printed stays bounded; "
            "± reaches the one-sided 95% bounds.",
            "A disagreement counts only if it shows at every depth." * deeper,
            f"{lost} of {len(measured)} runs gave no value, and are not drawn." * bool(lost),
        ]
        charts = [each.chart(y, bound, name_depth=deeper, plain=plain) for each in self.ladders]
        along = listing(dict.fromkeys(each.parameter for each in self.ladders))
        about = f"{y} against {along}, with the fitted and the printed slope."
        return Picture(about, caption, in_rows(charts), telling=True)

    def _unlike(self) -> str:
        """The exponents that are not the printed ones, on the first ladder of each parameter."""
        firsts = {each.parameter: each for each in reversed(self.ladders) if each.rule == "exponent"}
        unlike = [
            f"in {each.parameter} {each.measured_exponent:.2g} (printed {each.printed_exponent:.2g})"
            for each in reversed(firsts.values())
            if not abs(each.measured_exponent - each.printed_exponent) <= self.tolerance
        ]
        return f"exponent {', '.join(unlike)}" if unlike else "the printed exponents"

    def _decisive(self, judgement: Judgement, against: Fitted | None) -> str:
        if against and judgement.verdict == "fail" and len(against.rungs) > 1:
            return against.drifting(
                self.quantity * self.quantity.startswith("the "), plain=self.in_expectation
            )
        ratios = [x for each in self.ladders for x in each.ratios(plain=self.in_expectation)]
        if not all(map(math.isfinite, ratios)):
            return "Some runs gave no value."
        # The summary's own figure, where it has one, so that the two agree.
        quoted = re.search(r"it is (.+?) times the printed formula", judgement.measured)
        size = f"{quoted[1] if quoted else between(ratios)} times the printed formula"
        if judgement.basis == "extrapolation":
            return f"An estimate from shorter runs puts it at {size}."
        return f"It is {size}."

    def account(self, judgement: Judgement) -> Account:
        if not self.ladders:
            return Account(remarks=self.our_values)
        size, has_exponents, _ = judgement.measured.partition(EXPONENTS)
        against = next((each for each in self.ladders if each.verdict == "fail"), None)
        return Account(
            brief=re.sub(r"it is | \([^()]* or more\)", "", size) + self._unlike() * bool(has_exponents),
            decisive=self._decisive(judgement, against),
            remarks=self.our_values,
            place=self.take(against.rungs[0]) if against else "",
            witness=[f"Vary {against.parameter} from there.", judgement.summary] if against else [],
            sections=[
                self.setting(self.ladders[0].rungs[0], " at the first rung"),
                *(each.section() for each in self.ladders),
            ],
            pictures=[self._picture()],
        )
