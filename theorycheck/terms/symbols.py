"""The leaves that a suite declares: parameters, observables and constants.

None carries a sympy assumption. Sympy would fold `n > 0` to True for a positive `n`, and the relation would
then go on "holding" at n = -5.
"""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

import sympy
from sympy.printing.printer import Printer

from theorycheck.errors import InputError
from theorycheck.terms.formula import Amount, Quantity
from theorycheck.terms.operators import at
from theorycheck.terms.sorts import Axis, Leaf, Sort, t

_NUMBER = re.compile(
    r"[+-]?(\d{1,60}\.?\d{0,60}|\.\d{1,60})([eE][+-]?\d{1,3})?|[+-]?\d{1,60}/0*[1-9]\d{0,60}"
)
_LARGEST = 10**150

Number = int | str | Fraction


def read_number(name: str, value: Number) -> Fraction:
    """A value exactly as written: `1e20`, `0.1` and `1/3` are not rounded."""
    if isinstance(value, int | Fraction):
        return value if isinstance(value, Fraction) else Fraction(value)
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


@lru_cache(maxsize=4096)
def write_number(value: Fraction) -> str:
    """The shortest text that `read_number` turns back into `value`."""
    spellings = [str(value), repr(float(value)).removesuffix(".0"), f"{float(value):.6g}"]
    faithful = [text for text in spellings if Fraction(text) == value]
    return min(faithful, key=lambda text: ("/" in text, max(len(text), 7)))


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

    @property
    def sort(self) -> Sort:
        return Sort("whole" if self.whole else "real")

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

    @property
    def sort(self) -> Sort:
        return Sort("real", frozenset(self.axes if self.fixed else (t, *self.axes)))

    def at(self, time: Amount) -> Quantity:
        """Its value at one time."""
        return at(self, time)

    def _sympystr(self, printer: Printer) -> str:
        return f"{self.name}[{','.join(axis.name for axis in self.axes)}]" if self.axes else str(self.name)


class Constant(Leaf):
    """A constant that the paper only says exists, with the one value that we give it.

    That is `value`, or twice the largest `calibrate` seen on separate seeds. A run that breaks a bound with
    such a constant in it does not refute the bound, since a larger one might do.
    """

    about: str
    value: Quantity | None
    calibrate: Quantity | None

    def __init__(
        self, name: str, about: str, *, value: Amount | None = None, calibrate: Quantity | None = None
    ) -> None:
        if (value is None) == (calibrate is None):
            raise InputError(f"constant {name} needs one of value= and calibrate=")
        given = None if value is None else sympy.sympify(value, strict=True)
        self._set(about=about, value=given, calibrate=calibrate)
