"""One description of a statement, from which both its plain text and its typeset form are made."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import sympy

from theorycheck.terms.formula import Formula, Quantity
from theorycheck.terms.operators import Definition
from theorycheck.terms.printing import notation
from theorycheck.terms.printing.breaking import BREAK, pieces
from theorycheck.terms.printing.latex import COMMA, latex
from theorycheck.terms.printing.plain import text
from theorycheck.terms.symbols import Number
from theorycheck.terms.vocabulary import SIGNS


@dataclass(frozen=True)
class Mark:
    """A sign or a bracket, in both spellings."""

    plain: str
    latex: str


@dataclass(frozen=True)
class Written:
    """A number as its author wrote it, which is what `str` gives."""

    number: object


@dataclass(frozen=True)
class NewLine:
    """Starts a typeset line. The plain text has `plain` there."""

    plain: str = "\n"


PhrasePart: TypeAlias = str | Formula | Mark | Written | NewLine
Phrase: TypeAlias = Sequence[PhrasePart]

Line = list[tuple[str, bool]]
"""Pieces, each with whether it is LaTeX."""


def sign(relation: str) -> Mark:
    """One of =, <, <=, >, >=, + and -, between two things."""
    return Mark(f" {relation} ", f"{BREAK}{SIGNS.get(relation, relation)} ")


def operand(formula: Quantity) -> Phrase:
    """`formula`, safe to put after a minus sign."""
    loose = isinstance(formula, sympy.Add) or text(formula).startswith("-")
    return [Mark("(", "("), formula, Mark(")", ")")] if loose else [formula]


def joined(separator: PhrasePart, phrases: Iterable[Phrase]) -> Phrase:
    return [part for phrase in phrases for part in (separator, *phrase)][1:]


def one_of(name: PhrasePart, members: Iterable[Formula | Number | float]) -> Phrase:
    """`name in {1, 2}`. A member is a formula or a written number."""
    listed = ([each if isinstance(each, sympy.Basic) else Written(each)] for each in members)
    return [name, Mark(" in {", r" \in \{ "), *joined(Mark(", ", COMMA), listed), Mark("}", r" \}")]


def for_each(grid: Mapping[Formula, Iterable[Formula | Number | float]]) -> Phrase:
    return [part for name, values in grid.items() for part in (", for ", *one_of(name, values))]


def clause(opening: str, phrases: Iterable[Phrase]) -> Phrase:
    """A line such as `given a; b`, or nothing if there is nothing to list."""
    listed = joined("; ", phrases)
    return [NewLine(", "), f"{opening} ", *listed] if listed else []


def where(*formulas: Formula) -> Phrase:
    """The clause that explains the names in `formulas`."""
    names = sympy.Tuple(*formulas).atoms(Definition)
    return clause("where", sorted(([name, sign("="), name.args[1]] for name in names), key=plain))


def definitions(*formulas: Formula) -> str:
    return plain(where(*formulas))


def _plain(part: PhrasePart) -> str:
    if isinstance(part, Mark | NewLine):
        return part.plain
    return part if isinstance(part, str) else str(part.number) if isinstance(part, Written) else text(part)


def plain(phrase: Phrase) -> str:
    return "".join(map(_plain, phrase))


def _latex(part: PhrasePart) -> str:
    if isinstance(part, Mark):
        return part.latex
    if isinstance(part, Written):
        return notation.number(str(part.number))
    return latex(sympy.sympify(part, strict=True))


def _require_distinct_names(phrase: Phrase) -> None:
    """`C1` and `C_1` are two things, and would look like one."""
    formulas = sympy.Tuple(*(part for part in phrase if isinstance(part, sympy.Basic)))
    named = {(text(each).partition("[")[0], latex(each)) for each in formulas.atoms(sympy.Symbol, Definition)}
    if len({typeset for _, typeset in named}) < len(named):
        raise notation.NoNotation("two names are typeset alike")


def _pieces(line: Iterable[PhrasePart]) -> Iterator[tuple[str, bool]]:
    for words, parts in itertools.groupby(line, key=lambda part: isinstance(part, str)):
        if words:
            yield plain(list(parts)), False
        else:
            yield from ((piece, True) for piece in pieces("".join(map(_latex, parts))))


def typeset(phrase: Phrase) -> list[Line]:
    """Empty if the plain text says it as well, or if typesetting would misstate it."""
    groups = itertools.groupby(phrase, key=lambda part: isinstance(part, NewLine))
    try:
        _require_distinct_names(phrase)
        lines = [list(_pieces(parts)) for is_break, parts in groups if not is_break]
    except notation.NoNotation:
        return []
    return lines if any(is_latex for line in lines for _, is_latex in line) else []
