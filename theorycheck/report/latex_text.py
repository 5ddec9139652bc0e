"""Text, formulas and tables in LaTeX. Nothing in a report, which may come from a file, is obeyed."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest

from theorycheck.account.words import Math
from theorycheck.report.model import Piece
from theorycheck.report.parts import Displayed, Formula, Part, atoms, plain, typeset_of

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
_COMMANDS = (
    "ℓell √surd ‖Vert ⟨langle ⟩rangle ∂partial ∏prod ∫int ∝propto ∼sim ≃simeq ≅cong ⊤top ⊥perp "
    "⊗otimes ⊙odot ∘circ ⋅cdot ∗ast ∅emptyset ∧wedge ∨vee ⪯preceq ⪰succeq ↦mapsto ⌈lceil ⌉rceil "
    "⌊lfloor ⌋rfloor ϵepsilon ϕphi ϑvartheta ⊃supset ⊇supseteq ∖setminus ∓mp"
)
"""Each sign, and then the name of its command."""
_AS_MATHEMATICS = {
    **{char: f"{{}}^{{{plain}}}" for char, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿ", "0123456789-+n", strict=True)},
    **{char: f"{{}}_{{{plain}}}" for char, plain in zip("₋₊ᵢⱼₖₘₙₚᵣₛₜ", "-+ijkmnprst", strict=True)},
    **{char: rf"\mathbb{{{plain}}}" for char, plain in zip("ℝℕℤℚℂℙ𝔼", "RNZQCPE", strict=True)},
    **{pair[0]: f"\\{pair[1:]}" for pair in _COMMANDS.split()},
    "′": "{}'",
}
_MARKS = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar", "\u0332": r"\underline"}
_SHORT_WORD = 10
_LONGEST_WORD = 16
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

_LETTERS_A_ROW = 1500
"""In a column as wide as the page. A page cannot break inside a row, so more go on in the next one."""
_PIECES_A_ROW = 24
_LETTERS_A_LINE = 100
_FORMULA = 26
"""The letters that a piece of a formula may take, since it cannot be broken."""
_CODE = 10
"""The letters that the code of one takes."""
_CODED = re.compile(r"[^ -~]")


@cache
def _letter(char: str) -> str:
    if char.isascii() and char.isprintable():
        return _ASCII.get(char, char)
    if char in _AS_MATHEMATICS:
        return rf"\ensuremath{{{_AS_MATHEMATICS[char]}}}"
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
        if char in _MARKS and before.isalpha() and latex.endswith(base := _letter(before)):
            latex = latex.removesuffix(base) + rf"\ensuremath{{{_MARKS[char]}{{\mbox{{{base}}}}}}}"
            continue
        endless = len(word) > _LONGEST_WORD and run >= _SHORT_WORD and not unicodedata.combining(char)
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


def _formula_lines(typeset: Sequence[Sequence[Piece]]) -> list[list[str]]:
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
        lines = _formula_lines(typeset_of(atom)) if isinstance(atom, Math) else []
        if isinstance(atom, Formula) and atom.unbroken <= _FORMULA:
            text += rf"\({atom.latex}\)"
        else:
            text += "".join(lines[0]) if lines else escape(str(atom))
    return text


@dataclass(frozen=True)
class Heading:
    """A row of one cell, across the table, which stays with the next."""

    text: str
    remark: str = ""


Row = Sequence[Part] | Heading


def _chunks(cell: Part, share: float) -> list[str]:
    if lines := _formula_lines(typeset_of(cell)):
        return ["".join(x[k : k + _PIECES_A_ROW]) for x in lines for k in range(0, len(x), _PIECES_A_ROW)]
    text = plain(cell)
    if len(text) <= _LETTERS_A_ROW * share / 2 and any(isinstance(each, Formula) for each in atoms(cell)):
        return [inline(cell)]
    # A letter that is not ASCII may be shown as its code, which is eight times as long.
    most = round(_LETTERS_A_ROW * share * len(text) / max(1, len(text) + 7 * len(_CODED.findall(text))))
    return [escape(part) for line in text.splitlines() for part in textwrap.wrap(line, max(1, most))]


def _has_a_code(text: str) -> bool:
    return any("[U+" in _letter(char) for char in set(text))


def _shares(rows: Sequence[Sequence[Part]]) -> list[float]:
    """Each column has room for its longest word, and what is left goes by how much each has to say."""
    least, bulk = [], []
    for column in zip(*rows, strict=True):
        longest = max((len(word) for cell in column for word in re.split(r"[\s/*=]", plain(cell))), default=0)
        longest = max(longest, _CODE * any(_has_a_code(plain(cell)) for cell in column))
        typeset = any(isinstance(cell, Displayed) or typeset_of(cell) for cell in column)
        found = [x.unbroken for cell in column for x in atoms(cell) if isinstance(x, Formula)]
        least.append(
            _FORMULA
            if typeset
            else max([min(longest, _LONGEST_WORD), *(x for x in found if x <= _FORMULA)]) + 2
        )
        bulk.append(1 + sum(len(plain(cell)) for cell in column))
    spare = max(0, _LETTERS_A_LINE - sum(least)) / sum(bulk)
    weights = [each + spare * much for each, much in zip(least, bulk, strict=True)]
    return [int(1000 * weight / sum(weights)) / 1000 for weight in weights]


def _width(share: float) -> str:
    return rf"p{{\dimexpr{share:.3f}\linewidth-2\tabcolsep\relax}}"


def _body(rows: Sequence[Row], shares: Sequence[float]) -> Iterator[str]:
    column = r">{\raggedright\arraybackslash}" + _width(sum(shares))
    for before, row in zip([None, *rows], rows, strict=False):
        if before is not None and not isinstance(before, Heading):
            yield r"\addlinespace[12pt]" if isinstance(row, Heading) else r"\addlinespace"
        if isinstance(row, Heading):
            first, *rest = _chunks(row.remark, 1) or [""]
            for part in (rf"\textbf{{{escape(row.text)}}}\quad {first}", *rest):
                yield rf"\multicolumn{{{len(shares)}}}{{{column}}}{{{part}}} \\*" + "[2pt]"
            continue
        cells = [_chunks(cell, share) for cell, share in zip(row, shares, strict=True)]
        lines = (" & ".join(line) + r" \\" for line in zip_longest(*cells, fillvalue=""))
        yield "\n\\addlinespace[2pt]\n".join(lines)


def table(headers: Sequence[str], rows: Sequence[Row], name: str = "", caption: str = "") -> str:
    """It keeps to the width of the text, and breaks across pages. With no rows it is nothing.

    One with a `name` has a caption, and lies between two comments.
    """
    if not rows:
        return ""
    shares = _shares([row for row in (headers, *rows) if row and not isinstance(row, Heading)])
    head = [r"\toprule", *[" & ".join(map(escape, headers)) + r" \\", r"\midrule"] * bool(headers)]
    lines = [
        r"\begingroup\footnotesize\setlength{\tabcolsep}{3pt}\setlength{\LTcapwidth}{\linewidth}",
        r"\setlength{\lineskip}{3pt}\setlength{\lineskiplimit}{1pt}",
        r"\begin{longtable}{",
        *(r"  >{\raggedright\arraybackslash}" + _width(share) for share in shares),
        "}",
        *[rf"\caption{{{escape(' '.join(caption.split()))}}}\label{{tab:audit-{name}}} \\"] * bool(name),
        *(*head, r"\endfirsthead", *head, r"\endhead", r"\bottomrule", r"\endfoot"),
        *_body(rows, shares),
        r"\end{longtable}",
        r"\endgroup",
    ]
    lines[1:1] = [GLYPH] * any(r"\glyphor" in line for line in lines)
    return "\n".join([f"% ---- begin table: {name}", *lines, f"% ---- end table: {name}"] if name else lines)
