"""What constraints between products of powers imply, by Fourier-Motzkin elimination in logarithms."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from fractions import Fraction
from math import gcd, lcm

import sympy
from sympy.core.relational import Relational

from theorycheck.errors import InputError
from theorycheck.solvers.feasible.fixedpoint import POINT
from theorycheck.solvers.feasible.monomial import (
    Bound,
    bounds,
    clashing_product,
    log_constant,
    monomial,
    polyhedron_of,
    unknowns,
    variable,
)
from theorycheck.solvers.simplex import sparse
from theorycheck.terms.formula import Quantity
from theorycheck.terms.normal.algebra import quotient
from theorycheck.terms.normal.printing import as_sympy
from theorycheck.terms.normal.reading import Unreadable
from theorycheck.terms.normal.sums import Atom, Term, TooLarge, product, raised

_Writer = Callable[[Term], Quantity]


def implications(constraints: Mapping[str, Relational], *, keep: Sequence[Quantity] = ()) -> list[Relational]:
    """What must hold for each variable that is bounded on both sides to have room; then bounds on `keep`.

    Constraints with logs or sums take no part. If the rest are contradictory, the one result says so.
    """
    # Copies, since rows are told apart by identity and two constraints may be the same.
    rows = [copy(row) for each in constraints.values() for row in bounds(each) or () if not row.logs]
    symbols = {sympy.Symbol(s.name): s for each in (*constraints.values(), *keep) for s in each.free_symbols}

    def written(term: Term) -> Quantity:
        return sympy.factor_terms(as_sympy(term).doit()).xreplace(symbols)

    # A bound whose constant is too long to hold would be too long to read.
    with suppress(TooLarge):
        if (absurd := clashing_product(rows, _variables(rows))) is not None:
            return [_tidy(absurd, written)]
        squeezed = _squeezed(constraints.values(), rows)
        groups = [*([each] for each in squeezed), *([squeezed] if len(squeezed) > 1 else [])]
        found = [row for group in groups for row in _project(rows, group) if row not in rows]
        kept = [bound for expression in keep for bound in _upper_bounds(expression, rows, written)]
        return [*(_tidy(row, written) for row in _irredundant(found)), *kept]
    return []


def _squeezed(relations: Iterable[Relational], rows: Sequence[Bound]) -> list[Atom]:
    """Variables written with a lower and an upper bound; failing those, the cheapest to eliminate."""
    ordered = [r for r in relations if isinstance(r, sympy.Lt | sympy.Le | sympy.Gt | sympy.Ge)]
    subjects = {side.name for side in {r.lts for r in ordered} & {r.gts for r in ordered} if side.is_Symbol}
    two_sided = [each for each in _variables(rows) if _pairs(rows, each)]
    written = [each for each in two_sided if each.name in subjects]
    return written or sorted(two_sided, key=lambda each: len(_pairs(rows, each)))[:1]


def _upper_bounds(expression: Quantity, rows: Sequence[Bound], written: _Writer) -> Iterator[Relational]:
    try:
        of = monomial(expression)
    except Unreadable:
        raise InputError(f"cannot bound {expression}: it is not a product of powers") from None
    value = variable("")
    for kept in _variables(rows):
        if set(unknowns(of)) == {kept}:
            continue
        others = [other for other in _variables(rows) if other != kept]
        for row in _project([*rows, Bound(quotient(raised(value), of))], others):
            if row.power_of(value) > 0 and set(unknowns(row.monomial)) == {value, kept}:
                row **= 1 / row.power_of(value)
                bound = written(quotient(raised(value), row.monomial))
                yield (sympy.Lt if row.strict else sympy.Le)(expression, bound, evaluate=False)


def _project(rows: Sequence[Bound], variables: Sequence[Atom]) -> list[Bound]:
    left, result = list(variables), list(rows)
    while left:
        gone = min(left, key=lambda candidate: len(_pairs(result, candidate)))
        left.remove(gone)
        products = [a ** -b.power_of(gone) * b ** a.power_of(gone) for a, b in _pairs(result, gone)]
        result = [row for row in result if not row.power_of(gone)]
        if products:
            result = _irredundant([*result, *products])
    return result


def _pairs(rows: Sequence[Bound], atom: Atom) -> list[tuple[Bound, Bound]]:
    return [(a, b) for a in rows if a.power_of(atom) > 0 for b in rows if b.power_of(atom) < 0]


def _irredundant(rows: Sequence[Bound]) -> list[Bound]:
    """Drop rows that the others imply. Of two alike, the earlier stays, or the strict one."""
    variables = _variables(rows)
    kept = sorted((row for row in rows if row.monomial.variables), key=lambda row: not row.strict)
    for row in kept[::-1]:
        others = [other for other in kept if other is not row]
        most = polyhedron_of(others, variables).maximum(sparse([row.power_of(each) for each in variables]))
        if most is not None and most + log_constant(row.monomial) < POINT:
            kept = others
    return [row for row in rows if row in kept]


def _variables(rows: Sequence[Bound]) -> list[Atom]:
    return sorted({atom for row in rows for atom in unknowns(row.monomial)})


def _tidy(row: Bound, written: _Writer) -> Relational:
    """In coprime integer powers, with one variable alone on the left where one has power 1."""
    if exponents := unknowns(row.monomial).values():
        row **= Fraction(lcm(*(p.denominator for p in exponents)), gcd(*(p.numerator for p in exponents)))
    powers = unknowns(row.monomial)
    alone = sorted((each for each in powers if abs(powers[each]) == 1), key=powers.__getitem__)
    left = raised(alone[0]) if alone else product(raised(x, p) for x, p in powers.items() if p > 0)
    if alone and powers[alone[0]] < 0:
        right, kind = row.monomial * left, sympy.Gt if row.strict else sympy.Ge
    else:
        right, kind = quotient(left, row.monomial), sympy.Lt if row.strict else sympy.Le
    return kind(written(left), written(right), evaluate=False)
