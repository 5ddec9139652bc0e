"""A smallest set of hypotheses that cannot hold together."""

from collections.abc import Callable, Sequence
from functools import cache

_MOST_ROUNDS = 25


def smallest_conflict(names: Sequence[str], conflicts: Callable[[tuple[str, ...]], bool]) -> tuple[str, ...]:
    """A subset of `names`, which conflict, with the fewest members that still does.

    A conflict must meet the complement of every set that has none, so the smallest set that meets all
    known complements is a lower bound. If the bounds have not met after `_MOST_ROUNDS`, the answer is
    still one from which no member can be dropped.
    """

    @cache
    def test(subset: frozenset[str]) -> bool:
        return conflicts(tuple(name for name in names if name in subset))

    best = frozenset(names)
    for name in reversed(names):
        if test(best - {name}):
            best -= {name}
    complements: list[list[str]] = []
    for _ in range(_MOST_ROUNDS):
        attempts = (_meeting(complements, frozenset(), size) for size in range(len(best)))
        chosen = next((attempt for attempt in attempts if attempt is not None), None)
        if chosen is None:
            break
        if test(chosen):
            best = chosen
            break
        for name in sorted(names, key=best.__contains__):
            if not test(chosen | {name}):
                chosen |= {name}
        complements.append([name for name in names if name not in chosen])
    return tuple(name for name in names if name in best)


def _meeting(sets: Sequence[Sequence[str]], chosen: frozenset[str], spare: int) -> frozenset[str] | None:
    missed = [members for members in sets if chosen.isdisjoint(members)]
    if not missed:
        return chosen
    for name in min(missed, key=len) if spare else ():
        if (found := _meeting(missed, chosen | {name}, spare - 1)) is not None:
            return found
    return None
