"""Finding a skipped check among its suite's saved runs."""

import logging
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from theorycheck.auditing.recorded.evidence import shows_the_same_check
from theorycheck.auditing.recorded.fingerprint import fingerprint_of
from theorycheck.auditing.saved import read_as_saved
from theorycheck.auditing.suite.claim import Entry
from theorycheck.auditing.suite.suite import SavedRun, Suite
from theorycheck.checks.check import Context
from theorycheck.errors import InputError
from theorycheck.report.model import CheckResult, Recorded, Report
from theorycheck.terms.symbols import write_number
from theorycheck.verdicts import Verdict

_log = logging.getLogger("theorycheck")

_BY_WEIGHT: tuple[Verdict, ...] = ("fail", "pass", "inconclusive")
"""A refutation stands, whatever another run missed."""


def _parts(evidence: object) -> Iterator[Mapping[str, Any]]:
    """It, and that of each of its readings."""
    if isinstance(evidence, Mapping):
        yield evidence
        readings = evidence.get("readings")
        for each in readings if isinstance(readings, list) else ():
            yield from _parts(each.get("evidence") if isinstance(each, Mapping) else None)


@dataclass(frozen=True)
class _Result:
    check: CheckResult
    report: Report
    link: str

    def is_of(self, entry: Entry) -> bool:
        try:
            return self._is_of(entry)
        except Exception:  # Damaged evidence, or one check's fault, must not cost the report.
            return False

    def _is_of(self, entry: Entry) -> bool:
        # A pass goes on to list the declarations that it used.
        if self.check.formula.partition(", declared ")[0] != entry.check.formula():
            return False
        if self.check.fingerprint is None:
            return shows_the_same_check(self.check, entry)
        return self.check.fingerprint == fingerprint_of(entry)

    @property
    def reduced(self) -> bool:
        return any(each.get("reduced") for each in _parts(self.check.evidence))

    @property
    def verdict(self) -> Verdict:
        """A run outside the assumption neither refutes nor supports."""
        return "inconclusive" if self.check.regime == "outside" else self.check.verdict

    @property
    def measured(self) -> str:
        """With each reservation for which `Recorded` has no field."""
        check = self.check
        reservations = {
            "at reduced scale": self.reduced,
            "outside the assumption": check.verdict != self.verdict,
            "vacuous": check.vacuous,
        }
        unsaid = [words for words, holds in reservations.items() if holds and words not in check.measured]
        return ": ".join(filter(None, [", ".join(unsaid), check.measured]))

    @property
    def hardware(self) -> str:
        """Its own if its evidence names it. Otherwise, all that the audit's runs were made on."""
        named = [str(each["hardware"]) for each in _parts(self.check.evidence) if each.get("hardware")]
        if named:
            return " and ".join(dict.fromkeys(named))
        used = (self.report.environment.get(name, "") for name in ("hardware", "gpu", "runs_made_on"))
        return " or ".join(re.sub(r", \d+ cores.*", "", each) for each in used if each)


@lru_cache(maxsize=16)
def _report(path: Path, content: str, suite: str) -> Report | None:
    """`content` is its hash, so that it is read, and warned of, once until it changes."""
    try:
        report = read_as_saved(path)
        if report.suite != suite:
            raise InputError(f"{path} is a report on the suite {report.suite}, not on {suite}")
    except InputError as error:  # The audit is sound without it, and may have taken hours.
        _log.warning("a saved run is left out: %s", error)
        return None
    return report


def _results(run: SavedRun, name: str, suite: Suite, context: Context) -> Iterator[_Result]:
    report = _report(run.path, run.content(), suite.name)
    if report and report.constants == {each: write_number(x) for each, x in context.constants.items()}:
        ran = (each for each in report.checks() if each.id == name and each.verdict in _BY_WEIGHT)
        yield from (_Result(each, report, run.link) for each in ran)


def recorded_for(entry: Entry, verdict: Verdict, suite: Suite, context: Context) -> Recorded | None:
    """The best saved result of a check that was skipped here: at full scale, then decided, then the first."""
    if verdict != "skipped":
        return None
    found = [each for run in suite.recorded for each in _results(run, entry.id, suite, context)]
    if not (same := [each for each in found if each.is_of(entry)]):
        if found:
            _log.warning("the saved result of %s is left out: the check may have changed since", entry.id)
        return None
    best = min(same, key=lambda each: (each.reduced, _BY_WEIGHT.index(each.verdict)))
    return Recorded(verdict=best.verdict, measured=best.measured, hardware=best.hardware, report=best.link)
