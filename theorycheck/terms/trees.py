"""An exact number, or a formula for one, as plain data. Reading it back runs no code, unlike `sympify`."""

from typing import Annotated

import sympy
from pydantic import JsonValue, PlainSerializer, PlainValidator

from theorycheck.terms.formula import Quantity

_ATOMS = {"pi": sympy.pi, "E": sympy.E}
_HEADS = {
    x.__name__: x for x in (sympy.Add, sympy.Mul, sympy.Pow, sympy.exp, sympy.log, sympy.erf, sympy.Abs)
}


def as_tree(quantity: Quantity) -> JsonValue:
    """Python limits the length of a whole number in decimals, and not in hexadecimal."""
    if quantity.is_Rational:
        return ["Rational", hex(quantity.p), hex(quantity.q)]
    if quantity.is_Symbol:
        return ["Symbol", quantity.name]
    return [type(quantity).__name__, *map(as_tree, quantity.args)] if quantity.args else str(quantity)


def from_tree(tree: object) -> Quantity:
    """A symbol stands for a positive number."""
    match tree:
        case ["Rational", str(above), str(below)]:
            return sympy.Rational(int(above, 16), int(below, 16))
        case ["Symbol", str(name)]:
            return sympy.Symbol(name, positive=True)
        case [str(head), *parts] if head in _HEADS:
            return _HEADS[head](*map(from_tree, parts))
        case str(name) if name in _ATOMS:
            return _ATOMS[name]
    raise ValueError(f"{tree!r} is not a formula")


Storable = Annotated[Quantity, PlainValidator(from_tree), PlainSerializer(as_tree)]
