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
    if (lo is None or lo < 0) and (hi is None or hi > 0):
        return fmpq(0)
    if lo is None or lo < 0:
        return -simplest_between(None if hi is None else -hi, None if lo is None else -lo)
    if hi is None:
        hi = 2 * lo + 2
    for denominator in (1, 2, 3, 4, 5):
        candidate = fmpq((lo * denominator).floor() + 1, denominator)
        if candidate < hi and candidate < 100:
            return candidate
    unit = fmpq(10) ** (magnitude(hi) + 1)
    while (candidate := ((lo / unit).floor() + 1) * unit) >= hi:
        unit /= 10
    return candidate
