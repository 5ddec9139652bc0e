"""Conjunctions and disjunctions, of whichever kind of comparison a solver works with. No arithmetic."""

from collections.abc import Callable, Iterator
from typing import Any, Generic, Protocol, TypeAlias, TypeVar


class _Deniable(Protocol):
    @property
    def opposite(self) -> Any:
        """A formula that is true where this is false, wherever its terms are defined."""


Leaf = TypeVar("Leaf", bound=_Deniable)


class _Joined(Generic[Leaf]):
    """Immutable. A proof of an order makes thousands and hashes each many times, so the hash is kept."""

    def __init__(self, parts: tuple["Clause[Leaf]", ...]) -> None:
        self.parts, self._hash = parts, hash(parts)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._hash == other._hash and self.parts == other.parts


class Both(_Joined[Leaf]):
    """Every part holds."""


class Either(_Joined[Leaf]):
    """Some part holds."""


Clause: TypeAlias = Leaf | Both[Leaf] | Either[Leaf]
TRUE: Both[Any] = Both(())
FALSE: Either[Any] = Either(())


def both(*parts: Clause[Leaf]) -> Clause[Leaf]:
    flat = {inner: None for p in parts for inner in (p.parts if isinstance(p, Both) else (p,))}
    if FALSE in flat or not flat:
        return FALSE if flat else TRUE
    return Both(tuple(flat)) if len(flat) > 1 else next(iter(flat))


def either(*parts: Clause[Leaf]) -> Clause[Leaf]:
    flat = {inner: None for p in parts for inner in (p.parts if isinstance(p, Either) else (p,))}
    if TRUE in flat or not flat:
        return TRUE if flat else FALSE
    return Either(tuple(flat)) if len(flat) > 1 else next(iter(flat))


def conjuncts(formula: Clause[Leaf]) -> tuple[Clause[Leaf], ...]:
    return formula.parts if isinstance(formula, Both) else (formula,)


def negated(formula: Clause[Leaf]) -> Clause[Leaf]:
    if not isinstance(formula, _Joined):
        return formula.opposite
    parts: list[Clause[Leaf]] = [negated(part) for part in formula.parts]
    return either(*parts) if isinstance(formula, Both) else both(*parts)


def implies(condition: Clause[Leaf], *consequences: Clause[Leaf]) -> Clause[Leaf]:
    return either(negated(condition), both(*consequences))


def leaves(formula: Clause[Leaf]) -> Iterator[Leaf]:
    if isinstance(formula, _Joined):
        for part in formula.parts:
            yield from leaves(part)
    else:
        yield formula


def truth(formula: Clause[Leaf], holds: Callable[[Leaf], bool | None]) -> bool | None:
    """Three-valued: None where a leaf that matters is not settled."""
    if not isinstance(formula, _Joined):
        return holds(formula)
    deciding = isinstance(formula, Either)
    result: bool | None = not deciding
    for part in formula.parts:
        if (value := truth(part, holds)) is deciding:
            return deciding
        if value is None:
            result = None
    return result
