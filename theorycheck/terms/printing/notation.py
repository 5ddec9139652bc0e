r"""Names and numbers in LaTeX, by rules that know no paper.

A name that starts with one letter, Latin or Greek, takes its other parts as marks or subscripts: `sigma_p`,
`T1`, `rho_bar`, `T_star`, `S_plus`, `xi_norm2`. Any other name is set upright, as it is written.
"""

import re
from collections.abc import Sequence

from theorycheck.terms.vocabulary import ACCENTS, letter

_SIGNS = {"plus": "+", "minus": "-"}
_SQUARED_NORM = "norm2"
_NAME = re.compile(r"([A-Za-z]+)([0-9]*)((?:_[A-Za-z0-9]+)*)(?:\^([0-9]+))?")
_DECIMAL = re.compile(r"([+-]?)([0-9.]+)(?:[eE]\+?(-?)0*([0-9]+)|/([0-9]+))?")


class NoNotation(Exception):
    """The formula cannot be typeset faithfully, so its plain text must do."""


def _upright(word: str) -> str:
    return r"\mathrm{" + word.replace("_", r"\_") + "}"


def _subscript(part: str) -> str:
    return part if part.isdigit() else _SIGNS.get(part) or letter(part) or _upright(part)


def name(written: str, axes: Sequence[str] = (), time: str = "") -> str:
    """`axes` become subscripts, and `time`, which is LaTeX already, a superscript in brackets."""
    found = _NAME.fullmatch(written)
    if not found:
        raise NoNotation(f"the name {written!r} is not made of ASCII letters, digits and underscores")
    head, digits, tail, power = found.groups()
    base, parts = letter(head), [*filter(None, [digits, *tail.split("_")])]
    if base is None:
        base, parts = _upright(head + digits + tail), []
    if parts and list(axes) == parts[-1:]:
        parts.pop()
    if accent := next((part for part in parts if part in ACCENTS), None):
        parts.remove(accent)
        base = f"{ACCENTS[accent]}{{{base}}}"
    starred, norm = "star" in parts, parts[-1:] == [_SQUARED_NORM]
    parts = [part for part in parts[: len(parts) - norm] if part != "star"]
    below = ";".join(filter(None, [",".join(map(_subscript, parts)), ",".join(map(name, axes))]))
    above = "*" * starred + (f"({time})" if time else "")
    latex = base + (f"_{{{below}}}" if below else "") + (f"^{{{above}}}" if above else "")
    latex = rf"\lVert {latex} \rVert^{{2}}" if norm else latex
    if power:
        return f"({latex})^{{{power}}}" if above or norm else f"{latex}^{{{power}}}"
    return latex


def number(written: str) -> str:
    """Every digit is kept: 0.240 stays, and 2.5e-9 becomes a multiple of a power of ten."""
    found = _DECIMAL.fullmatch(written.strip())
    if not found:
        raise NoNotation(f"{written!r} is not a decimal or a fraction")
    sign, digits, down, power, denominator = found.groups()
    if denominator:
        return rf"{sign}\frac{{{digits}}}{{{denominator}}}"
    if power:
        return sign + ("" if digits == "1" else rf"{digits} \times ") + f"10^{{{down}{power}}}"
    return sign + digits
