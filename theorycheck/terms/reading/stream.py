"""The tokens of one statement, which are respelled in the light of the whole problem before parsing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lark import Token

from theorycheck.terms.reading.brackets import STARTS_A_TERM, place
from theorycheck.terms.reading.source import Source

_NOTHING = Token("", "")
_BESIDE_A_SIDE = ("", "RELATION", "IN", "COMMA", "AND")


@dataclass(frozen=True)
class Stream:
    source: Source
    tokens: list[Token]
    is_given: bool


@dataclass(frozen=True)
class Spot:
    """A token among its neighbours."""

    stream: Stream
    index: int

    def near(self, offset: int) -> Token:
        index = self.index + offset
        return self.stream.tokens[index] if 0 <= index < len(self.stream.tokens) else _NOTHING

    @property
    def name(self) -> str:
        return str(self.near(0))

    @property
    def source(self) -> Source:
        return self.stream.source

    @property
    def at(self) -> int:
        return place(self.near(0))

    @property
    def is_side(self) -> bool:
        return self.near(-1).type in _BESIDE_A_SIDE and self.near(1).type in _BESIDE_A_SIDE

    @property
    def is_before_factor(self) -> bool:
        return self.near(1).type in (*STARTS_A_TERM, "OPEN_BAR", "ORDER")

    def past(self, offset: int) -> int:
        """The offset just past the token at `offset`, or past the bracket that it opens."""
        depth = 0
        while True:
            kind = self.near(offset).type
            depth += kind.startswith("OPEN") - kind.startswith("CLOSE")
            offset += 1
            if depth <= 0 or not kind:
                return offset

    def spelled(self, start: int, stop: int) -> str:
        return "".join(self.near(offset) for offset in range(start, stop))

    def replace(self, count: int, *tokens: Token) -> None:
        """Replace `count` tokens from here. This moves those after it, so go through spots backwards."""
        self.stream.tokens[self.index : self.index + count] = tokens

    def merge(self, count: int, name: str) -> None:
        self.replace(count, Token("NAME", name, self.at))


def spots(streams: Sequence[Stream], kind: str = "NAME") -> Iterator[Spot]:
    for stream in streams:
        yield from (Spot(stream, index) for index, token in enumerate(stream.tokens) if token.type == kind)


def by_name(streams: Sequence[Stream]) -> dict[str, list[Spot]]:
    found: dict[str, list[Spot]] = {}
    for spot in spots(streams):
        found.setdefault(spot.name, []).append(spot)
    return found


def first_order(streams: Sequence[Stream]) -> Spot | None:
    signs = (spot for spot in spots(streams, "RELATION") if spot.name in ("≲", "≳", "≍"))
    return next(spots(streams, "ORDER"), None) or next(signs, None)
