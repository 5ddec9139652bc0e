"""All that stands for one paper."""

import graphlib
import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

from theorycheck.auditing.suite.claim import Claim, Entry, require_distinct
from theorycheck.errors import InputError, LocatedError, unknown
from theorycheck.ids import matching
from theorycheck.runs.trainer import Trainer, traits_of
from theorycheck.settings.assumption import Assumption
from theorycheck.settings.setting import Family, Setting
from theorycheck.source_line import SourceLine, caller
from theorycheck.terms.formula import Quantity
from theorycheck.terms.symbols import Parameter, read_number


@dataclass(frozen=True, eq=False)
class Fault:
    """A mistake that a trainer could have, which `about` describes.

    `theorycheck selftest` swaps each key of `trainers` for its value, and judges `checks` again. `checks` has
    ids or globs, of claims or of checks. The fault is caught if one that passed now fails.
    """

    about: str
    _: KW_ONLY
    trainers: Mapping[Any, Any]
    checks: Sequence[str]

    def __post_init__(self) -> None:
        if isinstance(self.checks, str) or not self.checks:
            raise InputError(f"the fault {self.about!r} needs a list of the checks that should notice it")
        if not self.trainers or any(sound == faulty for sound, faulty in self.trainers.items()):
            raise InputError(f"the fault {self.about!r} must swap a trainer for a different one")

    def instead_of(self, trainer: Trainer) -> Any:
        """None if it is not one that this fault is in. A function is listed as itself."""
        return self.trainers.get(traits_of(trainer).given)


@dataclass(frozen=True)
class Headline:
    """A row that opens the report: a `title`, what the paper `claimed`, and the full id of its `check`."""

    title: str
    check: str
    claimed: str


@dataclass(frozen=True)
class SavedRun:
    """The `file` of a JSON report on this suite, and the `link` at which a reader finds that report.

    `file` is relative to the Python file that names it. `link` is printed as it is.
    """

    file: str | os.PathLike[str]
    _: KW_ONLY
    link: str
    written_at: SourceLine = field(default_factory=caller, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.file, str | os.PathLike) or not isinstance(self.link, str) or not self.link:
            raise InputError('a saved run takes a file and a link: SavedRun("gpu.json", link="gpu.md")')

    @property
    def path(self) -> Path:
        return Path(self.written_at.file).parent / self.file

    def content(self) -> str:
        """A hash of it, or nothing if it cannot be read."""
        try:
            return hashlib.sha256(self.path.read_bytes()).hexdigest()
        except OSError:
            return ""


@dataclass(frozen=True, eq=False)
class Suite:
    """The `claims` of one paper, under a short `name` and the paper's `title`.

    `assumption` is the one that `settings` are placed against. `theorycheck run` prints `outputs` at the
    last step. `parameters` are by default those of `settings`. `choices` names each value or reading that is
    ours rather than the paper's. The report opens with the standing of `main_results`, which are ids of
    claims and by default the theorems, and with the `headlines`. A skipped check shows its result in the
    saved runs that are `recorded`, if it has not changed since.

    `theorycheck selftest` plants `faults` in the trainers, and counts false alarms on `truths`: claims that
    are known to be true, and are no part of the audit.
    """

    name: str
    title: str
    _: KW_ONLY
    claims: Sequence[Claim]
    parameters: Sequence[Parameter] = ()
    assumption: Assumption | None = None
    settings: Sequence[Setting | Family] = ()
    outputs: Mapping[str, Quantity] = field(default_factory=dict)
    main_results: Sequence[str] = ()
    headlines: Sequence[Headline] = ()
    choices: Mapping[str, str] = field(default_factory=dict)
    faults: Sequence[Fault] = ()
    truths: Sequence[Claim] = ()
    recorded: Sequence[SavedRun] = ()
    address: str = ""
    """What `--suite` is given to find it, if that is not its name. `load_suite` sets it."""

    def __post_init__(self) -> None:
        if not all(isinstance(each, Claim) for each in self.claims):
            raise InputError("claims= takes a list of Claims")
        runs = self.recorded
        if not isinstance(runs, list | tuple) or not all(isinstance(each, SavedRun) for each in runs):
            raise InputError('recorded= takes a list, as in [SavedRun("gpu.json", link="gpu.md")]')
        require_distinct((claim.id, claim.written_at) for claim in self.claims)
        if isinstance(self.main_results, str):
            raise InputError(f"main_results takes a list of ids, as in [{self.main_results!r}]")
        if missing := [name for name in self.main_results if name not in self._claims]:
            raise unknown("claim", missing[0], self._claims)
        for headline in self.headlines:
            self.entry(headline.check)
        for entry in self.entries.values():
            names = filter(None, (entry.check.supports, entry.check.finding))
            self._require_ids(map(entry.sibling, names), entry.check.written_at)
        for claim in self.claims:
            self._require_ids((*claim.uses, *claim.cites), claim.written_at)
        self._require_no_cycle()

    def _require_ids(self, names: Iterable[str], written_at: SourceLine) -> None:
        try:
            for name in names:
                self.owner(name)
        except InputError as error:
            raise LocatedError(f"{written_at}: {error}") from None

    def uses_graph(self) -> dict[str, list[str]]:
        """By id, the claims that each claim uses some of."""
        return {claim.id: [self.owner(name).id for name in claim.uses] for claim in self.claims}

    def _require_no_cycle(self) -> None:
        try:
            graphlib.TopologicalSorter(self.uses_graph()).prepare()
        except graphlib.CycleError as cycle:
            *ids, last = cycle.args[1][::-1]
            chain = " uses ".join([*(f"{name} ({self.owner(name).written_at})" for name in ids), last])
            raise LocatedError(f"the claims use each other in a cycle: {chain}") from None

    @cached_property
    def _claims(self) -> dict[str, Claim]:
        return {claim.id: claim for claim in self.claims}

    @cached_property
    def entries(self) -> dict[str, Entry]:
        return {entry.id: entry for claim in self.claims for entry in claim.entries()}

    def entry(self, name: str) -> Entry:
        if name not in self.entries:
            raise unknown("check", name, self.entries)
        return self.entries[name]

    def owner(self, name: str) -> Claim:
        """The claim with this id, or the one that has the check with this id."""
        if "/" in name:
            return self.entry(name).claim
        if name not in self._claims:
            raise unknown("claim", name, self._claims)
        return self._claims[name]

    def select(self, patterns: Sequence[str]) -> list[str]:
        """The claim and check ids that match, in the suite's order; every claim if there are no patterns."""
        return matching(patterns, list(self._claims), list(self.entries))

    def claims_matching(self, patterns: Sequence[str]) -> list[Claim]:
        """A check's id stands for its claim."""
        chosen = {self.owner(name).id for name in self.select(patterns)}
        return [claim for claim in self.claims if claim.id in chosen]

    def setting(self, name: str) -> Setting | Family:
        settings = {setting.name.lower(): setting for setting in self.settings}
        if name.lower() not in settings:
            raise unknown("setting", name, settings)
        return settings[name.lower()]

    def parameter(self, name: str) -> Parameter:
        known = self.parameters or [each for setting in self.settings for each in setting.values]
        parameters = {parameter.name: parameter for parameter in known}
        if name not in parameters:
            raise unknown("parameter", name, parameters)
        return parameters[name]

    def constants(self, values: Mapping[str, str]) -> dict[str, Fraction]:
        """Checked values for hidden constants, which are named as in `asm-3.1/eta`."""
        assumptions = [each for each in (self.assumption, *(claim.assumes for claim in self.claims)) if each]
        hidden = {f"{each.id}/{item.id}" for each in assumptions for item in each.items if item.hidden}
        constants = {}
        for name, written in values.items():
            if name.lower() not in hidden:
                raise unknown("hidden constant", name, hidden)
            constants[name.lower()] = read_number(name, written)
            if constants[name.lower()] <= 0:
                raise InputError(f"{name}={written} must be positive")
        return dict(sorted(constants.items()))
