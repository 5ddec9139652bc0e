"""How far to trust the last digits of what a function gives, from its values and the numbers behind them."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from theorycheck.runs.trainer import ROUNDING, Array, Rounding

_DOUBLE, _SINGLE = sys.float_info.epsilon, float(np.finfo(np.float32).eps)
_RELATIVE_SINGLE = 1e-4
_SPACINGS = 32
"""How many of its last places a number of under 64 bits may be off by, at the start of a run."""
_UNSEEN = 1e-6
"""Where float32 gives out, against the size that a value has fallen from."""
_FALLEN = 1e-3
_LEAST, _LEAST_SINGLE = 1e-290, 1e-36


@dataclass(frozen=True)
class Digits:
    """By value, since `loss.item()` hides that it was float32."""

    whole: bool = True
    fits_single: bool = True
    fills_single: bool = False
    """Some fraction needs over 12 bits, so that fitting 24 is no accident."""
    peak: float = 0.0
    underflows: bool = False
    """Some value was nearly too small for its type, so a 0 may be no 0."""

    @np.errstate(all="ignore")
    def after(self, array: Array) -> "Digits":
        finite = np.abs(array[np.isfinite(array)])
        fractions, peak = finite[finite % 1 != 0], max(self.peak, float(finite.max(initial=0)))
        return Digits(
            self.whole and not fractions.size and peak < 2**23,
            self.fits_single and bool(np.all(finite.astype(np.float32) == finite)),
            self.fills_single or bool(np.any(np.frexp(fractions)[0] * 2**12 % 1)),
            peak,
            self.underflows
            or bool(np.any((finite > 0) & (finite < (_LEAST_SINGLE if self._single else _LEAST)))),
        )

    @property
    def _single(self) -> bool:
        return self.fits_single and self.fills_single

    def at_face_value(self) -> Rounding:
        """Counts are exact."""
        relative = 0.0 if self.whole else _RELATIVE_SINGLE if self._single else ROUNDING
        return Rounding(relative, (_LEAST_SINGLE if self._single else _LEAST) * self.underflows)

    def behind(self, largest: Mapping[float, float], steps: int) -> Rounding:
        """`largest` is as in `Insides`. An update smaller than the last place is lost, so errors add up."""
        if self.whole:
            return Rounding(0.0)
        sizes = {_DOUBLE: 1.0, **({_SINGLE: 0.0} if self._single else {})}
        sizes |= {spacing: max(size, sizes.get(spacing, 0.0)) for spacing, size in largest.items()}
        spacings = {spacing: _SPACINGS * (1 if spacing >= _SINGLE else 8) + steps / 8 for spacing in sizes}
        absolute = max(spacing * spacings[spacing] * max(size, self.peak) for spacing, size in sizes.items())
        absolute = max(absolute, ROUNDING * max(1.0, self.peak))
        relative = _RELATIVE_SINGLE if max(sizes) >= _SINGLE else ROUNDING
        return Rounding(relative, absolute, max(_UNSEEN * self.peak, min(_UNSEEN, _FALLEN * self.peak)))
