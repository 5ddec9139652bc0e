"""Finished reports in the store, so that asking again imports neither the suite nor sympy."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from theorycheck.auditing.environment import environment
from theorycheck.auditing.options import Options, profile_of
from theorycheck.auditing.suite.loading import offered
from theorycheck.auditing.suite.source import pure_source
from theorycheck.report.model import Report, strict
from theorycheck.report.saved import selected
from theorycheck.runs.machine.devices import device_named
from theorycheck.runs.store.fingerprint import Fingerprint, code_fingerprint, digest
from theorycheck.runs.store.libraries import loaded_libraries, version_of
from theorycheck.runs.store.reads.ledger import ledger
from theorycheck.runs.store.sources import Finder
from theorycheck.runs.store.store import Store

if TYPE_CHECKING:
    from theorycheck.auditing.suite.suite import Suite


def _stamps(paths: Iterable[Path]) -> Iterable[str]:
    for path in sorted(paths):
        with suppress(OSError):
            status = path.stat()
            yield f"{path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _read(entry: Any) -> tuple[Report | None, str]:
    current = all(version_of(name) == version for name, version in entry["libraries"].items())
    return Report.model_validate(entry["report"]) if current else None, entry["equipment"]


@dataclass
class Memory:
    """A report is kept under all that it depends on: every source file, the libraries and the options."""

    suite: str
    options: Options

    @cached_property
    def _code(self) -> Fingerprint | None:
        entry = offered(self.suite)
        if entry is None or self.options.scheduler is not None or pure_source(entry.module) is None:
            return None
        code = code_fingerprint(entry.module, __name__)
        return None if code.edited() else code

    @cached_property
    def _store(self) -> Store:
        return Store.open(self.options.store)

    def _key(self, code: Fingerprint, ids: Sequence[str]) -> str:
        options = self.options
        asked = profile_of(options), options.seed, sorted(options.constants.items()), options.device
        return f"reports/{digest(code.digest, self.suite.lower(), repr(environment()), repr(asked), *ids)}"

    def _equipment(self) -> str:
        """It changes with the data, the device, and the runs from other machines that could stand in."""
        from theorycheck.runs.data.reading import candidate_files

        files = [*candidate_files(), *self._store.folder.glob("runs/*/*/*")]
        return digest(repr(device_named(self.options.device)), *_stamps(files))

    def _kept(self, code: Fingerprint, ids: Sequence[str]) -> tuple[Report | None, bool]:
        """The report if it still stands, and whether it depends on equipment."""
        report, equipment = self._store.get(self._key(code, ids), _read) or (None, "")
        return None if equipment and equipment != self._equipment() else report, bool(equipment)

    def recall(self, ids: Sequence[str]) -> Report | None:
        if self._code is None:
            return None
        report, _ = self._kept(self._code, ids)
        if report or not ids:
            return report
        whole, equipped = self._kept(self._code, ())
        # The whole may name hardware that these claims did not use.
        if whole is None or (equipped and whole.environment != environment()):
            return None
        return selected(whole, ids)

    def audit(self, suite: "Suite", ids: Sequence[str]) -> Report:
        """As `audit` does. The report is kept unless another try might end differently."""
        from theorycheck.auditing.audit import judge, needed_for
        from theorycheck.auditing.results import report_on
        from theorycheck.runs.store.stored import StoredRuns

        code, claims = self._code, suite.claims_matching(ids)
        standing, context = judge(suite, needed_for(suite, claims), self.options)
        report = report_on(claims, standing, context)
        unsteady = any(
            each.verdict == "error" or each.evidence.get("stalled") for each in standing.judgements.values()
        )
        entry = offered(self.suite)
        runs = context.machine.lender
        assert isinstance(runs, StoredRuns)
        # Its source can look pure and still reach the world, through a library that it is allowed.
        outside = runs.read_outside or (code and ledger.read_while_loading(code.files))
        if code and entry and entry.load() is suite and not (unsteady or outside or code.edited()):
            equipment = self._equipment() if context.machine.consulted else ""
            # What lies outside an environment counts by its source, if the suite reaches it at all.
            loaded = sorted({*loaded_libraries(), *runs.libraries})
            libraries = {name: version for name, version in loaded if Finder().place(name).installed}
            kept = {"report": strict(report), "equipment": equipment, "libraries": libraries}
            self._store.put(self._key(code, ids), kept, code.code)
        return report
