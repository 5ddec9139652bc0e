"""A name or a number in Unicode and in LaTeX, by the rules that a check's formula is typeset by."""

import re
import unicodedata
from typing import NamedTuple

_SMALL = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon"
_CAPITAL = "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
_ACCENTS = {
    "bar": ("\u0304", r"\bar"),
    "hat": ("\u0302", r"\hat"),
    "tilde": ("\u0303", r"\tilde"),
    "under": ("\u0332", r"\underline"),
}
_RAISED = dict(zip("0123456789−+n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿ", strict=True))
_LOWERED = dict(zip("0123456789−+ijkmnprst", "₀₁₂₃₄₅₆₇₈₉₋₊ᵢⱼₖₘₙₚᵣₛₜ", strict=True))
_NAME = re.compile(r"([A-Za-z]+)(\d*)((?:_[A-Za-z0-9]+)*)")


class Set(NamedTuple):
    """The same thing twice."""

    text: str
    latex: str


def _greek(word: str) -> Set:
    spelt = word.upper().replace("LAMBDA", "LAMDA")
    return Set(
        unicodedata.lookup(f"GREEK {'SMALL' if word.islower() else 'CAPITAL'} LETTER {spelt}"), rf"\{word} "
    )


GREEK = {word: _greek(word) for word in f"{_SMALL} phi chi psi omega {_CAPITAL}".split()}
GREEK["eps"] = GREEK["epsilon"]
_SIGNS = {"plus": Set("+", "+"), "minus": Set("−", "-")}


def joined(*parts: Set | str) -> Set:
    """A string is the same in both."""
    sets = [Set(each, each) if isinstance(each, str) else each for each in parts]
    return Set("".join(each.text for each in sets), "".join(each.latex for each in sets))


def head_of(name: str) -> str:
    """The letter that it starts with, Latin or Greek; or nothing, if it is a word."""
    found = _NAME.fullmatch(name)
    return found[1] if found and (len(found[1]) == 1 or found[1] in GREEK) else ""


def _word(word: str) -> Set:
    if word in GREEK or word in _SIGNS:
        return (GREEK | _SIGNS)[word]
    return Set(
        word, word if len(word) == 1 or word.isdigit() else r"\mathrm{" + word.replace("_", r"\_") + "}"
    )


def raised(power: Set) -> Set:
    if set(power.text) <= _RAISED.keys():
        return Set("".join(_RAISED[each] for each in power.text), f"^{{{power.latex}}}")
    bare = re.fullmatch(r"[\d.]+|\w", power.text)
    return Set(f"^{power.text}" if bare else f"^({power.text})", f"^{{{power.latex}}}")


def lowered(words: list[str]) -> Set:
    parts = list(map(_word, words))
    text, latex = (",".join(each) for each in zip(*parts, strict=True))
    if re.fullmatch(r"\d+|.", text) and set(text) <= _LOWERED.keys():
        return Set("".join(_LOWERED[each] for each in text), f"_{{{latex}}}")
    return Set(f"_{{{text}}}" if parts[1:] else f"_{text}", f"_{{{latex}}}")


def symbol(name: str, indices: list[str]) -> Set:
    """Such as `sigma_p`, `T1`, `rho_bar` and `T_star`. A word is set upright."""
    head = head_of(name)
    base = _word(head or name)
    parts = [each for each in name.removeprefix(head).split("_") if each] if head else []
    if accent := next((each for each in parts if each in _ACCENTS), None):
        parts.remove(accent)
        mark, command = _ACCENTS[accent]
        base = Set(base.text + mark, f"{command}{{{base.latex}}}")
    norm = parts[-1:] == ["norm2"]
    below = [*(each for each in parts[: len(parts) - norm] if each != "star"), *indices]
    whole = joined(base, lowered(below) if below else "")
    whole = starred(whole) if "star" in parts else whole
    return Set(f"‖{whole.text}‖²", rf"{{\lVert {whole.latex}\rVert ^{{2}}}}") if norm else whole


def starred(base: Set) -> Set:
    return Set(f"{base.text}*", f"{{{base.latex}^{{*}}}}")


def number(written: str) -> Set:
    """Every digit is kept."""
    digits, _, power = written.partition("e")
    if not power:
        return Set(digits, digits.replace(",", "{,}"))
    exponent = str(int(power))
    ten = joined("10", raised(Set(exponent.replace("-", "−"), exponent)))
    return ten if digits == "1" else joined(digits, Set("×", r"\times "), ten)
