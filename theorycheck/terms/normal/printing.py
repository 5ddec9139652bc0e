"""Terms as text that the parser reads back, and as sympy expressions."""

from functools import lru_cache

import sympy
from flint import fmpq

from theorycheck.terms.formula import Quantity
from theorycheck.terms.normal.algebra import evidently_nonnegative, evidently_positive
from theorycheck.terms.normal.sums import Atom, Exponent, Monomial, Term, total


@lru_cache(maxsize=4096)
def show(term: Term) -> str:
    parts = sorted(term.parts, key=lambda part: (part[1] < 0, not part[0]))
    text = "".join(f" {'-' if c < 0 else '+'} {_monomial(monomial, abs(c))}" for monomial, c in parts)
    return "0" if not parts else text[3:] if parts[0][1] > 0 else "-" + text[3:]


@lru_cache(maxsize=1024)
def as_sympy(term: Term) -> Quantity:
    """Unevaluated, so that the checker sees the very number that is printed."""
    summands = [
        sympy.Mul(sympy.Rational(int(c.p), int(c.q)), *(_sympy_power(*p) for p in monomial), evaluate=False)
        for monomial, c in term.parts
    ]
    return sympy.Add(*summands, evaluate=False)


def _sympy_power(atom: Atom, exponent: Exponent) -> Quantity:
    leaf = sympy.pi if atom.kind == "pi" else sympy.Symbol(atom.name)
    inner = leaf if atom.kind in ("pi", "variable") else as_sympy(atom.argument)
    if atom.kind == "abs" or (atom.kind == "log" and not evidently_positive(atom.argument)):
        inner = sympy.Abs(inner, evaluate=False)
    if atom.kind in ("exp", "log", "erf"):
        inner = getattr(sympy, atom.kind)(inner, evaluate=False)
    return sympy.Pow(inner, sympy.Rational(exponent.numerator, exponent.denominator), evaluate=False)


def _monomial(monomial: Monomial, c: fmpq) -> str:
    others = [(atom, e) for atom, e in monomial if atom.kind != "exp"]
    above = [_power(atom, e) for atom, e in others if e > 0]
    below = [_power(atom, -e) for atom, e in others if e < 0]
    if len(others) < len(monomial):
        above.append(f"exp({show(total(a.argument.scaled(e) for a, e in monomial if a.kind == 'exp'))})")
    return fraction_text([str(c.p), *above], [str(c.q), *below])


def fraction_text(above: list[str], below: list[str]) -> str:
    top, bottom = ([text for text in side if text != "1"] for side in (above, below))
    divisor = "" if not bottom else f"/{bottom[0]}" if len(bottom) == 1 else f"/({'*'.join(bottom)})"
    return ("*".join(top) or "1") + divisor


def smt_number(number: fmpq | Exponent) -> str:
    top, bottom = number.numerator, number.denominator
    size = f"{abs(top)}.0" if bottom == 1 else f"(/ {abs(top)}.0 {bottom}.0)"
    return f"(- {size})" if top < 0 else size


def exponent_text(exponent: Exponent) -> str:
    return "" if exponent == 1 else f"^{exponent}" if exponent.denominator == 1 else f"^({exponent})"


def _power(atom: Atom, exponent: Exponent) -> str:
    inner = atom.name if atom.kind == "variable" else "pi" if atom.kind == "pi" else show(atom.argument)
    if atom.kind == "log" and not (evidently_nonnegative(atom.argument) or evidently_positive(atom.argument)):
        inner = f"abs({inner})"
    if atom.kind in ("log", "erf", "abs"):
        inner = f"{atom.kind}({inner})"
    if 2 * exponent == 1:
        return f"sqrt({inner})"
    if atom.kind == "group" and atom.argument.rational is None:
        inner = f"({inner})"
    return inner + exponent_text(exponent)
