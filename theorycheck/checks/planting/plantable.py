"""What a kind of check offers a selftest."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from theorycheck.checks.check import Asking, Check, Context, Judgement
from theorycheck.checks.phrased import Phrased
from theorycheck.errors import InputError
from theorycheck.terms.values import Point
from theorycheck.verdicts import Mutation


class LeftOut(Exception):
    """No error can be planted in the check, for the reason given."""


@dataclass(frozen=True)
class Ground:
    """What a selftest tells each check that it surveys."""

    max_work: float
    """Of one run."""
    typical: Point
    """Says which parameters are large inside the assumption, and which small."""


@dataclass(frozen=True, eq=False)
class Mutant:
    operator: Mutation
    change: str
    fields: Mapping[str, object]
    """Those of the check that it replaces."""


@dataclass(frozen=True, eq=False)
class Known:
    """A check whose right answer is known, made from one whose answer is in question."""

    about: str
    check: Check
    true: bool = True


@dataclass(frozen=True, eq=False)
class Plantable(Phrased):
    planted_as: ClassVar[str]
    """Its row in the selftest's table of kinds."""

    @abstractmethod
    def survey(self, context: Context, ground: Ground) -> Asking[tuple[Judgement, Iterable[Mutant]]]:
        """Its own judgement, and every mutant that could be planted, which is read only if it passes."""

    def converse(self, context: Context) -> Asking[Known]:
        """Of a check that fails: a true statement on the same runs, which its rule must not fail."""
        yield []
        raise LeftOut("no true statement can be made from this kind of check")

    def hasty(self) -> Self:
        """As it is judged where only a failure matters."""
        return self

    def given_that(self, original: Self) -> Check | None:
        """Of a mutant: a check that passes if it follows from `original`, and so is still true."""
        return None

    def mutated(self, mutant: Mutant) -> Self:
        return replace(self.hasty(), **mutant.fields)  # type: ignore[arg-type]

    def well_formed(self, *operators: Iterable[Mutant]) -> Iterator[Mutant]:
        for mutants in operators:
            with suppress(InputError):  # Sympy folded the mutant to False, so no check is needed to see it.
                for mutant in mutants:
                    self.mutated(mutant)
                    yield mutant
