"""The leaves of a formula: parameters, axes, observables and constants.

None carries a sympy assumption. Sympy would fold `n > 0` to True for a positive `n`, and the relation would
then go on "holding" at n = -5.
"""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Self

import sympy

from theorycheck.errors import InputError

_NUMBER = re.compile(
    r"[+-]?(\d{1,60}\.?\d{0,60}|\.\d{1,60})([eE][+-]?\d{1,3})?|[+-]?\d{1,60}/0*[1-9]\d{0,60}"
)
_LARGEST = 10**150

Number = int | str | Fraction


def read_number(name: str, value: Number) -> Fraction:
    """A value exactly as written: `1e20`, `0.1` and `1/3` are not rounded."""
    if isinstance(value, int | Fraction):
        return Fraction(value)
    if not isinstance(value, str):
        raise InputError(f"{name}={value!r} is not exact; write it as text, such as '0.1'")
    if not value.strip():
        raise InputError(f"{name} has an empty value")
    if not _NUMBER.fullmatch(value.strip()):
        raise InputError(f"{name}={value} is not a finite number; write one such as 200, 0.5, 1e9 or 1/3")
    number = Fraction(value.strip())
    if number and not Fraction(1, _LARGEST) <= abs(number) <= _LARGEST:
        raise InputError(f"{name}={value} is out of range; sizes from 1e-150 to 1e150 are supported")
    return number


def write_number(value: Fraction) -> str:
    """The shortest text that `read_number` turns back into `value`."""
    spellings = [str(value), repr(float(value)).removesuffix(".0"), f"{float(value):.6g}"]
    faithful = [text for text in spellings if Fraction(text) == value]
    return min(faithful, key=lambda text: ("/" in text, max(len(text), 7)))


class Leaf(sympy.Symbol):
    """A symbol with fields. Two are equal only if their fields are, and a copy keeps them."""

    fields: dict[str, Any]

    def __new__(cls, name: str, *args: Any, **options: Any) -> Self:
        leaf: Self = sympy.Symbol.__xnew__(cls, name)
        leaf.fields = {}
        return leaf

    def _set(self, **fields: Any) -> None:
        self.fields = fields
        self.__dict__.update(fields)

    def _identity(self) -> str:
        return repr({name: value for name, value in self.fields.items() if name != "about"})

    def _hashable_content(self) -> tuple[str, str]:
        return self.name, self._identity()

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return _restore, (type(self), self.name, self.fields)

    def _sympyrepr(self, printer: Any) -> str:
        return f"{type(self).__name__}({self.name!r}, {self._identity()})"


def _restore(kind: type[Leaf], name: str, fields: dict[str, Any]) -> Leaf:
    leaf = Leaf.__new__(kind, name)
    leaf._set(**fields)
    return leaf


class Parameter(Leaf):
    """A number that a setting fixes, which `about` describes.

    It is positive, unless `between` gives it a closed range. With `whole`, it is an integer.
    """

    about: str
    whole: bool
    between: tuple[float, float] | None

    def __init__(
        self, name: str, about: str = "", *, whole: bool = False, between: tuple[float, float] | None = None
    ) -> None:
        self._set(about=about, whole=whole, between=between)

    def read(self, value: Number) -> Fraction:
        """The exact value, or an `InputError` if this parameter cannot take it."""
        number = read_number(self.name, value)
        if self.whole and number.denominator != 1:
            raise InputError(f"{self.name}={value} must be a whole number")
        if self.between is None:
            if number <= 0:
                raise InputError(f"{self.name}={value} must be positive")
        elif not self.between[0] <= number <= self.between[1]:
            low, high = self.between
            wanted = f"at least {low}" if high == math.inf else f"between {low} and {high}"
            raise InputError(f"{self.name}={value} must be {wanted}")
        return number


class Axis(Leaf):
    """An index of an observable. With `values`, a formula may also use it as a number, as with j = +1, -1."""

    values: tuple[int, ...] | None

    def __init__(self, name: str, *, values: Sequence[int] | None = None) -> None:
        self._set(values=None if values is None else tuple(values))


t = Axis("t")
"""Time: the number of updates made so far."""


class Observable(Leaf):
    """An array with `axes` that a trainer reports under `name`, at every time unless it is `fixed`.

    An estimate names the observable that bounds its error as `uncertainty`. `within` is the range that it
    can take at all, so that a bound beyond that range is seen to be vacuous.
    """

    about: str
    axes: tuple[Axis, ...]
    fixed: bool
    uncertainty: str | None
    within: tuple[float, float]

    def __init__(
        self,
        name: str,
        axes: Sequence[Axis] = (),
        about: str = "",
        *,
        fixed: bool = False,
        uncertainty: str | None = None,
        within: tuple[float, float] = (-math.inf, math.inf),
    ) -> None:
        self._set(axes=tuple(axes), about=about, fixed=fixed, uncertainty=uncertainty, within=within)

    def at(self, time: Any) -> sympy.Expr:
        """Its value at one time."""
        from theorycheck.terms.operators import at

        return at(self, time)

    def _sympystr(self, printer: Any) -> str:
        return f"{self.name}[{','.join(axis.name for axis in self.axes)}]" if self.axes else str(self.name)


class Constant(Leaf):
    """A constant that the paper only says exists, with the one value that we give it.

    That is `value`, or twice the largest `calibrate` seen on separate seeds. A run that breaks a bound with
    such a constant in it does not refute the bound, since a larger one might do.
    """

    about: str
    value: sympy.Expr | None
    calibrate: sympy.Expr | None

    def __init__(self, name: str, about: str, *, value: Any = None, calibrate: Any = None) -> None:
        if (value is None) == (calibrate is None):
            raise InputError(f"constant {name} needs one of value= and calibrate=")
        self._set(
            about=about,
            value=None if value is None else sympy.sympify(value, strict=True),
            calibrate=calibrate,
        )
