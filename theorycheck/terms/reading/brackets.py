"""Pair brackets, and decide which bars open and which close."""

from lark import Token

from theorycheck.terms.reading import limits
from theorycheck.terms.reading.pieces import Piece
from theorycheck.terms.reading.source import Source
from theorycheck.terms.reading.vocabulary import BRACKETS

ENDS_A_TERM = ("NUMBER", "NAME", "CLOSE", "CLOSE_BAR")
STARTS_A_TERM = ("NUMBER", "NAME", "OPEN", "FUNCTION", "FRACTION", "ROOT", "INDEXED_ROOT")


def check_depth(source: Source, pieces: list[Piece]) -> None:
    """Refuse deep brackets before the scanner, which looks ahead once for each level."""
    depth = 0
    for piece in pieces:
        depth = max(0, depth + (piece.text in BRACKETS) - (piece.text in BRACKETS.values()))
        if depth > limits.NESTING:
            raise source.error(piece.at, f"nested more than {limits.NESTING} deep")


def pair_brackets(source: Source, tokens: list[Token]) -> list[Token]:
    """A bar closes if it follows a term and a bar is open; otherwise it opens."""
    paired: list[Token] = []
    unclosed: list[tuple[Token, bool]] = []
    doubtful_depths: set[int] = set()
    for position, token in enumerate(tokens):
        previous = paired[-1].type if paired else ""
        if token.type == "BAR":
            closes = previous in ENDS_A_TERM and bool(unclosed) and unclosed[-1][0] == "|"
            token = token.update("CLOSE_BAR" if closes else "OPEN_BAR")
            if closes and any(after.type in STARTS_A_TERM for after in tokens[position + 1 : position + 2]):
                doubtful_depths.add(len(unclosed) - 1)
            elif not closes and previous in ENDS_A_TERM and len(unclosed) in doubtful_depths:
                raise source.error(place(token), "these bars pair up in two ways; write abs(...)")
        if token.type in ("OPEN", "OPEN_BAR"):
            unclosed.append((token, previous == "IN"))
            if len(unclosed) > limits.NESTING:
                raise source.error(place(token), f"nested more than {limits.NESTING} deep")
        elif token.type in ("CLOSE", "CLOSE_BAR"):
            if not unclosed:
                raise source.error(place(token), f"this {token} closes nothing")
            doubtful_depths.discard(len(unclosed))
            opening, is_interval = unclosed.pop()
            if BRACKETS.get(opening, "|") != token and not (is_interval and token in (")", "]")):
                raise source.error(place(token), f"this {token} does not match the {opening} before it")
        elif token.type in ("RELATION", "COMMA", "AND"):
            doubtful_depths.discard(len(unclosed))
        paired.append(token)
    if unclosed:
        opening = unclosed[-1][0]
        advice = "; for nested bars write abs(...)" if opening == "|" else ""
        raise source.error(place(opening), f"this {opening} is never closed{advice}")
    return paired


def place(token: Token) -> int:
    return token.start_pos or 0
