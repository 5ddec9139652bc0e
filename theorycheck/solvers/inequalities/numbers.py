"""Short rationals, for witnesses and for bounds that a reader has to check."""

from flint import fmpq


def height(number: fmpq) -> int:
    """Roughly the effort of reading it: zeros that only set the scale are cheap."""
    digits = str(abs(number.p)) + (str(number.q) if number.q != 1 else "")
    zeros = digits.count("0") if number else 0
    return 20 * (len(digits) - zeros) + 8 * zeros + int(digits[0]) + int(digits[-1]) + 5 * (number < 0)


def magnitude(number: fmpq) -> int:
    """About log10 of the absolute value, to within one."""
    return (number.p.bit_length() - number.q.bit_length()) * 30103 // 100000


def rounded(number: fmpq, digits: int, *, up: bool) -> fmpq:
    unit = fmpq(10) ** (magnitude(number) - digits + 1)
    return ((number / unit).ceil() if up else (number / unit).floor()) * unit


def simplest_between(lo: fmpq | None, hi: fmpq | None) -> fmpq:
    """A short number strictly between two different ends. None is an infinite end."""
    # Sampling asks this many thousand times, and plain integers spare it the reduction of each fraction.
    a, b = (-1, 0) if lo is None else (int(lo.p), int(lo.q))
    c, d = (1, 0) if hi is None else (int(hi.p), int(hi.q))
    if a < 0:
        return fmpq(0) if c > 0 else -_simplest_positive(-c, d, -a, b)
    return _simplest_positive(a, b, c, d)


def _simplest_positive(a: int, b: int, c: int, d: int) -> fmpq:
    """Between a/b, which is not negative, and c/d."""
    if not d:
        c, d = 2 * (a + b), b
    for bottom in (1, 2, 3, 4, 5):
        top = a * bottom // b + 1
        if top * d < c * bottom and top < 100 * bottom:
            return fmpq(top, bottom)
    scale = (c.bit_length() - d.bit_length()) * 30103 // 100000 + 1
    unit, bottom = 10 ** max(scale, 0), 10 ** max(-scale, 0)
    while (top := (a * bottom // (b * unit) + 1) * unit) * d >= c * bottom:
        unit, bottom = (unit // 10, 1) if unit > 1 else (1, 10 * bottom)
    return fmpq(top, bottom)
