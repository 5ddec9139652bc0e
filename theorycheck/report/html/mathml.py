"""A formula as MathML."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

from theorycheck.report.model import Piece
from theorycheck.report.parts import Formula
from theorycheck.report.stretches import BREAK

_UNBROKEN = 20
_WIDEST = 30
"""The letters that a phone has room for on a line."""

# The converter recurses, and very deep nesting ends the process. A macro could build it from little text.
_LONGEST = 2000
_MACRO = re.compile(r"\\(?:[gex]?def|let|(?:re)?newcommand|providecommand|Declare\w+)(?![a-zA-Z])")

_TAGS = (
    "mi|mo|mn|mrow|msub|msup|msubsup|mfrac|msqrt|mroot|mtext|mspace|mstyle|mpadded|mphantom|"
    "munder|mover|munderover|mmultiscripts|mprescripts|mtable|mtr|mtd|math"
)
_ATTRIBUTES = (
    "accent|accentunder|class|display|displaystyle|form|largeop|linethickness|[lr]space|mathvariant|"
    "(?:min|max)size|movablelimits|scriptlevel|stretchy|symmetric|width"
)
# The LaTeX may come from anyone's file, so all but the tags and attributes that set maths is refused.
_FOREIGN = re.compile(rf'<(?!/?(?:{_TAGS})(?: (?:{_ATTRIBUTES})="[\w.%+-]*")*/?>)')
# The page's policy allows no inline style.
_PADDING = re.compile(r'(?<=<mpadded )style="padding-(left|right):[\d.]+em;"')


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


@lru_cache(maxsize=4096)
def _math(latex: str, *, full_sized: bool = True) -> Markup | None:
    if len(latex) > _LONGEST or _MACRO.search(latex):
        return None
    try:
        converted = _converter().convert_with_local_state(latex, displaystyle=full_sized)
    except (LatexError, UnicodeError):
        return None
    converted = _PADDING.sub(r'class="thin-\1"', converted)
    if _FOREIGN.search(converted):
        return None
    # Full-sized, yet within a line of words.
    return Markup(converted.replace('<math display="block">', '<math displaystyle="true">', 1))


def typeset_inline(formula: Formula) -> Markup:
    """A long one is set in pieces, so that a line can end between them. Unicode stands in for any failure."""
    whole = formula.latex.replace(BREAK, "")
    parts = (
        formula.latex.replace(BREAK, "{}" + BREAK).split(BREAK) if len(formula.text) > _UNBROKEN else [whole]
    )
    pieces = [_math(each, full_sized=False) for each in parts]
    if None in pieces or formula.is_number or formula.unbroken > _WIDEST:
        return escape(formula.text)
    return Markup('<span class="inline">{}</span>').format(Markup("<wbr>").join(filter(None, pieces)))


def _in_clauses(pieces: Sequence[str]) -> Markup:
    """A line of several definitions or hypotheses breaks between them before it breaks within one."""
    clauses = [Markup()]
    for piece in pieces:
        if piece == "; ":
            clauses[-1:] = clauses[-1] + ";", Markup()
        else:
            clauses[-1] += piece
    if len(clauses) == 1:
        return clauses[0]
    return Markup(" ").join(Markup('<span class="clause">{}</span>').format(each) for each in clauses)


def typeset_lines(lines: Sequence[Sequence[Piece]]) -> list[Markup]:
    """Nothing if any piece does not convert: part of a formula would say something else."""
    typeset = []
    for line in lines:
        pieces = [_math(piece.text) if piece.math else piece.text for piece in line]
        if None in pieces:
            return []
        typeset.append(_in_clauses(list(filter(None, pieces))))
    return typeset
