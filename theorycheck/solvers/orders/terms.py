"""The normal form of an expression: a rational times powers of atoms, with their signs kept apart."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, Literal

import sympy

from theorycheck.terms.exact import rational

AtomKind = Literal["variable", "constant", "polylog", "sum", "max", "min", "log", "exp"]


@dataclass(frozen=True, eq=False)
class Atom:
    """What a product cannot be split into. A reader makes each atom once, so identity is equality."""

    is_order: ClassVar[bool] = True
    index: int
    kind: AtomKind
    parts: tuple["Term", ...]
    positive: bool
    """Positive by its form, whatever the hypotheses."""
    leaf: sympy.Expr = None
    """Of a variable, a constant or the polylog: what it is."""

    def __hash__(self) -> int:
        return self.index

    @cached_property
    def term(self) -> "Term":
        return Term(Fraction(1), ((self, Fraction(1)),), () if self.positive else (self,))

    @cached_property
    def expression(self) -> sympy.Expr:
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
class Term:
    """coefficient * prod |atom|**power * prod sign(atom), the last product over `signed`.

    It counts as zero wherever one of its atoms is, even to a negative power, so it always has a value.
    """

    is_order: ClassVar[bool] = False
    coefficient: Fraction
    powers: tuple[tuple[Atom, Fraction], ...] = ()
    signed: tuple[Atom, ...] = ()

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        # Hashing a Fraction takes a modular inverse.
        powers = tuple((atom.index, power.as_integer_ratio()) for atom, power in self.powers)
        return hash((self.coefficient.as_integer_ratio(), powers, self.signed))

    def __mul__(self, other: "Term | Fraction | int") -> "Term":
        if not isinstance(other, Term):
            if other == 1:
                return self
            return Term(self.coefficient * other, self.powers, self.signed) if other else ZERO
        if not self.coefficient or not other.coefficient:
            return ZERO
        signed = sorted(set(self.signed) ^ set(other.signed), key=hash)
        return Term(self.coefficient * other.coefficient, merged(self.powers + other.powers), tuple(signed))

    def __neg__(self) -> "Term":
        return self._opposite

    @cached_property
    def _opposite(self) -> "Term":
        return self * -1

    def __abs__(self) -> "Term":
        return Term(abs(self.coefficient), self.powers)

    def __pow__(self, power: int) -> "Term":
        powers = merged((atom, own * power) for atom, own in self.powers)
        return Term(self.coefficient**power, powers, self.signed if power % 2 else ())

    @cached_property
    def unit(self) -> "Term":
        return self if self.coefficient == 1 else Term(Fraction(1), self.powers, self.signed)

    @cached_property
    def size(self) -> "Term":
        """The same order of magnitude, without constants or signs."""
        return Term(
            Fraction(bool(self.coefficient)), tuple(p for p in self.powers if p[0].kind != "constant")
        )

    @cached_property
    def atoms(self) -> tuple[Atom, ...]:
        return tuple(dict.fromkeys([*(atom for atom, _ in self.powers), *self.signed]))

    @property
    def is_atom(self) -> bool:
        return len(self.atoms) == 1 and self == self.atoms[0].term

    @cached_property
    def sign(self) -> int | None:
        """The sign, where the form alone gives it."""
        known = all(atom.positive for atom in self.atoms)
        return (self.coefficient > 0) - (self.coefficient < 0) if known else None

    @cached_property
    def expression(self) -> sympy.Expr:
        factors = [rational(self.coefficient)]
        for atom, power in self._factors():
            base = atom.expression if power[1] else sympy.Abs(atom.expression, evaluate=False)
            factors.append(sympy.Pow(base, rational(power[0]), evaluate=False))
        return sympy.Mul(*factors, evaluate=False)

    def _factors(self) -> Iterable[tuple[Atom, tuple[Fraction, bool]]]:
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
            (above if power > 0 else below).append(base + raised(abs(power)))
        top, bottom = ([text for text in side if text != "1"] for side in (above, below))
        divisor = "" if not bottom else f"/{bottom[0]}" if len(bottom) == 1 else f"/({'*'.join(bottom)})"
        return "-" * (self.coefficient < 0) + ("*".join(top) or "1") + divisor


ZERO = Term(Fraction(0))
ONE = Term(Fraction(1))


def raised(power: Fraction) -> str:
    return "" if power == 1 else f"^{power}" if power.denominator == 1 else f"^({power})"


def merged(powers: Iterable[tuple[Atom, Fraction]]) -> tuple[tuple[Atom, Fraction], ...]:
    total: dict[Atom, Fraction] = {}
    for atom, power in powers:
        total[atom] = total[atom] + power if atom in total else power
    return tuple((atom, total[atom]) for atom in sorted(total, key=hash) if total[atom])


def atoms_within(terms: Iterable[Term]) -> list[Atom]:
    """The atoms of these terms at any depth, inner ones first."""
    found: set[Atom] = set()
    waiting = [atom for term in terms for atom in term.atoms]
    while waiting:
        if (atom := waiting.pop()) not in found:
            found.add(atom)
            waiting += [inner for part in atom.parts for inner in part.atoms]
    return sorted(found, key=hash)
