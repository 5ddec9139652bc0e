"""Constraints that are defined and true at a point, and the signs that follow at sight."""

from collections.abc import Iterable
from functools import cached_property

from theorycheck.solvers.inequalities.formulas import Condition, Constraint, domain
from theorycheck.solvers.inequalities.intervals import Enclosure, bounding_box, rounded_end
from theorycheck.solvers.logic import both
from theorycheck.terms.normal.algebra import closed_sign, evidently_nonnegative, evidently_positive, held
from theorycheck.terms.normal.factoring import factored
from theorycheck.terms.normal.signs import ANY_SIGN, NONNEGATIVE, POSITIVE, Signs, plus, powered, times
from theorycheck.terms.normal.sums import Atom, Term, product, raised


class Facts:
    def __init__(self, constraints: Iterable[Constraint]) -> None:
        closed = (c for constraint in constraints for c in (*domain(constraint.term), constraint))
        self.constraints = tuple(c for c in dict.fromkeys(closed) if c.term.variables)
        self._set = frozenset(self.constraints)
        self._signs: dict[Term, Signs] = {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Facts) and self._set == other._set

    def __hash__(self) -> int:
        return hash(self._set)

    def plus(self, *constraints: Constraint) -> "Facts":
        new = [c for c in constraints if c not in self._set]
        return Facts((*self.constraints, *new)) if new else self

    @cached_property
    def formula(self) -> Condition:
        return both(*self.constraints)

    @cached_property
    def variables(self) -> list[Atom]:
        return sorted({variable for c in self.constraints for variable in c.term.variables})

    @cached_property
    def enclosure(self) -> Enclosure:
        return Enclosure(bounding_box(self.constraints))

    def bearing_on(self, variables: frozenset[Atom]) -> "Facts":
        """Without the constraints that no chain of shared variables links to these."""
        while True:
            linked = [c for c in self.constraints if c.term.variables & variables]
            reached = variables.union(*(c.term.variables for c in linked))
            if reached == variables:
                return self if len(linked) == len(self.constraints) else Facts(linked)
            variables = reached

    def bounds_on(self, variable: Atom) -> list[Constraint]:
        """The edges of the bounding box that no constraint on this variable alone already states."""
        own = bounding_box(c for c in self.constraints if c.term.powers == ((variable, 1),))
        found = []
        for place, side in enumerate((1, -1)):
            end = self.enclosure.of_power(variable, 1)[place]
            stated = variable in own and own[variable][place] == end
            if not stated and (edge := rounded_end(end, 12, up=side < 0)) is not None:
                found.append(Constraint((raised(variable) - edge).scaled(side), NONNEGATIVE))
        return found

    @cached_property
    def _known(self) -> dict[Term, Signs]:
        """The signs of factors, each from a constraint whose other factors have a known sign."""
        known: dict[Term, Signs] = {}
        for constraint in sorted(self.constraints, key=lambda c: c.term.size) * 2:
            for base, exponent in factored(constraint.term).powers:
                rest = self._of_term(constraint.term, known, without=base)
                possible = (
                    s for s in ANY_SIGN if times(rest, powered(frozenset({s}), exponent)) & constraint.signs
                )
                known[base] = known.get(base, ANY_SIGN).intersection(possible)
        return known

    def _of_factor(self, base: Term, known: dict[Term, Signs]) -> Signs:
        if not base.variables:
            sign = closed_sign(base)
            return ANY_SIGN if sign is None else frozenset({sign})
        signs = known.get(base, ANY_SIGN) & self.enclosure.of(base).signs
        if len(signs) > 1 and base.parts:
            signs &= self._of_sum(base, known)
        return signs

    def _of_sum(self, term: Term, known: dict[Term, Signs]) -> Signs:
        if evidently_positive(term):
            return POSITIVE
        result = frozenset({0})
        for monomial, c in term.parts:
            signs = frozenset({1 if c > 0 else -1})
            for atom, exponent in monomial:
                signs = times(signs, powered(self._of_atom(atom, known), exponent))
            result = plus(result, signs)
        return result & NONNEGATIVE if evidently_nonnegative(term) else result

    def _of_atom(self, atom: Atom, known: dict[Term, Signs]) -> Signs:
        if atom.positive:
            return POSITIVE
        if atom.kind in ("group", "abs", "erf"):
            inner = self._of_term(atom.argument, known)
            return powered(inner, 2) if atom.kind == "abs" else inner
        return known.get(raised(atom), ANY_SIGN) & self.enclosure.of_power(atom, 1).signs

    def _of_term(self, term: Term, known: dict[Term, Signs], without: Term | None = None) -> Signs:
        form = factored(term)
        signs = frozenset({form.sign})
        for base, exponent in form.powers:
            if base != without:
                signs = times(signs, powered(self._of_factor(base, known), exponent))
        return signs

    def signs(self, term: Term) -> Signs:
        """The signs that the term can have where the facts hold and it is defined."""
        signs = self._signs.get(term)
        if signs is None:
            signs = self._of_term(term, self._known)
            if len(signs) > 1:
                signs &= self.enclosure.of(term).signs
            self._signs[term] = signs
        return signs

    def excludes(self, constraint: Constraint) -> bool:
        """Whether the constraint is, at sight, false or undefined wherever the facts hold."""
        return not self.signs(constraint.term) & constraint.signs

    def strict_sign(self, term: Term) -> int | None:
        signs = self.signs(term)
        return next(iter(signs)) if len(signs) == 1 and 0 not in signs else None

    def reduced(self, term: Term) -> Term:
        """A term of the same sign, without the factors whose sign is known and not zero."""
        form = factored(term)
        sign, kept = form.sign, []
        for base, exponent in form.powers:
            signs = powered(self._of_factor(base, self._known), exponent)
            if len(signs) == 1 and 0 not in signs:
                sign *= next(iter(signs))
            else:
                kept.append(held(base, 2 if exponent % 2 == 0 else 1))
        return product(kept).scaled(sign)
