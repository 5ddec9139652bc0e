"""A booktabs table that keeps to the width of the text, and breaks across pages."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from theorycheck.account.words import Math
from theorycheck.report.latex_text import GLYPH, LONGEST_WORD, escape, formula_lines
from theorycheck.report.parts import Displayed, Part, as_typeset, plain

_LETTERS_A_ROW = 1500
"""In a column as wide as the page. A page cannot break inside a row, so more go on in the next one."""
_PIECES_A_ROW = 24
_LETTERS_A_LINE = 100
_FORMULA = 26
"""The letters that a piece of a formula may take, since it cannot be broken."""
_CODED = re.compile(r"[^ -~]")


@dataclass(frozen=True)
class Heading:
    """A row of one cell, across the table, which stays with the next."""

    text: str
    remark: str = ""


Row = Sequence[Part] | Heading


def _chunks(cell: Part, share: float) -> list[str]:
    typeset = (
        as_typeset(cell) if isinstance(cell, Math) else cell.typeset if isinstance(cell, Displayed) else []
    )
    if lines := formula_lines(typeset):
        return ["".join(x[k : k + _PIECES_A_ROW]) for x in lines for k in range(0, len(x), _PIECES_A_ROW)]
    text = plain(cell)
    # A letter that is not ASCII may be shown as its code, which is eight times as long.
    most = round(_LETTERS_A_ROW * share * len(text) / max(1, len(text) + 7 * len(_CODED.findall(text))))
    return [escape(part) for line in text.splitlines() for part in textwrap.wrap(line, max(1, most))]


def _shares(rows: Sequence[Sequence[Part]]) -> list[float]:
    """Each column has room for its longest word, and what is left goes by how much each has to say."""
    least, bulk = [], []
    for column in zip(*rows, strict=True):
        longest = max((len(word) for cell in column for word in re.split(r"[\s/*=]", plain(cell))), default=0)
        typeset = any(isinstance(x, Displayed) or (isinstance(x, Math) and x.latex) for x in column)
        least.append(_FORMULA if typeset else min(longest, LONGEST_WORD) + 2)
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
    """Nothing, if there are no rows. One with a `name` has a caption, and lies between two comments."""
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
