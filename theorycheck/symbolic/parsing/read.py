"""Read a goal and its hypotheses from text. The text is never evaluated, as Python or as arithmetic."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sympy.logic.boolalg import Boolean

from theorycheck.errors import InputError
from theorycheck.symbolic.parsing import limits
from theorycheck.symbolic.parsing.grammar import parse
from theorycheck.symbolic.parsing.relations import build_statement
from theorycheck.symbolic.parsing.source import Source
from theorycheck.symbolic.parsing.tokens import Use, scan
from theorycheck.symbolic.parsing.usage import review


@dataclass(frozen=True)
class Problem:
    goal: Boolean
    given: dict[str, Boolean]
    """The hypotheses H1, H2, ..., in the order given."""
    notes: tuple[str, ...] = ()
    """The conventions that the reading relied on, such as "nm is the product n*m"."""


def read_problem(goal: str, given: Sequence[str] = ()) -> Problem:
    """Each text in `given` is one hypothesis, or several with `;` between them."""
    if len(goal) + sum(map(len, given)) > limits.TOTAL_LENGTH:
        raise InputError(f"the goal and hypotheses have more than {limits.TOTAL_LENGTH:,} characters")
    texts = [part.strip() for text in given for part in _separate(text) if part.strip(" \t\r\n$")]
    if len(texts) > limits.HYPOTHESES:
        raise InputError(f"more than {limits.HYPOTHESES} hypotheses")
    sources = [Source(goal, "goal"), *(Source(text, f"H{i}") for i, text in enumerate(texts, 1))]
    statements, notes = _read(sources)
    return Problem(statements.pop("goal"), statements, notes)


def read_statement(text: str) -> Boolean:
    """One relation or order statement, or the `And` of a chain."""
    return _read([Source(text, "statement")])[0]["statement"]


def _separate(text: str) -> list[str]:
    """Split at each `;` but LaTeX's space `\\;`."""
    return re.split(r"(?<!\\);", text)


def _read(sources: Sequence[Source]) -> tuple[dict[str, Boolean], tuple[str, ...]]:
    statements: dict[str, Boolean] = {}
    uses: list[Use] = []
    for source in sources:
        if len(source.text) > limits.LENGTH:
            raise source.error(limits.LENGTH, f"longer than {limits.LENGTH:,} characters")
        tokens, found = scan(source)
        statements[source.label] = build_statement(source, parse(source, tokens))
        uses += found
    return statements, review(uses)
