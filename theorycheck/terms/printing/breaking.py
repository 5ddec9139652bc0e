"""Where a line of LaTeX may break. A browser never breaks inside one piece of mathematics."""

import re
from functools import lru_cache

BREAK = "\n"
"""Stands where a formula may be cut into pieces that are each well formed."""
PIECE_WIDTH = 24
"""In letters, roughly. Pieces this wide fit a phone."""

_TALL = re.compile(r"\\frac|\\sum|\\sqrt|\\left|\\Big")
_UNSEEN = re.compile(r"\\(?:left|right|[Bb]ig[lr]|mathrm|mathbb|text|operatorname|bar|hat|underline)\b|\\,")
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")
_TOKEN_WIDTHS = {r"\log": 3, r"\exp": 3, r"\max": 4, r"\min": 4, r"\sum": 2, r"\sqrt": 2}
_TOKEN_WIDTHS |= dict.fromkeys(["+", "-", "=", "<", ">", r"\leq", r"\geq", r"\in"], 2)
_SCRIPT_SCALE = 0.7


def glued(latex: str) -> str:
    """With no place left to break, for the inside of a group."""
    return latex.replace(BREAK, " ")


@lru_cache(maxsize=8192)
def width(latex: str) -> float:
    """An estimate, in letters. A fraction is as wide as its wider half."""
    tokens = iter(_TOKEN.findall(_UNSEEN.sub("", latex)))

    def one(token: str) -> float:
        if token == "{":
            return sum(map(one, iter(lambda: next(tokens, "}"), "}")))
        if token == r"\frac":
            return max(one(next(tokens)), one(next(tokens)))
        return _SCRIPT_SCALE * one(next(tokens)) if token in "^_" else _TOKEN_WIDTHS.get(token, 1)

    return sum(map(one, tokens))


def fenced(latex: str, opening: str = "(", closing: str = ")") -> str:
    """Brackets that stretch cannot be parted, so those around something long have a fixed size."""
    tall = _TALL.search(latex)
    if BREAK in latex and width(latex) > PIECE_WIDTH:
        size = r"\Big" if tall else r"\big"
        return f"{size}l{opening} {latex} {size}r{closing}"
    if tall:
        return rf"\left{opening} {glued(latex)} \right{closing}"
    return f"{opening}{glued(latex)}{closing}" if opening in "([" else f"{opening} {glued(latex)} {closing}"


def pieces(latex: str) -> list[str]:
    """As few as keep to `PIECE_WIDTH`. One that starts at a sign gets an empty operand, for the spacing."""
    cut: list[str] = []
    for chunk in filter(None, map(str.strip, latex.split(BREAK))):
        if cut and width(cut[-1]) + width(chunk) <= PIECE_WIDTH:
            cut[-1] += " " + chunk
        else:
            cut.append("{} " + chunk if cut else chunk)
    return cut
