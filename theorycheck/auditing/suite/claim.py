"""A numbered statement of a paper, with the checks of its parts and of its proof."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field

from theorycheck.checks.check import Check
from theorycheck.errors import InputError, LocatedError
from theorycheck.profiles import profile_named
from theorycheck.settings.assumption import Assumption
from theorycheck.source_line import SourceLine, caller
from theorycheck.verdicts import Role

_ID = re.compile(r"[a-z0-9][a-z0-9._-]*")


def require_distinct(located: Iterable[tuple[str, SourceLine]]) -> None:
    seen: dict[str, SourceLine] = {}
    for name, written_at in located:
        if name in seen:
            raise LocatedError(f"{written_at}: the id {name} is used twice; the other is in {seen[name]}")
        seen[name] = written_at


@dataclass(frozen=True)
class Entry:
    """A check in its place. Ids here are in full, as in `thm-3.2/test-error`."""

    id: str
    claim: "Claim"
    role: Role
    check: Check
    repairs: str | None = None

    def sibling(self, name: str) -> str:
        """The full id of a check named from within this claim."""
        return name if "/" in name else f"{self.claim.id}/{name}"


@dataclass(frozen=True)
class Unchecked:
    """The displayed `lines` of a proof, by number, that no step covers, with the `reason`."""

    lines: Sequence[int]
    reason: str


@dataclass(frozen=True)
class Misprint:
    """A typo that no formula can show, such as a wrong reference: `where` it is, and a sentence of `text`."""

    where: str
    text: str


@dataclass(frozen=True, eq=False)
class Claim:
    """One numbered statement of a paper, with an `id` such as `thm-3.2`, a `title` and perhaps a `note`.

    The checks in `statement` give its verdict, and those in `steps` the status of its proof. All are judged
    under the assumption that it `assumes`. `uses` names the claims, or single checks, that the proof rests
    on; `cites` is for mere references.

    The proof has `displays` displayed lines, numbered from 1. Steps cover them, or `unchecked` says why not.
    `misprints` are listed after the findings, as found by reading, and bear on no verdict.
    """

    id: str
    title: str
    _: KW_ONLY
    assumes: Assumption | None = None
    uses: Sequence[str] = ()
    cites: Sequence[str] = ()
    statement: Sequence[Check] = ()
    steps: Sequence[Check] = ()
    displays: int = 0
    unchecked: Sequence[Unchecked] = ()
    misprints: Sequence[Misprint] = ()
    note: str = ""
    written_at: SourceLine = field(default_factory=caller, repr=False)

    def __post_init__(self) -> None:
        for name in ("uses", "cites", "statement", "steps"):
            kind = str if name in ("uses", "cites") else Check
            listed = getattr(self, name)
            if not isinstance(listed, list | tuple) or not all(isinstance(each, kind) for each in listed):
                wanted = "ids" if kind is str else "checks, such as Probe or Inequality"
                raise InputError(f"{name}= of {self.id} takes a list of {wanted}")
        entries = list(self.entries())
        for name in (self.id, *(entry.check.id for entry in entries)):
            if not _ID.fullmatch(name):
                raise InputError(
                    f"the id {name!r} may have only lower-case letters, digits, '.', '_' and '-'"
                )
        require_distinct((entry.id, entry.check.written_at) for entry in entries)
        for entry in entries:
            profile_named(entry.check.needs)
        excused = {line for each in self.unchecked for line in each.lines}
        if beyond := sorted((excused | self.covered) - set(range(1, self.displays + 1))):
            raise InputError(f"{self.id} names line {beyond[0]} of a proof with displays={self.displays}")
        if both := sorted(excused & self.covered):
            raise InputError(f"line {both[0]} of the proof of {self.id} is both covered and unchecked")

    @property
    def covered(self) -> set[int]:
        return {line for step in self.steps for line in step.covers}

    @property
    def unlisted(self) -> list[int]:
        """The displayed lines that are neither covered nor said to be unchecked."""
        listed = self.covered.union(*(each.lines for each in self.unchecked))
        return [line for line in range(1, self.displays + 1) if line not in listed]

    def entries(self) -> Iterator[Entry]:
        """Every check, each followed by its repairs."""
        yield from self._with_repairs(self.statement, "statement", None)
        yield from self._with_repairs(self.steps, "step", None)

    def _with_repairs(self, checks: Sequence[Check], role: Role, repairs: str | None) -> Iterator[Entry]:
        for check in checks:
            entry = Entry(f"{self.id}/{check.id}", self, role, check, repairs)
            yield entry
            yield from self._with_repairs(check.repairs, "repair", entry.id)
