"""The headlines of an audit that is under way."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from theorycheck.auditing.lacking import with_repairs_in_mind
from theorycheck.auditing.standing import Standing, impact_needs
from theorycheck.auditing.suite.claim import Entry
from theorycheck.auditing.suite.suite import Suite
from theorycheck.checks.check import Judgement
from theorycheck.ids import main_among
from theorycheck.report.interim import Interim
from theorycheck.report.model import CheckResult


@dataclass
class Watch:
    """Of the `entries` that are judged. A suite with no headlines has the parts of its main results."""

    suite: Suite
    entries: Sequence[Entry]
    result: Callable[[Entry, Standing], CheckResult]
    show: Callable[[Interim], None] | None
    _settled: dict[str, CheckResult] = field(default_factory=dict)

    @cached_property
    def _rows(self) -> list[tuple[str, Entry]]:
        """The main results first."""
        suite, judged = self.suite, {each.id for each in self.entries}
        main = main_among([each.id for each in suite.claims], suite.main_results)
        rows = [(each.title, suite.entry(each.check)) for each in suite.headlines if each.check in judged]
        parts = [(x.id, x) for x in self.entries if x.role == "statement" and x.claim.id in main]
        return sorted(rows, key=lambda row: row[1].claim.id not in main) or parts

    @cached_property
    def _needs(self) -> list[list[str]]:
        return [[each.id for each in impact_needs(self.suite, entry)] for _, entry in self._rows]

    @cached_property
    def ranks(self) -> dict[str, int]:
        """Each check that a row waits for, with the first such row."""
        return {name: rank for rank, ids in reversed(list(enumerate(self._needs))) for name in ids}

    def tell(self, found: Mapping[str, Judgement], shares: tuple[float, float]) -> None:
        if self.show is None:
            return
        for (_, entry), ids in zip(self._rows, self._needs, strict=True):
            if entry.id not in self._settled and all(name in found for name in ids):
                final = with_repairs_in_mind(list(map(self.suite.entry, ids)), found)
                self._settled[entry.id] = self.result(entry, Standing(self.suite, {**found, **final}))
        rows = [(title, self._settled.get(entry.id)) for title, entry in self._rows]
        self.show(Interim(rows, len(found), len(self.entries), shares))
