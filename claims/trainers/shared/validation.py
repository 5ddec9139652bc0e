"""Refusing a trainer's values. Each raises an `InputError` that names the parameter."""

import sys
from fractions import Fraction

from theorycheck.errors import InputError
from theorycheck.runs.trainer import Values

_LEAST, _MOST = Fraction(sys.float_info.min), Fraction(sys.float_info.max)


def require_given(values: Values, *names: str) -> None:
    if missing := [name for name in names if name not in values]:
        raise InputError(f"no value for {', '.join(missing)}")


def require_whole(values: Values, *names: str, least: int = 1) -> None:
    for name in names:
        if values[name].denominator != 1 or values[name] < least:
            raise InputError(f"{name} must be a whole number of at least {least}")


def require_positive(values: Values, *names: str) -> None:
    for name in names:
        if values[name] <= 0:
            raise InputError(f"{name} must be positive")


def require_not_negative(values: Values, *names: str) -> None:
    for name in names:
        if values[name] < 0:
            raise InputError(f"{name} must not be negative")


def require_up_to(most: int, values: Values, *names: str) -> None:
    for name in names:
        if not 0 <= values[name] <= most:
            raise InputError(f"{name} must be between 0 and {most:,}")


def require_probability(values: Values, name: str) -> None:
    if not 0 <= values[name] <= 1:
        raise InputError(f"{name} is a probability and must be between 0 and 1")


def as_float(name: str, value: Fraction) -> float:
    if value != 0 and not _LEAST <= abs(value) <= _MOST:
        raise InputError(f"{name} is too {'large' if abs(value) > 1 else 'small'} for float64")
    return float(value)
