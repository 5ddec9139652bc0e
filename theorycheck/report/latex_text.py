"""Text and formulas made safe for LaTeX. Nothing in a report, which may come from a file, is obeyed."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from theorycheck.account.words import Math
from theorycheck.report.model import Piece
from theorycheck.report.parts import Part, as_typeset, atoms

GLYPH = r"""\providecommand{\glyphor}[2]{\ifdefined\Umathchar
  \iffontchar\font`#1 #1\else#2\fi\else#2\fi}"""
"""The letter itself where the engine and the font have it, and otherwise its stand-in."""

_ASCII = {char: "\\" + char for char in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    # After the end of a row, a bracket or a star would be taken for its option.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
}
_SPELT = re.compile(
    "[\xa1-\xac\xae-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e"
    "\u0391-\u03a9\u03b1-\u03c9–—‘’“”†‡•…€₀-₉←→↔⇒⇔∀∃∇∈∉∑−∞∩∪≈≠≡≤≥≪≫≲≳⊂⊆]"
)
"""The letters whose spelling in pylatexenc needs no package beyond ours."""
_SHORT_WORD = 10
LONGEST_WORD = 16
_LAST_RESORT = r"\penalty300{}"  # Much more, on many lines, would overflow TeX's sum of demerits.

_GREEK = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_SIGNS = "leq geq neq in forall exists neg cdot times log exp max min sum lVert rVert"
_DELIMITER = r"[()\[\]]|\\[{}]|\\[lr](?:vert|ceil|floor)(?![A-Za-z])"
_TOKEN = re.compile(
    "|".join(
        [
            r"\\(?:text|operatorname)\{[A-Za-z ]+\}",
            rf"(?P<fence>\\left|\\right)(?:{_DELIMITER})",
            rf"(?:\\[Bb]ig[lr])?(?:{_DELIMITER})",
            r"(?:\\(?:frac|sqrt|bar|hat|tilde|underline|mathrm|mathbb|mathbf|mathcal)|[_^])(?=\{)",
            rf"\\(?:{'|'.join(f'{_GREEK} {_SIGNS}'.split())})(?![A-Za-z])",
            r"\\[,;_ ]|[A-Za-z0-9 +\-*/=<>,.:;{}]",
        ]
    )
)
_DEEPEST = 20
_LONGEST_PIECE = 600


@cache
def _letter(char: str) -> str:
    if char.isascii() and char.isprintable():
        return _ASCII.get(char, char)
    code = _LAST_RESORT + rf"\texttt{{[U+{ord(char):04X}]}}"
    if unicodedata.category(char).startswith("C"):
        return code
    if not _SPELT.fullmatch(char):
        return rf"\glyphor{{{char}}}{{{code}}}"
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    spelt = get_builtin_uni2latex_dict().get(ord(char), code)
    greek = unicodedata.name(char, "").startswith("GREEK")
    return rf"\glyphor{{{char}}}{{{spelt}}}" if greek else f"{{{spelt}}}"


def _word(word: str) -> str:
    """A long one may break after a sign, and as a last resort anywhere, so that no column overflows."""
    latex, run = "", 0
    for before, char in zip(" " + word, word, strict=False):
        endless = len(word) > LONGEST_WORD and run >= _SHORT_WORD and not unicodedata.combining(char)
        if run and len(word) > _SHORT_WORD and before in "/*,_-=":
            latex, run = latex + r"\allowbreak{}", 0
        elif endless or (run and unicodedata.east_asian_width(char) in "WF"):
            latex += _LAST_RESORT
        elif before == char and char in "-,":
            latex += r"\kern0pt{}"  # Or they would merge into a dash or a quotation mark.
        latex, run = latex + _letter(char), run + 1
    return latex


def escape(text: str) -> str:
    """For a paragraph, or a cell that is one."""
    lines = unicodedata.normalize("NFC", text).splitlines()
    spaced = (
        " ".join(map(_word, re.split(r"\s+", line))) for line in lines if line.strip() or len(lines) == 1
    )
    return r"\newline{}".join(spaced)


def is_safe(latex: str) -> bool:
    """Whether it is well formed, and has only the commands that formulas are typeset with."""
    from math_core import LatexError, LatexToMathML

    tokens = list(_TOKEN.finditer(latex))
    if not latex.strip() or len(latex) > _LONGEST_PIECE or sum(len(each[0]) for each in tokens) < len(latex):
        return False
    opened: list[str] = []
    for token in (each["fence"] or each[0] for each in tokens):
        if token in ("{", r"\left"):
            opened.append("}" if token == "{" else r"\right")
        elif token in ("}", r"\right") and (not opened or opened.pop() != token):
            return False
        if len(opened) > _DEEPEST:
            return False
    try:
        LatexToMathML().convert_with_local_state(latex, displaystyle=False)
    except LatexError:
        return False
    return not opened


def formula_lines(typeset: Sequence[Sequence[Piece]]) -> list[list[str]]:
    """Each line as pieces of LaTeX; or nothing, if any of it is not safe."""
    if not all(is_safe(piece.text) for line in typeset for piece in line if piece.math):
        return []
    return [
        [
            rf"\(\displaystyle {each.text}\)\allowbreak{{}}" if each.math else escape(each.text)
            for each in line
        ]
        for line in typeset
    ]


def inline(part: Part) -> str:
    """For a paragraph, or a cell that is one."""
    text = ""
    for atom in atoms(part):
        lines = formula_lines(as_typeset(atom)) if isinstance(atom, Math) else []
        text += "".join(lines[0]) if lines else escape(str(atom))
    return text
