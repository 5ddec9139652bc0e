"""Products: a rational times powers of atoms, with their signs kept apart. A sum is one atom."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, Literal

import sympy

from theorycheck.terms.exact import rational
from theorycheck.terms.formula import Quantity
from theorycheck.terms.normal.printing import exponent_text, fraction_text

AtomKind = Literal["variable", "constant", "polylog", "sum", "max", "min", "log", "exp"]


@dataclass(frozen=True, eq=False)
class ProductAtom:
    """What a product cannot be split into. A reader makes each atom once, so identity is equality."""

    is_order: ClassVar[bool] = True
    index: int
    kind: AtomKind
    parts: tuple["Product", ...]
    positive: bool
    """Positive by its form, whatever the hypotheses."""
    leaf: Quantity = None
    """Of a variable, a constant or the polylog: what it is."""

    def __hash__(self) -> int:
        return self.index

    @cached_property
    def term(self) -> "Product":
        return Product(Fraction(1), ((self, Fraction(1)),), () if self.positive else (self,))

    @cached_property
    def expression(self) -> Quantity:
        if not self.parts:
            return self.leaf
        build = {"sum": sympy.Add, "max": sympy.Max, "min": sympy.Min, "log": sympy.log, "exp": sympy.exp}
        return build[self.kind](*(part.expression for part in self.parts), evaluate=False)

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        if self.kind == "polylog":
            return "polylog"
        if not self.parts:
            return str(self.leaf) if self.leaf.is_Atom or self.leaf.is_Function else f"({self.leaf})"
        if self.kind == "sum":
            return "(" + " + ".join(map(str, self.parts)).replace("+ -", "- ") + ")"
        if len(self.parts) == 1 and self.parts[0].atoms[0].kind == "sum" and self.parts[0].is_atom:
            return f"{self.kind}{self.parts[0]}"
        return f"{self.kind}({', '.join(map(str, self.parts))})"


@dataclass(frozen=True)
class Product:
    """coefficient * prod |atom|**power * prod sign(atom), the last product over `signed`.

    It counts as zero wherever one of its atoms is, even to a negative power, so it always has a value.
    """

    is_order: ClassVar[bool] = False
    coefficient: Fraction
    powers: tuple[tuple[ProductAtom, Fraction], ...] = ()
    signed: tuple[ProductAtom, ...] = ()

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        # Hashing a Fraction takes a modular inverse.
        powers = tuple((atom.index, power.as_integer_ratio()) for atom, power in self.powers)
        return hash((self.coefficient.as_integer_ratio(), powers, self.signed))

    def __mul__(self, other: "Product | Fraction | int") -> "Product":
        if not isinstance(other, Product):
            if other == 1:
                return self
            return Product(self.coefficient * other, self.powers, self.signed) if other else ZERO
        if not self.coefficient or not other.coefficient:
            return ZERO
        signed = sorted(set(self.signed) ^ set(other.signed), key=hash)
        return Product(
            self.coefficient * other.coefficient, merged(self.powers + other.powers), tuple(signed)
        )

    def __neg__(self) -> "Product":
        return self._opposite

    @cached_property
    def _opposite(self) -> "Product":
        return self * -1

    def __abs__(self) -> "Product":
        return Product(abs(self.coefficient), self.powers)

    def __pow__(self, power: int) -> "Product":
        powers = merged((atom, own * power) for atom, own in self.powers)
        return Product(self.coefficient**power, powers, self.signed if power % 2 else ())

    @cached_property
    def unit(self) -> "Product":
        return self if self.coefficient == 1 else Product(Fraction(1), self.powers, self.signed)

    @cached_property
    def size(self) -> "Product":
        """The same order of magnitude, without constants or signs."""
        return Product(
            Fraction(bool(self.coefficient)), tuple(p for p in self.powers if p[0].kind != "constant")
        )

    @cached_property
    def atoms(self) -> tuple[ProductAtom, ...]:
        return tuple(dict.fromkeys([*(atom for atom, _ in self.powers), *self.signed]))

    @property
    def rational(self) -> Fraction | None:
        return None if self.atoms else self.coefficient

    @property
    def is_atom(self) -> bool:
        return len(self.atoms) == 1 and self == self.atoms[0].term

    @cached_property
    def sign(self) -> int | None:
        """The sign, where the form alone gives it."""
        known = all(atom.positive for atom in self.atoms)
        return (self.coefficient > 0) - (self.coefficient < 0) if known else None

    @cached_property
    def expression(self) -> Quantity:
        factors = [rational(self.coefficient)]
        for atom, power in self._factors():
            base = atom.expression if power[1] else sympy.Abs(atom.expression, evaluate=False)
            factors.append(sympy.Pow(base, rational(power[0]), evaluate=False))
        return sympy.Mul(*factors, evaluate=False)

    def _factors(self) -> Iterable[tuple[ProductAtom, tuple[Fraction, bool]]]:
        """Each atom with its power, and whether it may be written without bars."""
        powers = dict(self.powers)
        for atom in self.atoms:
            power = powers.get(atom, Fraction())
            if atom.positive or (power.denominator == 1 and power % 2 == (atom in self.signed)):
                yield atom, (power, True)
                continue
            if atom in self.signed:
                yield atom, (Fraction(1), True)
                power -= 1
            yield atom, (power, False)

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        above = [str(abs(self.coefficient.numerator))]
        below = [str(self.coefficient.denominator)]
        for atom, (power, bare) in self._factors():
            base = str(atom) if bare else f"|{str(atom)[1:-1] if atom.kind == 'sum' else atom}|"
            (above if power > 0 else below).append(base + exponent_text(abs(power)))
        return "-" * (self.coefficient < 0) + fraction_text(above, below)


ZERO = Product(Fraction(0))
ONE = Product(Fraction(1))


def merged(powers: Iterable[tuple[ProductAtom, Fraction]]) -> tuple[tuple[ProductAtom, Fraction], ...]:
    total: dict[ProductAtom, Fraction] = {}
    for atom, power in powers:
        total[atom] = total[atom] + power if atom in total else power
    return tuple((atom, total[atom]) for atom in sorted(total, key=hash) if total[atom])


def atoms_within(terms: Iterable[Product]) -> list[ProductAtom]:
    """The atoms of these terms at any depth, inner ones first."""
    found: set[ProductAtom] = set()
    waiting = [atom for term in terms for atom in term.atoms]
    while waiting:
        if (atom := waiting.pop()) not in found:
            found.add(atom)
            waiting += [inner for part in atom.parts for inner in part.atoms]
    return sorted(found, key=hash)
