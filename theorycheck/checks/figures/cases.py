"""One outcome at one point of a grid, and how a summary words such cases."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import sympy

from theorycheck.account.words import assignments
from theorycheck.checks.figures.evidence import CaseMean
from theorycheck.checks.rules.means import Mean
from theorycheck.checks.rules.ruling import Ruling
from theorycheck.checks.sampling.sweep import Changes
from theorycheck.terms.formula import Quantity
from theorycheck.terms.printing.phrase import Phrase, one_of, where
from theorycheck.terms.symbols import write_number

OUTCOME = sympy.Symbol("outcome")


@dataclass(frozen=True)
class Case:
    at: Mapping[str, str]
    outcome: str
    mean: Mean | None
    ruling: Ruling
    detail: str = ""

    @property
    def choices(self) -> dict[str, str]:
        """The choice among fair readings of the outcome stands beside the parameters left out."""
        return {**self.at, "the outcome measured": self.outcome}

    def words(self, worded: Callable[[Mean], str]) -> str:
        found = worded(self.mean) if self.mean else "no value"
        found += f" at {assignments(self.at)}" * bool(self.at) + f" ({self.detail})" * bool(self.detail)
        return ", ".join(filter(None, [found, self.ruling.reason]))

    def evidence(self, values: Sequence[float] | None = None) -> CaseMean:
        return CaseMean(
            at=self.at,
            outcome=self.outcome,
            values=values,
            mean=self.mean.value if self.mean else None,
            standard_error=self.mean.error if self.mean else None,
            ruling=self.ruling.reason or None,
        )


def each_figure(quantity: str, cases: Sequence[Case], worded: Callable[[Mean], str]) -> list[str]:
    """Clauses: what the figures are, and then those of each outcome."""
    return [
        f"each figure is {quantity}, and ± reaches its one-sided 95% bounds",
        *(
            f"{outcome}: {'; '.join(case.words(worded) for case in cases if case.outcome == outcome)}"
            for outcome in dict.fromkeys(case.outcome for case in cases)
        ),
    ]


def passing(cases: Sequence[Case]) -> str:
    return f"in {sum(case.ruling.verdict == 'pass' for case in cases)} of {len(cases)} cases"


def span(numbers: Iterable[float], worded: Callable[[float], str]) -> str:
    """From the least to the most. It is empty if there are none."""
    rising = sorted(numbers)
    return " to ".join(dict.fromkeys(map(worded, rising[:1] + rising[-1:])))


def written(changes: Changes) -> dict[str, str]:
    return {each.name: write_number(each.read(number)) for each, number in changes.items()}


def outcome_among(outcomes: Sequence[Quantity]) -> Phrase:
    return [*one_of(OUTCOME, outcomes), *where(*outcomes)]


def one_choice_of(untried: Sequence[str]) -> str:
    return f"we tried one choice only of {', '.join(untried)}" if untried else ""
