"""Finished reports in the store, so that asking again judges nothing.

A report is kept under the suite as it is once loaded: every claim, formula and value, and what its functions
hold. So whatever a clock, a random number or a subprocess did to it on import, it is then another suite.
Loading a large one takes seconds, so a suite that imports no such thing is known by its files instead.
"""

import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import EntryPoint
from pathlib import Path

from pydantic import BaseModel

from theorycheck.account.data import strict
from theorycheck.auditing.audit import audit, judge_claims, report_on
from theorycheck.auditing.environment import environment
from theorycheck.auditing.lacking import lacked_by
from theorycheck.auditing.options import Options, profile_of
from theorycheck.auditing.suite import loading
from theorycheck.auditing.suite.suite import Suite
from theorycheck.digests import digest
from theorycheck.missing import is_missing
from theorycheck.report.model import Report, selected
from theorycheck.runs.data.reading import candidate_files
from theorycheck.runs.machine.devices import device_named
from theorycheck.runs.store.fingerprint import code_fingerprint, was_edited
from theorycheck.runs.store.held import held_by
from theorycheck.runs.store.identity import reached, users_modules_of
from theorycheck.runs.store.libraries import content_of, installed_libraries
from theorycheck.runs.store.reads.inputs import Reads, present_value
from theorycheck.runs.store.reads.ledger import is_self_contained, ledger
from theorycheck.runs.store.reads.seal import Seal
from theorycheck.runs.store.sources import ENGINE, Finder, closure, imports
from theorycheck.runs.store.store import Store
from theorycheck.runs.store.stored import StoredRuns
from theorycheck.settings.setting import Family, Setting

_PURE = {ENGINE, "sympy", "__future__", "collections", "dataclasses", "fractions", "functools", "itertools"}
_PURE |= {"math", "operator", "typing"}
_REACHES_OUT = re.compile(rb"\b(open|input|eval|exec|__import__)\s*\(")


def _holds_its_saved_runs(package: str, suite: Suite) -> bool:
    folders = [each.resolve() for each in Finder().place(package).folders]
    return all(any(map(run.path.resolve().is_relative_to, folders)) for run in suite.recorded)


def is_fixed_by_its_files(suite: Suite, entry: EntryPoint) -> bool:
    """It can reach no clock, random number or process. Self-contained trainers promise so, for flows too."""
    package = entry.module.partition(".")[0]
    if not _holds_its_saved_runs(package, suite):
        return False
    held = reached(suite)
    trainers = [each for each in held if hasattr(each, "step_cost") and is_self_contained(each)]
    settings = (each for each in held if isinstance(each, Setting | Family) and each.trainer in trainers)
    flows = [each.flow.function for each in settings if each.flow]
    promised, _ = closure(tuple(users_modules_of([trainers, flows])), engine=False)
    loaded = tuple(name for name in list(sys.modules) if f"{name}.".startswith(f"{entry.module}."))
    sources, _ = closure(loaded, engine=False)

    def is_pure(name: str, source: bytes) -> bool:
        imported = {each.partition(".")[0] for each in imports(source, name)}
        return imported <= {*_PURE, package} and not _REACHES_OUT.search(source)

    return getattr(entry.load(), "claims", None) is suite.claims and all(
        name.partition(".")[0] == package
        and not was_edited(file)
        and ((name in promised and name not in loaded) or is_pure(name, source))
        for name, (file, source) in sources.items()
    )


class _Kept(BaseModel):
    report: Report
    inputs: Seal
    """What its runs and the suite's own code read."""
    equipment: str
    """Empty if no check asked for any."""
    missing: list[str] = []
    """The libraries for lack of which checks were skipped."""


def _stamps(paths: Iterable[Path]) -> Iterable[str]:
    for path in sorted(paths):
        with suppress(OSError):
            status = path.stat()
            yield f"{path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


@dataclass
class KeptReports:
    """Of the suite that `name` finds, under one set of options."""

    name: str
    options: Options

    @cached_property
    def suite(self) -> Suite:
        return loading.load_suite(self.name)

    @cached_property
    def _entry(self) -> EntryPoint | None:
        """A folder is under edit, so keeping its report would cost time and seldom save any."""
        return loading.offered(self.name) if self.options.scheduler is None else None

    @cached_property
    def _circumstances(self) -> str:
        """The engine counts by all of its files, since following its imports takes a second."""
        options, engine = self.options, content_of(Finder().place(ENGINE))
        asked = profile_of(options), options.seed, sorted(options.constants.items()), options.device
        return digest(engine, *installed_libraries(), repr(environment()), repr((asked, options.proofs)))

    @cached_property
    def _by_files(self) -> str | None:
        entry = self._entry
        files = entry and content_of(Finder().place(entry.module.partition(".")[0]))
        return digest(self.name, entry.value, files) if entry and files else None

    @cached_property
    def _by_value(self) -> str | None:
        # A check is judged in a worker, where nothing notes what it reads.
        if self._entry is None or loading.has_own_checks(self.suite):
            return None
        try:
            held = held_by(self.suite)
        except (RecursionError, ValueError, TypeError):
            return None
        code = code_fingerprint(*users_modules_of(self.suite), engine=False)
        return digest(held, code.digest, *(run.content() for run in self.suite.recorded))

    @cached_property
    def _store(self) -> Store:
        return Store.open(self.options.store)

    def _key(self, basis: str, ids: Sequence[str]) -> str:
        return f"reports/{digest(basis, self._circumstances, *ids)}"

    def _equipment(self) -> str:
        """It changes with the data, the device, and the runs from other machines that could stand in."""
        files = [*candidate_files(), *self._store.folder.glob("runs/*/*/*")]
        return digest(repr(device_named(self.options.device)), *_stamps(files))

    def _standing(self, basis: str, ids: Sequence[str]) -> _Kept | None:
        key = self._key(basis, ids)
        kept: _Kept | None = self._store.get(key, _Kept.model_validate)
        if kept is None or not kept.inputs.holds(key, present_value):
            return None
        if not all(map(is_missing, kept.missing)):
            return None
        return None if kept.equipment and kept.equipment != self._equipment() else kept

    def _under(self, basis: str | None, ids: Sequence[str]) -> Report | None:
        if basis is None:
            return None
        if kept := self._standing(basis, ids):
            return kept.report
        whole = self._standing(basis, ()) if ids else None
        # The whole may name hardware that these claims did not use.
        if whole is None or (whole.equipment and whole.report.environment != environment()):
            return None
        return selected(whole.report, ids)

    def recall(self, ids: Sequence[str]) -> Report | None:
        return self._under(self._by_files, ids) or self._under(self._by_value, ids)

    def audit(self, ids: Sequence[str]) -> Report:
        """As `audit` does. The report is kept unless another try might end differently."""
        suite, claims = self.suite, self.suite.claims_matching(ids)
        if self._entry is None or self._by_value is None:
            return audit(suite, ids, self.options)
        modules = users_modules_of(suite)
        basis = self._by_files if is_fixed_by_its_files(suite, self._entry) else None
        key = self._key(basis or self._by_value, ids)
        # Its code runs outside a run too, as when a trainer is asked for its cost.
        with ledger.loading(each.partition(".")[0] for each in modules[:1]):
            standing, context = judge_claims(suite, claims, self.options)
            report = report_on(claims, standing, context)
        unsteady = any(each.verdict == "error" or each.stalled for each in standing.judgements.values())
        runs = context.machine.lender
        assert isinstance(runs, StoredRuns)
        reads, code = Reads.of_all([runs.reads(), ledger.reads(suite)]), code_fingerprint(__name__, *modules)
        edited = code.edited() or any(was_edited(run.path) for run in suite.recorded)
        if not (unsteady or reads.unseen or edited):
            kept = {
                "report": strict(report),
                "inputs": Seal.of(reads, key).model_dump(),
                "equipment": self._equipment() if context.machine.consulted else "",
                "missing": lacked_by(standing.judgements.values()),
            }
            self._store.put(key, kept, code.code)
        return report
