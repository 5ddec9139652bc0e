"""Pair brackets, and decide which bars open and which close."""

from dataclasses import replace

from theorycheck.terms.reading.nodes import ENDS_A_TERM, STARTS_A_TERM, Node
from theorycheck.terms.reading.scanning.lexemes import Lexeme
from theorycheck.terms.reading.source import SourceText
from theorycheck.terms.reading.spellings import BRACKETS


def check_depth(source: SourceText, lexemes: list[Lexeme]) -> None:
    """Refuse deep brackets before the scanner, which looks ahead once for each level."""
    depth = 0
    for lexeme in lexemes:
        depth = max(0, depth + (lexeme.text in BRACKETS) - (lexeme.text in BRACKETS.values()))
        source.check_depth(depth, lexeme.at)


def pair_brackets(source: SourceText, tokens: list[Node]) -> list[Node]:
    """A bar closes if it follows a term and a bar is open; otherwise it opens."""
    paired: list[Node] = []
    unclosed: list[tuple[Node, bool]] = []
    doubtful_depths: set[int] = set()
    for position, token in enumerate(tokens):
        previous = paired[-1].kind if paired else ""
        if token.kind == "BAR":
            closes = previous in ENDS_A_TERM and bool(unclosed) and unclosed[-1][0].text == "|"
            token = replace(token, kind="CLOSE_BAR" if closes else "OPEN_BAR")
            if closes and any(after.kind in STARTS_A_TERM for after in tokens[position + 1 : position + 2]):
                doubtful_depths.add(len(unclosed) - 1)
            elif not closes and previous in ENDS_A_TERM and len(unclosed) in doubtful_depths:
                raise source.error(token.at, "these bars pair up in two ways; write abs(...)")
        if token.kind in ("OPEN", "OPEN_BAR"):
            unclosed.append((token, previous == "IN"))
            source.check_depth(len(unclosed), token.at)
        elif token.kind in ("CLOSE", "CLOSE_BAR"):
            if not unclosed:
                raise source.error(token.at, f"this {token.text} closes nothing")
            doubtful_depths.discard(len(unclosed))
            opening, is_interval = unclosed.pop()
            if BRACKETS.get(opening.text, "|") != token.text and not (
                is_interval and token.text in (")", "]")
            ):
                raise source.error(token.at, f"this {token.text} does not match the {opening.text} before it")
        elif token.kind in ("RELATION", "COMMA", "AND"):
            doubtful_depths.discard(len(unclosed))
        paired.append(token)
    if unclosed:
        opening = unclosed[-1][0]
        advice = "; for nested bars write abs(...)" if opening.text == "|" else ""
        raise source.error(opening.at, f"this {opening.text} is never closed{advice}")
    return paired
