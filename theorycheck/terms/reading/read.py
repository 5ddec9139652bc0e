"""Read a goal and its hypotheses from text. The text is never evaluated, as Python or as arithmetic."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import sympy

from theorycheck.errors import InputError
from theorycheck.terms.formula import Relation
from theorycheck.terms.printing.typed import write
from theorycheck.terms.reading import limits
from theorycheck.terms.reading.building.grammar import parse
from theorycheck.terms.reading.building.relations import build_statement
from theorycheck.terms.reading.context.factors import settle_operators
from theorycheck.terms.reading.context.positivity import check_orders
from theorycheck.terms.reading.context.spots import Scanned
from theorycheck.terms.reading.context.usage import review
from theorycheck.terms.reading.context.words import settle_names
from theorycheck.terms.reading.scanning.quantifiers import unquantify
from theorycheck.terms.reading.scanning.tokens import Use, scan
from theorycheck.terms.reading.source import Doubt, ReadingPass, SourceText


@dataclass(frozen=True)
class ProblemAsRead:
    goal: Relation
    given: dict[str, Relation]
    """The hypotheses H1, H2, ..., in the order given, and then the conditions of a "for all"."""
    notes: tuple[str, ...] = field(default=(), compare=False)
    """The conventions that the reading relied on, such as "nm is the product n*m"."""
    doubts: tuple[Doubt, ...] = field(default=(), compare=False)
    """How each doubtful place was read."""

    def written(self) -> dict[str, str | dict[str, str]]:
        """As the commands give it in JSON."""
        return {
            "read_as": write(self.goal),
            "given": {name: write(each) for name, each in self.given.items()},
        }

    def parting(self, other: "ProblemAsRead") -> Doubt:
        """The first place that another reading of the same text takes differently."""
        return next(a for a, b in zip(self.doubts, other.doubts, strict=False) if a.taken != b.taken)


def read_all(goal: str, given: Sequence[str] = ()) -> list[ProblemAsRead]:
    """Every likely reading. Each text in `given` is one hypothesis, or several with `;` between them."""
    if len(goal) + sum(map(len, given)) > limits.TOTAL_LENGTH:
        raise InputError(f"the goal and hypotheses have more than {limits.TOTAL_LENGTH:,} characters")
    parts = (part for text in given for part in re.split(r"(?<!\\);", text))  # \; is a space in LaTeX.
    texts = [part.strip() for part in parts if part.strip(" \t\r\n$")]
    if len(texts) > limits.HYPOTHESES:
        raise InputError(f"more than {limits.HYPOTHESES} hypotheses")
    return _readings({"goal": goal, **{f"H{i}": text for i, text in enumerate(texts, 1)}})


def read_problem(goal: str, given: Sequence[str] = ()) -> ProblemAsRead:
    """The reading of a text that has only one."""
    return _only(read_all(goal, given))


def read_statement(text: str) -> Relation:
    """One relation or order statement, or the `And` of a chain."""
    return _only(_readings({"statement": text})).goal


def _only(problems: Sequence[ProblemAsRead]) -> ProblemAsRead:
    if len(problems) > 1:
        raise problems[0].parting(problems[1]).error()
    return problems[0]


def _readings(texts: Mapping[str, str]) -> list[ProblemAsRead]:
    problems: list[ProblemAsRead] = []
    plan: list[int] | None = []
    passes = 0
    while plan is not None:
        reading = ReadingPass(list(texts.values()), plan)
        try:
            problem = _read([SourceText(text, label, reading) for label, text in texts.items()], reading)
        except InputError:
            if not plan:
                raise
            # The reading that cannot be decided may be the one that was meant.
            raise list(reading.doubts.values())[len(plan) - 1].error() from None
        problems += [problem] * (problem not in problems)
        passes += 1
        if max(passes, math.prod(doubt.ways for doubt in problem.doubts)) > limits.READINGS:
            raise problem.doubts[0].error(f"  the problem has more than {limits.READINGS} readings")
        plan = reading.next_plan()
    return problems


def _read(sources: Sequence[SourceText], reading: ReadingPass) -> ProblemAsRead:
    """The first source is the goal."""
    statements: list[Scanned] = []
    conditions: list[Scanned] = []
    uses: list[Use] = []
    for source in sources:
        if len(source.text) > limits.LENGTH:
            raise source.error(limits.LENGTH, f"longer than {limits.LENGTH:,} characters")
        tokens, found = scan(source)
        tokens, ranges = unquantify(source, tokens)
        statements.append(Scanned(source, tokens, is_given=bool(statements)))
        conditions += [Scanned(source, each, is_given=True) for each in ranges]
        uses += found
    statements += conditions
    notes = review(uses)
    notes += settle_names(statements, uses)
    notes += settle_operators(statements, uses)
    goal, *hypotheses = (build_statement(each.source, parse(each.source, each.tokens)) for each in statements)
    if goal is sympy.true:
        raise sources[0].error(0, "every variable is real already, so there is nothing to prove")
    notes += check_orders(statements)
    given = {f"H{i}": each for i, each in enumerate(hypotheses, 1) if each is not sympy.true}
    return ProblemAsRead(goal, given, tuple(dict.fromkeys(notes)), tuple(reading.doubts.values()))
