"""The tokens of one statement, and each among its neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass

from theorycheck.terms.reading.nodes import NOTHING, STARTS_A_TERM, Node, deepening, token_at
from theorycheck.terms.reading.source import SourceText, Span
from theorycheck.terms.reading.spellings import ORDER_SIGNS

_BESIDE_A_SIDE = ("", "RELATION", "IN", "COMMA", "AND")


@dataclass(frozen=True)
class Scanned:
    source: SourceText
    tokens: list[Node]
    is_given: bool


@dataclass(frozen=True)
class Spot(Span):
    """Offsets count tokens from here. Beyond either end, the kind and the text are empty."""

    name: str
    tokens: list[Node]
    index: int
    is_given: bool

    def near(self, offset: int) -> Node:
        index = self.index + offset
        return self.tokens[index] if 0 <= index < len(self.tokens) else NOTHING

    def kind(self, offset: int) -> str:
        return self.near(offset).kind

    def text(self, offset: int) -> str:
        return self.near(offset).text

    @property
    def is_before_factor(self) -> bool:
        return self.kind(1) in (*STARTS_A_TERM, "OPEN_BAR", "ORDER")

    def is_side(self, offset: int = 0) -> bool:
        """Whether a name there is a whole side of a relation."""
        beside = {self.kind(offset - 1), self.kind(offset + 1)}
        return self.kind(offset) == "NAME" and beside.issubset(_BESIDE_A_SIDE)

    def past(self, offset: int) -> int:
        """The offset just past the token at `offset`, or past the bracket that it opens."""
        depth = deepening(self.near(offset))
        while depth > 0 and self.kind(offset):
            offset += 1
            depth += deepening(self.near(offset))
        return offset + 1

    def spelled(self, start: int, stop: int) -> str:
        return "".join(map(self.text, range(start, stop)))

    def merge(self, count: int, name: str) -> None:
        """Make one name of `count` tokens. This moves those after it, so go through spots backwards."""
        self.tokens[self.index : self.index + count] = [token_at(self, "NAME", name)]


def spots(problem: Sequence[Scanned], kind: str = "NAME") -> list[Spot]:
    return [
        Spot(each.source, token.at, token.text, each.tokens, index, each.is_given)
        for each in problem
        for index, token in enumerate(each.tokens)
        if token.kind == kind
    ]


def by_name(problem: Sequence[Scanned]) -> dict[str, list[Spot]]:
    found: dict[str, list[Spot]] = {}
    for spot in spots(problem):
        found.setdefault(spot.name, []).append(spot)
    return found


def first_order(problem: Sequence[Scanned]) -> Spot | None:
    signs = (spot for spot in spots(problem, "RELATION") if spot.name in ORDER_SIGNS)
    return next(iter([*spots(problem, "ORDER"), *signs]), None)
