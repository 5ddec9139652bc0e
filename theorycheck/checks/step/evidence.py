"""What a solver found, and how that is told."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from pydantic import Field, InstanceOf
from sympy.core.relational import Relational

from theorycheck.account.account import Account, Adverse, Section, Table
from theorycheck.account.words import Math, Sentence, assignments, cell, counted, say, told_apart
from theorycheck.checks.check import Datum, Judgement
from theorycheck.checks.places import AtPlaces, Place, both_sides, values
from theorycheck.errors import InputError
from theorycheck.terms.asymptotic import OrderRelation
from theorycheck.terms.exact import undecimal
from theorycheck.terms.formula import Quantity, Relation
from theorycheck.terms.operators import expanded
from theorycheck.terms.printing.plain import text
from theorycheck.terms.values import DIGITS, value

_FEW = 4
_SHORT = 40


class Compared(Datum):
    """One comparison at a witness. A side is a formula where the witness is a family."""

    hypothesis: str | None
    """None for the goal."""
    comparison: str
    lhs: float | str
    rhs: float | str

    @property
    def cells(self) -> tuple[str, ...]:
        if isinstance(self.lhs, str) or isinstance(self.rhs, str):
            return tuple(each if isinstance(each, str) else cell(each) for each in (self.lhs, self.rhs))
        return told_apart(self.lhs, self.rhs)


def _against(comparison: str, lhs: float | str, rhs: float | str) -> str:
    """It names the left side, unless that is long, or a bare name that may be the suite's own."""
    if isinstance(lhs, str) or isinstance(rhs, str):
        left, right = (each if isinstance(each, str) else cell(each) for each in (lhs, rhs))
    elif lhs == rhs:
        return both_sides(lhs, rhs)
    else:
        left, right = told_apart(lhs, rhs, spare=1)
    side = re.split(" (?:[<>!]?=|[<>]) ", comparison)[0]
    named = len(side) <= _SHORT and re.search(r"[(*/^]", side)
    return f"{side if named else 'the left side'} is {left} and the right side {right}"


class Evaluated(Place):
    lhs: float
    rhs: float


class Solved(AtPlaces):
    """`Decision` describes the first three fields."""

    shape = "solver"

    certificate: Sequence[str] = ()
    witness: Mapping[str, str] | None = None
    hypotheses: Sequence[str] = ()
    exact: Mapping[str, InstanceOf[Quantity]] = Field(default={}, exclude=True)
    """The witness, or the first of `points`, as sympy objects. No report keeps these."""
    grows: str = ""
    """The variable of a witness that is a family."""
    for_every_choice: bool = False
    """Whether the witness depends on constants that the paper is free to choose."""
    points: Sequence[Evaluated] = ()
    """Inside the assumption, where the goal was evaluated and no solver was needed."""
    given: Mapping[str, str] = {}
    sides: Sequence[Compared] = ()

    def _sections(self) -> Iterator[Section]:
        if self.points:
            yield self.setting(self.points[0])
            sides = [(each.title, *told_apart(each.lhs, each.rhs)) for each in self.points]
            yield Section("Both sides", [Table(["at", "left side", "right side"], sides)])
        valued = {each.hypothesis for each in self.sides}
        used = {name: "yes" * (name in self.hypotheses) for name in self.given if name not in valued}
        if given := [(name, Math(self.given[name]), each) for name, each in used.items()]:
            yield Section("Hypotheses", [Table(["name", "formula", "used"], given)])
        rows = [
            (x.hypothesis or Adverse("the goal (false)"), Math(x.comparison), *x.cells) for x in self.sides
        ]
        blocks: list[Sentence | Table] = [say(values(self.witness))] if self.witness else []
        blocks += [Table(["name", "comparison", "left side", "right side"], rows)] if rows else []
        if blocks:
            yield Section("At the witness", blocks)
        # The certificate of a counterexample at a point only puts that table into words.
        tabled = None in valued and not any(
            isinstance(x, str) for each in self.sides for x in (each.lhs, each.rhs)
        )
        if self.certificate and not tabled:
            lines = [Sentence([x.lstrip()], indent=len(x) - len(x.lstrip())) for x in self.certificate]
            yield Section("Argument", lines)

    def _at_points(self, judgement: Judgement) -> str:
        first = self.points[0]
        return f"{self.at_a_setting(first)}, {_against(judgement.measured, first.lhs, first.rhs)}."

    def _at_witness(self, witness: Mapping[str, str]) -> str:
        """Of a large witness, only the values that the goal names."""
        goals = [each for each in self.sides if each.hypothesis is None]
        named = set(re.findall(r"\w+", " ".join(each.comparison for each in goals)))
        shown = witness if len(witness) <= _FEW else {x: witness[x] for x in witness if x in named}
        point = assignments(shown) if 0 < len(shown) <= _FEW else "a point that meets its hypotheses"
        at = f"At {point}" + f", with {self.grows} growing" * bool(self.grows)
        if len(goals) != 1:
            return f"{at}, it is false."
        return f"{at}, {_against(goals[0].comparison, goals[0].lhs, goals[0].rhs)}."

    def _decisive(self, judgement: Judgement) -> str:
        if self.points:
            return self._at_points(judgement)
        if judgement.verdict == "pass":
            return "A solver proves it, as we encoded it."
        if judgement.verdict != "fail":
            return "A solver neither proves nor refutes it."
        if self.for_every_choice:
            return "A solver shows that it is false, whatever values its free constants take."
        return self._at_witness(self.witness) if self.witness else "A solver shows that it is false."

    def account(self, judgement: Judgement) -> Account:
        told = Account(decisive=self._decisive(judgement), sections=list(self._sections()))
        if self.points:
            first, *others = self.points
            witness = [f"In exact arithmetic, {both_sides(first.lhs, first.rhs)}."]
            witness += [f"It is false at {counted(len(others), 'other setting')} too."] * bool(others)
            brief = both_sides(first.lhs, first.rhs) + f", at the first of {len(self.points)} settings"
            return replace(told, brief=brief, place=self.take(first), witness=witness)
        if not self.witness or self.for_every_choice:
            return told
        growing = f", as {self.grows} grows" * bool(self.grows)
        false = say("It is false at ", values(self.witness), f"{growing}, where its hypotheses hold.")
        return replace(told, witness=[false])


def _side(side: Quantity, values: Mapping[str, Quantity]) -> float | str:
    written_out = undecimal(expanded(side))
    named = {each: values[each.name] for each in written_out.free_symbols}
    if all(each.is_Rational for each in named.values()):
        return value(written_out, {each.name: Fraction(number.p, number.q) for each, number in named.items()})
    if any(each.free_symbols for each in named.values()):
        found = written_out.xreplace(named)
        return text(found) if found.free_symbols else value(found, {})
    # Sympy would work out exp(10^50 log 6) as an exact power.
    return value(written_out.xreplace({each: number.evalf(2 * DIGITS) for each, number in named.items()}), {})


def _rows(name: str | None, relation: Relation, values: Mapping[str, Quantity]) -> Iterator[Compared]:
    for each in sorted(relation.atoms(Relational, OrderRelation), key=text):
        if {symbol.name for symbol in expanded(each).free_symbols} <= values.keys():
            lhs, rhs = _side(each.lhs, values), _side(each.rhs, values)
            yield Compared(hypothesis=name, comparison=text(each), lhs=lhs, rhs=rhs)


def sides_at(values: Mapping[str, Quantity], goal: Relation, given: Mapping[str, Relation]) -> list[Compared]:
    """A row for each comparison that the witness settles. Those of the goal have no `hypothesis`."""
    try:
        return [row for name, each in (*given.items(), (None, goal)) for row in _rows(name, each, values)]
    except (InputError, ValueError, TypeError):  # Such as a root with no closed form; the certificate has it.
        return []
