"""Formulas read as products. Each rewriting keeps the value wherever the formula is defined."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import prod

import sympy

from theorycheck.terms.exact import rational, undecimal
from theorycheck.terms.formula import Quantity
from theorycheck.terms.normal.algebra import primes
from theorycheck.terms.normal.products import ONE, ZERO, AtomKind, Product, ProductAtom, merged
from theorycheck.terms.normal.reading import Need, Reader
from theorycheck.terms.normal.sums import TooLarge, Undefined, as_fmpq

_MOST_ATOMS = 400
_MOST_EXPANDED = 40
_MOST_BITS = 4096


class ProductReader(Reader[Product]):
    """Variables are positive. Atoms rank in the order in which they are first read."""

    def __init__(self) -> None:
        super().__init__(
            {
                sympy.Add: lambda *terms: self.sum(terms),
                sympy.Mul: lambda *terms: prod(terms, start=ONE),
                sympy.Max: partial(self._extreme, "max"),
                sympy.Min: partial(self._extreme, "min"),
                sympy.exp: self._exp,
                sympy.Abs: Product.__abs__,
            }
        )
        self._atoms: dict[object, ProductAtom] = {}
        self._logs: dict[Product, list[Product]] = {}

    def _leaf(self, node: Quantity) -> Product:
        if isinstance(node, sympy.Symbol):
            return self._atom("variable", leaf=sympy.Symbol(node.name)).term
        return self._constant(node)

    def _not_one(self, part: Quantity, base: Product) -> Need[Product]:
        return Need(sympy.log(part, evaluate=False), self.log(base), "!=")

    def _extreme(self, kind: AtomKind, *terms: Product) -> Product:
        distinct = tuple(sorted(set(terms), key=_rank))
        return self._atom(kind, distinct).term if distinct[1:] else distinct[0]

    def variables(self) -> list[Product]:
        """Every variable read so far, even one that cancelled."""
        return [atom.term for atom in self._atoms.values() if atom.kind == "variable"]

    def polylog(self, symbol: sympy.Symbol) -> Product:
        """What a tilde hides, which is `symbol` in an expression."""
        return self._atom("polylog", leaf=symbol).term

    def log(self, term: Product) -> Product:
        return self.sum(self.log_parts(term))

    def log_parts(self, term: Product) -> list[Product]:
        """Terms that add up to log |term|, one for each factor."""
        if not term.coefficient:
            raise Undefined("the logarithm of zero is not defined")
        if term in self._logs:
            return self._logs[term]
        parts = []
        for atom, power in (*self._primes(abs(term.coefficient)), *term.powers):
            if atom.kind == "exp":
                parts.append(atom.parts[0] * power)
            elif atom.kind == "constant":
                parts.append(self._constant(sympy.log(atom.leaf)) * power)
            else:
                parts.append(self._atom("log", (abs(atom.term),)).term * power)
        self._logs[term] = parts
        return parts

    def sum(self, terms: Sequence[Product]) -> Product:
        terms, factor = _collected([part for term in terms for part in _summands(term)]), ONE
        differences = any(atom.kind == "sum" for term in terms for atom in term.signed)
        if len({term.coefficient > 0 for term in terms}) > 1 or (differences and terms[1:]):
            # Terms of a difference can cancel, so bring them over one denominator and multiply out.
            if all(term.atoms for term in terms):
                factor = common_factor(terms)
            factor *= _divisors([term * factor**-1 for term in terms])
            terms = _collected([part for term in terms for part in expanded(term * factor**-1)])
        if len(terms) <= 1:
            return terms[0] * factor if terms else ZERO
        if all(atom.kind == "constant" for term in terms for atom in term.atoms):
            return self._constant(sympy.Add(*(term.expression.doit() for term in terms))) * factor
        # With its constant term 1, log(1 + 2x) stays in one piece.
        scale = terms[0].coefficient
        return self._atom("sum", tuple(term * (1 / scale) for term in terms)).term * factor * scale

    def _power(self, base: Product, exponent: Product) -> Product:
        if exponent.atoms:
            return self._exp(self.sum([exponent * part for part in self.log_parts(base)]))
        power = exponent.coefficient
        if not base.coefficient:
            return ZERO if power else ONE
        height = max(abs(base.coefficient.numerator), base.coefficient.denominator)
        if (height.bit_length() - 1) * abs(power) > _MOST_BITS:
            raise TooLarge(f"{base} to the power {power} is too large")
        if power.denominator == 1:
            return base ** int(power)
        powers = [(atom, own * power) for atom, own in self._primes(abs(base.coefficient))]
        whole = prod((Fraction(int(atom.leaf)) ** (own // 1) for atom, own in powers), start=Fraction(1))
        roots = [(atom, own % 1) for atom, own in powers]
        return Product(whole, merged([*roots, *((atom, own * power) for atom, own in base.powers)]))

    def _exp(self, exponent: Product) -> Product:
        powers = []
        for part in _collected(expanded(exponent)):
            if all(atom.kind == "constant" for atom in part.atoms):
                inner = self._constant(sympy.exp(part.unit.expression.doit()))
                powers += [
                    (a, p * part.coefficient) for a, p in (*self._primes(inner.coefficient), *inner.powers)
                ]
            elif part.unit.is_atom and part.atoms[0].kind == "log":
                powers.append((part.atoms[0].parts[0].atoms[0], part.coefficient))
            else:
                powers.append((self._atom("exp", (part.unit,)), part.coefficient))
        return Product(Fraction(1), merged(powers))

    def _primes(self, value: Fraction) -> list[tuple[ProductAtom, Fraction]]:
        powers = primes(as_fmpq(value))
        return [(self._atom("constant", leaf=sympy.Integer(prime)), Fraction(n)) for prime, n in powers]

    def _constant(self, value: Quantity) -> Product:
        if value.is_Rational:
            return Product(Fraction(value.p, value.q))
        sign = 1 if approximately(value) > 0 else -1
        return self._atom("constant", leaf=sign * value).term * sign

    def _atom(self, kind: AtomKind, parts: tuple[Product, ...] = (), leaf: Quantity = None) -> ProductAtom:
        key = (kind, parts, leaf)
        if key not in self._atoms:
            if len(self._atoms) == _MOST_ATOMS:
                raise TooLarge("the statement has too many parts for the order solver")
            self._atoms[key] = ProductAtom(len(self._atoms), kind, parts, _positive(kind, parts), leaf)
        return self._atoms[key]


def approximately(constant: Quantity) -> Fraction:
    """A constant that is not zero, to 40 digits."""
    try:
        value = undecimal(constant).evalf(40, strict=True)
    except ArithmeticError:
        value = sympy.nan
    if not value.is_Float or not rational(Fraction(1, 10**1000)) < abs(value) < 10**1000:
        raise TooLarge(f"the order solver cannot evaluate {constant}")
    exact = sympy.Rational(value)
    return Fraction(exact.p, exact.q)


def _positive(kind: AtomKind, parts: Sequence[Product]) -> bool:
    signs = [part.sign == 1 for part in parts]
    if kind == "sum":
        return any(signs) and all(part.coefficient > 0 and not part.signed for part in parts)
    if kind == "log":
        inner = parts[0].atoms[0]
        return inner.kind == "sum" and inner.parts[0] == ONE and _positive("sum", inner.parts[1:])
    return any(signs) if kind == "max" else all(signs) if kind == "min" else True


def _rank(term: Product) -> tuple[object, ...]:
    return [(a.index, power) for a, power in term.powers], [a.index for a in term.signed], term.coefficient


def _collected(terms: Sequence[Product]) -> list[Product]:
    totals: dict[Product, Fraction] = {}
    for term in terms:
        totals[term.unit] = totals.get(term.unit, 0) + term.coefficient
    return [unit * totals[unit] for unit in sorted(totals, key=_rank) if totals[unit]]


def _summands(term: Product) -> list[Product]:
    if term.unit.is_atom and term.atoms[0].kind == "sum":
        return [part * term.coefficient for part in term.atoms[0].parts]
    return [term]


def expanded(term: Product) -> list[Product]:
    """Summands of the term, with whole powers of sums multiplied out while they stay few."""
    done: list[Product] = []
    waiting = [term]
    while waiting:
        term = waiting.pop()
        for atom, power in term.powers:
            whole = power.denominator == 1 and (atom.positive or power % 2 == (atom in term.signed))
            if atom.kind == "sum" and whole and 0 < power < 6 and len(done) + len(waiting) < _MOST_EXPANDED:
                waiting += [term * atom.term**-1 * part for part in atom.parts]
                break
        else:
            done.append(term)
    return done


def _divisors(terms: Sequence[Product]) -> Product:
    """The sums that any of the terms is divided by, each to its lowest whole power."""
    lowest: dict[ProductAtom, int] = {}
    for atom, power in (each for term in terms for each in term.powers):
        if atom.kind == "sum" and power.denominator == 1 and power < lowest.get(atom, 0):
            lowest[atom] = int(power)
    return prod((atom.term**power for atom, power in lowest.items()), start=ONE)


def common_factor(terms: Sequence[Product]) -> Product:
    """The lowest power of each positive atom."""
    atoms = {atom for term in terms for atom in term.atoms if atom.positive and atom.kind != "constant"}
    least = ((atom, min(dict(term.powers).get(atom, Fraction()) for term in terms)) for atom in atoms)
    return Product(Fraction(1), merged(least))
