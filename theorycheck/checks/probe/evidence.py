"""What a probe found, and how that is told."""

import math
from collections.abc import Iterator, Sequence

from theorycheck.account.account import Account, Section, Table
from theorycheck.account.words import between, cell, counted, in_runs, rounded, told_apart
from theorycheck.checks.check import Judgement, sentence
from theorycheck.checks.places import AtPlaces, WithConstants, both_sides, what_differs
from theorycheck.checks.probe.batch import UNREACHED, Batch, Closest, Sides, relative_margin
from theorycheck.checks.probe.picture import Scatter, over_time
from theorycheck.checks.sampling.sweep import ALIKE

_NEEDS = {">": "above", ">=": "at least", "<": "below", "<=": "at most"}
_CLOSE = 1e-3


def worst_case(batches: Sequence[Batch]) -> list[Batch]:
    """A sweep judges the same runs at each of its values, from the first depth on. They count once."""
    cases: list[list[Batch]] = []
    for batch in batches:
        if cases and (cases[-1][-1].depth or math.inf) < (batch.depth or 0):
            cases[-1].append(batch)
        else:
            cases.append([batch])
    return max(cases, key=lambda each: sum(batch.violations for batch in each), default=[])


def violations(batches: Sequence[Batch]) -> tuple[Batch, str] | None:
    """The first batch that is violated, and a sentence that counts, in the worst case of a sweep."""
    case = worst_case(batches)
    if (first := next((each for each in case if each.violations), None)) is None:
        return None
    count = f"It is violated in {first.violations} of {counted(first.runs, 'run')} there"
    if others := [each for each in case if each is not first]:
        count += (
            f", and in {sum(each.violations for each in others)} of {sum(each.runs for each in others)} "
            f"at {counted(len(others), 'other setting')}"
        )
    return first, f"{count}."


def _outcome(case: Sequence[Batch]) -> str:
    runs, broken = sum(each.runs for each in case), sum(each.violations for each in case)
    if broken:
        return f"the bound fails {in_runs(broken, runs)}"
    if undecided := sum(each.undecided for each in case):
        return f"there is no answer {in_runs(undecided, runs)}"
    return f"the bound holds {in_runs(runs, runs)}"


def _at_worst(run: Closest) -> str:
    lhs, rhs = run.lhs, run.rhs
    if lhs != rhs and abs(relative_margin(lhs - rhs, lhs, rhs)) < _CLOSE:
        return f"its sides, near {rounded(rhs)}, differ by {abs(lhs - rhs):.2g}"
    return both_sides(lhs, rhs)


def _point(run: Closest, labels: Sequence[str], *, violated: bool) -> Section:
    rows = [*zip(labels, told_apart(run.lhs, run.rhs), strict=True)]
    rows.append(("margin", f"{cell(run.margin)} (uncertain by {run.tolerance:.2g})"))
    if run.first_violation is not None:
        rows.append(("first violated", f"at t = {run.first_violation:,}"))
    when = f", t = {rounded(round(run.time))}" if math.isfinite(run.time) else ""
    return Section(
        f"{'Worst' if violated else 'Closest'} point: seed {run.seed}{when}",
        [Table([], rows), *[f"Here {UNREACHED}."] * run.unreached],
    )


def sections_of(evidence: AtPlaces, batches: Sequence[Batch], labels: Sequence[str]) -> Iterator[Section]:
    """`labels` name the two sides."""
    worst = min(batches, key=lambda each: each.closeness)
    yield evidence.setting(worst)
    if worst.closest:
        yield _point(worst.closest, labels, violated=bool(worst.violations))
    rows = [
        (
            str(each.depth or ""),
            apart,
            each.span,
            f"{each.violations} of {each.runs}",
            str(each.undecided or ""),
            f"{each.delta:.2g}",
            rounded(each.steps),
            cell(each.closest.margin) if each.closest else "",
        )
        for each, apart in zip(batches, what_differs(batches), strict=True)
    ]
    headers = ["depth", "at", "seeds", "violated", "undecided", "delta", "steps", "margin"]
    yield Section("Runs", [Table(headers, rows)])
    if shown := [(name, *map(cell, (x.min, x.mean, x.max))) for name, x in worst.shows.items()]:
        yield Section(f"Also measured: {worst.title}", [Table(["quantity", "least", "mean", "most"], shown)])


class Probed(WithConstants):
    shape = "runs"

    sides: Sides | None = None
    swept: Sequence[str] = ()
    runs: Sequence[Batch]

    def _needed(self, case: Sequence[Batch], shown: Sequence[float]) -> str:
        """The bound on what is shown, if that is the left side and the right side is one number."""
        runs = [each.each_run for each in case if each.each_run]
        left, right = [x for each in runs for x in each.lhs], {x for each in runs for x in each.rhs}
        if not (self.sides and self.sides.sign and len(right) == 1):
            return ""
        same = all(math.isclose(end(left), end(shown), rel_tol=_CLOSE) for end in (min, max))
        return f", where {_NEEDS[self.sides.relation]} {rounded(*right)} is claimed" * same

    def _decisive(self, *, failed: bool) -> str:
        case = worst_case(self.runs)
        outcome = _outcome(case)
        if not (self.sides and self.sides.sign):
            outcome = outcome.replace("the bound", "the claim")
        if name := next((name for each in case for name in each.shows), None):
            spreads = [each.shows[name] for each in case if name in each.shows]
            shown = [end for each in spreads for end in (each.min, each.max)]
            needed = self._needed(case, shown) * failed
            return f"The {name.removeprefix('the ')} is {between(shown)}{needed}; {outcome}."
        worst = min(case, key=lambda each: each.closeness)
        if not (worst.violations and worst.closest):
            return sentence(outcome)
        return sentence(f"{outcome}; at worst, {_at_worst(worst.closest)}")

    def account(self, judgement: Judgement) -> Account:
        scatter = Scatter(self.runs, self.sides if self.sides and self.sides.sign else None, self.swept)
        picture = over_time(scatter) or scatter.picture()
        first, count = violations(self.runs) or (None, "")
        witness = [count] if first else []
        if first and (run := first.closest):
            when = f"At step {rounded(round(run.time))} of" if math.isfinite(run.time) else "In"
            witness.insert(0, f"{when} the worst run, seed {run.seed}, {both_sides(run.lhs, run.rhs)}.")
            witness[1:1] = [f"There {UNREACHED}."] * run.unreached
        return Account(
            brief=judgement.measured.removesuffix(ALIKE),
            decisive=self._decisive(failed=judgement.verdict == "fail"),
            remarks=self.our_values,
            place=self.take(first) if first else "",
            witness=witness,
            sections=list(sections_of(self, self.runs, ("left side", "right side"))),
            pictures=[picture] if picture else [],
        )
