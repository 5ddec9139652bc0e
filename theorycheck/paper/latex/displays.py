"""Finding the displayed formulas of a LaTeX document, as TeX sees them once the macros are expanded."""

import os
import re
from itertools import pairwise
from pathlib import Path

from theorycheck.paper.latex.macros import Expander
from theorycheck.paper.latex.tokens import TexStream, Token
from theorycheck.paper.model import Display

ENVIRONMENT = re.compile(r"(?:equation|displaymath|(?:fl)?align|alignat|gather|multline|eqnarray)\*?")
_DEPTHS = {"{": 1, r"\begin": 1, "}": -1, r"\end": -1}


def _ends_paragraph(token: Token) -> bool:
    """No formula goes on past an empty line."""
    return token.text.count("\n") > 1


def _source(tokens: list[Token]) -> str:
    r"""A macro can put a letter right after a command, as in \lVert#1."""
    text = "".join(
        token.text + " " * bool(re.fullmatch(r"\\[A-Za-z]+", token.text) and after.text[:1].isalpha())
        for token, after in pairwise([*tokens, Token("")])
    )
    return " ".join(text.split())


class Displays:
    """Each method gives the placeholder of the display that it found, if any, for the prose."""

    def __init__(self, expander: Expander, main: Path) -> None:
        self.found: dict[str, Display] = {}
        self._tex = expander
        self._folder = main.resolve().parent
        self._is_inline = False

    def opened_by(self, stream: TexStream, token: Token) -> str:
        """It must see every token, to tell $$ from the middle of $a$$b$."""
        if token.text == r"\[" or (token.text == "$" and not self._is_inline and stream.take_adjacent("$")):
            return self.record(stream, token)
        self._is_inline = not _ends_paragraph(token) and self._is_inline != (token.text == "$")
        return ""

    def record(self, stream: TexStream, opener: Token) -> str:
        """The body goes back on the stream, since it may hold labels and references."""
        body: list[Token] = []
        depth, outer, is_decided, is_closed = 0, len(self._tex.branches), True, False
        for token in self._tex.expanded(stream):
            if not depth and token.text == opener.text == "$" and stream.take_adjacent("$"):
                is_closed = True
                break
            is_closed = not depth and token.text in (r"\]", r"\end")
            depth += _DEPTHS.get(token.text, 0)
            if is_closed or depth < 0 or _ends_paragraph(token):
                stream.push([token])
                break
            is_decided &= all(self._tex.branches[outer:])
            body.append(token)
        stream.push(body)
        if not (is_closed and (latex := _source(body))):
            return ""
        # Both branches of a test that was not decided are in the body, which must not pass for a formula.
        latex = latex if is_decided else rf"\if {latex}"
        name, file = f"\0{len(self.found)}\0", self._folder / opener.file
        self.found[name] = Display(latex, Path(os.path.relpath(file, self._folder)).as_posix(), opener.line)
        return name
