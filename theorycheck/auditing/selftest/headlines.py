"""What was tried for each of a suite's headlines, and what could not be."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from theorycheck.auditing.selftest.bench import Bench, Trial
from theorycheck.auditing.selftest.converses import attempt, try_converses, try_simulated
from theorycheck.auditing.selftest.model import Attempt, HeadlineResult, MutantResult
from theorycheck.auditing.selftest.planting import identity, kind_of, subjects_of
from theorycheck.auditing.selftest.surveying import Surveyed
from theorycheck.auditing.suite.suite import Headline, Suite
from theorycheck.checks.check import Judgement
from theorycheck.checks.figures.paired.check import PairedCheck
from theorycheck.checks.figures.paired.simulated import simulations
from theorycheck.checks.planting.plantable import Known
from theorycheck.checks.rules.ruling import any_of
from theorycheck.settings.setting import Family
from theorycheck.verdicts import Verdict

_SHALLOW = "It was judged at the first depth alone, since deeper runs are over the limit on work."
_SIMULATED = (
    "Nothing was trained. Its rule, seeds and grid were given Gaussian outcomes, with the claimed effect as "
    "their standard deviation."
)

Finding = Attempt | str
"""What was tried, or a sentence on what was not."""


@dataclass(frozen=True)
class _Row:
    headline: Headline
    readings: Sequence[Trial]
    repairs: Sequence[Trial]


@dataclass(frozen=True)
class Coverage:
    headlines: list[HeadlineResult]
    on_truths: list[Mapping[Verdict, int]]
    """The verdicts on the converses."""
    errors: dict[str, str]


def _planted(mutant: MutantResult) -> Attempt:
    return Attempt(
        check=mutant.check,
        about=f"{mutant.operator}: {mutant.change}",
        true=False,
        formula=mutant.formula,
        verdicts={mutant.verdict: 1},
        summary=mutant.summary,
    )


def _why_not(found: Surveyed) -> str:
    verdict = found.judgement.verdict
    return found.why_skipped if verdict == "skipped" else f"its verdict here is {verdict}"


@dataclass(frozen=True)
class _Record:
    """All that the selftest has found."""

    surveys: Mapping[str, Surveyed]
    results: Sequence[MutantResult]
    in_truths: Sequence[MutantResult]
    converses: Mapping[str, Attempt | Judgement]
    bench: Bench

    def _errors_in(self, subject: Trial) -> list[Attempt]:
        """Errors go into only one of several checks that claim the same."""
        claim = identity(subject.check)
        alike = {name for name, x in self.surveys.items() if x.passes and identity(x.subject.check) == claim}
        own = (each for each in self.results if each.check in alike and each.operator != "trainer")
        return [_planted(each) for each in own if not each.is_still_true]

    def _of_a_repair(self, found: Surveyed) -> Iterator[Finding]:
        subject = found.subject
        if not found.passes:
            yield f"Its repair {subject.id} was no test, because {_why_not(found)}."
            return
        yield attempt(subject.id, Known("its repair", subject.check), [found.judgement])
        yield from self._errors_in(subject)

    def _of_a_failure(self, subject: Trial) -> Iterator[Finding]:
        found = self.converses[subject.id]
        yield (
            found if isinstance(found, Attempt) else f"{subject.id} has no converse, because {found.summary}."
        )

    def _of_a_reading(self, found: Surveyed) -> Iterator[Finding]:
        subject = found.subject
        if found.passes:
            yield from (errors := self._errors_in(subject))
            if not errors:
                yield f"No operator has a site in {subject.id}."
        elif found.judgement.verdict == "fail":
            yield from self._of_a_failure(subject)
        elif isinstance(subject.check, PairedCheck) and (known := list(simulations(subject.check))):
            yield from try_simulated(subject, known, self.bench)
            yield _SIMULATED
        else:
            yield f"Nothing was tried in {subject.id}, because {_why_not(found)}."
        if subject.shallow and not found.too_costly:
            yield _SHALLOW

    def result(self, row: _Row) -> HeadlineResult:
        surveys = [self.surveys[each.id] for each in row.readings]
        verdict = any_of(each.judgement.verdict for each in surveys)
        findings = [finding for each in surveys for finding in self._of_a_reading(each)]
        if verdict == "fail":
            findings += [x for each in row.repairs for x in self._of_a_repair(self.surveys[each.id])]
            kinds = set(map(kind_of, row.readings))
            findings += [
                _planted(each) for each in self.in_truths if each.kind in kinds and not each.is_still_true
            ]
        return HeadlineResult(
            title=row.headline.title,
            check=row.headline.check,
            verdict=verdict,
            attempts=[each for each in findings if isinstance(each, Attempt)],
            limits=list(dict.fromkeys(each for each in findings if isinstance(each, str))),
        )


@dataclass(frozen=True)
class Headlines:
    rows: Sequence[_Row]

    @classmethod
    def among(cls, suite: Suite, selected: Sequence[Trial]) -> Self:
        rows, names = [], {each.id for each in selected}
        for headline in suite.headlines:
            readings = subjects_of(suite, [headline.check])
            repairs = [each.id for each in suite.entries.values() if each.repairs == headline.check]
            if readings[0].id in names:
                rows.append(_Row(headline, readings, subjects_of(suite, repairs) if repairs else []))
        return cls(rows)

    @property
    def ids(self) -> list[str]:
        return list(dict.fromkeys(each.id for row in self.rows for each in row.readings))

    @property
    def repairs(self) -> list[Trial]:
        return [each for row in self.rows for each in row.repairs]

    def at_the_first_depth(self, surveys: Mapping[str, Surveyed]) -> list[Trial]:
        """Those that the limit on work left out, and that have a cheaper depth."""
        costly = (surveys[name].subject for name in self.ids if surveys[name].too_costly)
        return [replace(x, shallow=True) for x in costly if isinstance(getattr(x.check, "on", None), Family)]

    def covered(
        self,
        surveys: Mapping[str, Surveyed],
        in_truths: Sequence[MutantResult],
        results: Sequence[MutantResult],
        bench: Bench,
    ) -> Coverage:
        """`results` are of all the planted errors, and `in_truths` of those in the suite's truths."""
        failing = [surveys[name].subject for name in self.ids if surveys[name].judgement.verdict == "fail"]
        converses = try_converses(failing, bench)
        record = _Record(surveys, results, in_truths, converses, bench)
        crashed = {
            f"{name} (its converse)": each.summary
            for name, each in converses.items()
            if "error" in (each.verdicts if isinstance(each, Attempt) else [each.verdict])
        }
        on_truths = [each.verdicts for each in converses.values() if isinstance(each, Attempt)]
        return Coverage([record.result(row) for row in self.rows], [*on_truths], crashed)
