"""Powers, exp, log, erf and abs of terms, with substitution and derivatives."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache

from flint import ctx, fmpq, fmpz

from theorycheck.terms.normal.balls import PRECISION, Balls, ball_sign
from theorycheck.terms.normal.factoring import factored
from theorycheck.terms.normal.sums import (
    ONE,
    PI,
    ZERO,
    Atom,
    Exponent,
    Term,
    Undefined,
    as_exponent,
    as_fmpq,
    constant,
    expandable,
    from_monomial,
    product,
    raised,
    rational_power,
    total,
)


def is_zero(term: Term) -> bool:
    """True only if the term vanishes wherever it is defined."""
    return factored(term).coefficient == 0


@lru_cache(maxsize=4096)
def closed_sign(term: Term) -> int | None:
    """The sign of a term without variables, or None if it is too close to call."""
    number = term.rational
    if number is not None:
        return (number > 0) - (number < 0)
    if is_zero(term):
        return 0
    for bits in (PRECISION, 16 * PRECISION):
        with ctx.workprec(bits):
            if sign := ball_sign(Balls({}).of(term)):
                return sign
    return None


@lru_cache(maxsize=8192)
def evidently_nonnegative(term: Term) -> bool:
    """Whether each monomial is, by its form alone."""
    return all(c > 0 and all(_nonnegative_power(*p) for p in monomial) for monomial, c in term.parts)


@lru_cache(maxsize=8192)
def evidently_positive(term: Term) -> bool:
    if not term.variables:
        return closed_sign(term) == 1
    return evidently_nonnegative(term) and any(
        all(_nonzero_power(*p) for p in monomial) for monomial, _ in term.parts
    )


def _nonnegative_power(atom: Atom, exponent: Exponent) -> bool:
    if atom.positive or atom.kind == "abs" or exponent % 2 != 1:
        return True
    if not atom.variables:
        return closed_sign(raised(atom)) == 1
    return atom.kind == "group" and evidently_nonnegative(atom.argument)


def _nonzero_power(atom: Atom, exponent: Exponent) -> bool:
    if exponent < 0 or atom.positive:
        return True
    return atom.kind == "group" and evidently_positive(atom.argument)


def held(base: Term, exponent: Exponent) -> Term:
    """A power of one factor. The caller knows that the base is not negative if the exponent is a fraction."""
    return raised(base.atom or Atom("group", base), exponent)


@lru_cache(maxsize=4096)
def power(term: Term, exponent: Exponent) -> Term:
    """Under a fractional exponent this is the power of the absolute value."""
    exponent = as_exponent(exponent)
    if isinstance(exponent, int) and exponent >= 0 and term.parts and expandable(term, exponent):
        return product([term] * exponent)
    form = factored(term)
    if form.coefficient == 0:
        if exponent < 0:
            raise Undefined
        return ZERO if exponent else ONE
    if isinstance(exponent, int):
        factors = (held(base, e * exponent) for base, e in form.powers)
        return product(factors).scaled(rational_power(form.coefficient, exponent))
    roots = [held(constant(prime), n * exponent) for prime, n in primes(form.coefficient)]
    return product(roots + [_absolute_power(base, e, exponent) for base, e in form.powers])


def quotient(top: Term, bottom: Term) -> Term:
    return top * power(bottom, -1)


def absolute(term: Term) -> Term:
    form = factored(term)
    return product(_absolute_power(base, e, 1) for base, e in form.powers).scaled(abs(form.coefficient))


def _absolute_power(base: Term, inner: Exponent, outer: Exponent) -> Term:
    exponent = as_exponent(inner * outer)
    if not isinstance(inner, int) or exponent % 2 == 0 or evidently_nonnegative(base):
        return held(base, exponent)
    if not base.variables and (sign := closed_sign(base)):
        return held(base.scaled(sign), exponent)
    return raised(Atom("abs", base), exponent)


@lru_cache(maxsize=2048)
def exp(term: Term) -> Term:
    factors = []
    for monomial, c in term.parts:
        inner = Term({monomial: fmpq(1)})
        if inner.atom is not None and inner.atom.kind == "log" and c.height_bits() < 12:
            factors.append(power(absolute(inner.atom.argument), as_exponent(c)))
        else:
            factors.append(raised(Atom("exp", inner), as_exponent(c)))
    return product(factors)


@lru_cache(maxsize=2048)
def log(term: Term) -> Term:
    """The log of the absolute value."""
    form = factored(term)
    if form.coefficient == 0:
        raise Undefined
    numbers = [raised(Atom("log", constant(prime))).scaled(n) for prime, n in primes(form.coefficient)]
    return total(numbers + [_log_of_factor(base).scaled(e) for base, e in form.powers])


def _log_of_factor(base: Term) -> Term:
    atom = base.atom
    if atom is not None and atom.kind in ("exp", "abs"):
        return atom.argument if atom.kind == "exp" else log(atom.argument)
    sign = -1 if base.parts[-1][1] < 0 else 1
    if not base.variables:
        sign = closed_sign(base) or sign
    return raised(Atom("log", base.scaled(sign)))


def erf(term: Term) -> Term:
    if is_zero(term):
        return ZERO
    sign = 1 if term.parts[-1][1] > 0 else -1
    return raised(Atom("erf", term.scaled(sign))).scaled(sign)


def primes(number: fmpq) -> list[tuple[int, int]]:
    """The powers in |number| of small primes and of whatever is left, which need not be prime."""
    return [
        (int(prime), side * int(times))
        for whole, side in ((abs(number.p), 1), (number.q, -1))
        for prime, times in _smooth_factors(whole)
    ]


def _smooth_factors(whole: fmpz) -> list[tuple[fmpz, int]]:
    if whole.bit_length() <= 64:
        return whole.factor()
    found = []
    for prime in (2, 3, 5, 7, 11, 13):
        times = 0
        while whole % prime == 0:
            whole, times = whole // prime, times + 1
        found.append((fmpz(prime), times))
    return [(prime, times) for prime, times in [*found, (whole, 1)] if times and prime > 1]


_FUNCTIONS: dict[str, Callable[[Term], Term]] = {"abs": absolute, "exp": exp, "log": log, "erf": erf}


def rewritten(term: Term, replace: Callable[[Atom, Exponent], Term | None]) -> Term:
    """Replace powers of atoms, at any depth. `replace` gives None for a power that it leaves alone."""
    done: dict[tuple[Atom, Exponent], Term | None] = {}

    def new_power(atom: Atom, exponent: Exponent) -> Term | None:
        result = replace(atom, exponent)
        if result is not None or not atom.variables:
            return result
        inner = new_term(atom.argument)
        if inner is atom.argument:
            return None
        if atom.kind == "exp":
            return exp(inner.scaled(exponent))
        return power(inner if atom.kind == "group" else _FUNCTIONS[atom.kind](inner), exponent)

    def new_term(old: Term) -> Term:
        summands, changed = [], False
        for monomial, c in old.parts:
            for key in monomial:
                if key not in done:
                    done[key] = new_power(*key)
            fresh = [value for key in monomial if (value := done[key]) is not None]
            changed = changed or bool(fresh)
            summands.append(product([Term({tuple(k for k in monomial if done[k] is None): c}), *fresh]))
        return total(summands) if changed else old

    return new_term(term)


def substituted(term: Term, values: Mapping[Atom, Term]) -> Term:
    return rewritten(term, lambda atom, e: power(values[atom], e) if atom in values else None)


def without_abs(term: Term, atom: Atom, sign: int) -> Term:
    """The term where the argument of the abs `atom` is known to have the given sign, or to be zero."""
    return rewritten(term, lambda a, e: held(atom.argument.scaled(sign), e) if a == atom else None)


@lru_cache(maxsize=2048)
def derivative(term: Term, variable: Atom) -> Term:
    """Valid where the term is defined, and no argument of an abs or base of a root is zero."""
    summands = []
    for monomial, c in term.parts:
        for place, (atom, exponent) in enumerate(monomial):
            if variable not in atom.variables:
                continue
            lowered = exponent if atom.kind in ("exp", "abs") else exponent - 1
            rest = monomial[:place] + (((atom, lowered),) if lowered else ()) + monomial[place + 1 :]
            summands.append(from_monomial(rest).scaled(c * as_fmpq(exponent)) * _rate(atom, variable))
    return total(summands)


def _rate(atom: Atom, variable: Atom) -> Term:
    """The atom's derivative; for exp and abs, divided by the atom."""
    if atom.kind == "variable":
        return ONE
    inner = derivative(atom.argument, variable)
    if atom.kind in ("log", "abs"):
        return quotient(inner, atom.argument)
    if atom.kind == "erf":
        return inner * exp(-(atom.argument * atom.argument)) * raised(PI, Fraction(-1, 2)).scaled(2)
    return inner
