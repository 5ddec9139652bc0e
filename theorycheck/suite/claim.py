"""A numbered statement of a paper, with the checks of its parts and of its proof."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass

from theorycheck.checks.check import Check
from theorycheck.errors import InputError
from theorycheck.profiles import profile_named
from theorycheck.settings.assumption import Assumption
from theorycheck.verdicts import Role

_ID = re.compile(r"[a-z0-9][a-z0-9._-]*")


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


@dataclass(frozen=True, eq=False)
class Claim:
    """`uses` names the claims, or single checks, that the proof rests on; `cites` is for mere references."""

    id: str
    title: str
    _: KW_ONLY
    assumes: Assumption | None = None
    uses: Sequence[str] = ()
    cites: Sequence[str] = ()
    statement: Sequence[Check] = ()
    steps: Sequence[Check] = ()
    note: str = ""

    def __post_init__(self) -> None:
        entries = list(self.entries())
        for name in (self.id, *(entry.check.id for entry in entries)):
            if not _ID.fullmatch(name):
                raise InputError(
                    f"the id {name!r} may have only lower-case letters, digits, '.', '_' and '-'"
                )
        ids = [entry.id for entry in entries]
        if twice := sorted({name for name in ids if ids.count(name) > 1}):
            raise InputError(f"the id {twice[0]} is used twice")
        for entry in entries:
            profile_named(entry.check.needs)

    def entries(self) -> Iterator[Entry]:
        """Every check, each followed by its repairs."""
        for check in self.statement:
            yield from self._with_repairs(check, "statement", None)
        for check in self.steps:
            yield from self._with_repairs(check, "step", None)

    def _with_repairs(self, check: Check, role: Role, repairs: str | None) -> Iterator[Entry]:
        entry = Entry(f"{self.id}/{check.id}", self, role, check, repairs)
        yield entry
        for repair in check.repairs:
            yield from self._with_repairs(repair, "repair", entry.id)
