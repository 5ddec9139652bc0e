"""Judge the names of a whole problem: `xy` is a name, unless x and y are names too."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from theorycheck.symbolic.parsing.tokens import Use
from theorycheck.symbolic.parsing.vocabulary import FUNCTION_LETTERS, FUNCTIONS, LETTERS

_GLYPHS = {"epsilon": "ϵε", "theta": "θϑ", "phi": "ϕφ", "rho": "ρϱ", "kappa": "κϰ"}
_CONSTANT_NOTES = {"e": "e is Euler's number", "pi": "pi is 3.14159..."}


def review(uses: Sequence[Use]) -> tuple[str, ...]:
    """Refuse names with two likely readings. Return a note for each convention that was relied on."""
    alone = {use.name for use in uses if use.role in ("variable", "declared")}
    names = {use.name for use in uses if use.role not in ("letters", "order")}
    declared = {use.name for use in uses if use.role == "declared"}
    stems = {_stem(name) for name in names} - LETTERS
    notes: list[str | None] = []
    firsts = {(use.role, use.name, use.norm): use for use in reversed(uses)}
    for use in (use for use in uses if firsts[use.role, use.name, use.norm] is use):
        if use.role == "order":
            if use.name in alone:
                raise use.source.error(
                    use.at, f"{use.name} is also a variable; write {use.name}*(...) or rename it"
                )
        elif use.role == "letters":
            notes.append(_letters(use, names, uses))
        elif use.role == "norm":
            notes.append(_norm(use, uses))
        else:
            if use.role.startswith("before"):
                notes.append(_before_bracket(use, alone))
            _check_spelling(use, names)
            notes.append(_CONSTANT_NOTES.get(use.name) if use.name in declared else _word(use, names, stems))
    _check_lost_subscripts(uses, names)
    texts = " ".join(source.text for source in dict.fromkeys(use.source for use in uses))
    notes += [f"both shapes of {name} are one variable" for name in _GLYPHS if _has_both_shapes(name, texts)]
    return tuple(dict.fromkeys(note for note in notes if note))


def _stem(name: str) -> str:
    return re.split("[_'^]", name)[0]


def _check_lost_subscripts(uses: Sequence[Use], names: Collection[str]) -> None:
    """Text copied from a PDF has σp for σ_p."""
    for first, second in pairwise(uses):
        name = f"{first.name}_{second.name}"
        if (first.source, first.at + 1) == (second.source, second.at) and name in names:
            raise first.source.error(
                first.at, f"this is ambiguous; write {name} or {first.name}*{second.name}"
            )


def _has_both_shapes(letter: str, text: str) -> bool:
    usual, variant = _GLYPHS[letter][0], _GLYPHS[letter][1]
    return (f"\\{letter}" in text or usual in text) and (f"\\var{letter}" in text or variant in text)


def _letters(use: Use, names: Collection[str], uses: Sequence[Use]) -> str:
    word, product = use.name, "*".join(use.name)
    looks_like_a_word = len(word) > 3 or len(set(word)) < len(word) or (len(word) == 3 and word.isupper())
    looks_like_a_word |= any(function in word for function in FUNCTIONS)
    inside = {(other.source, other.at + i) for other in uses if other.name == word for i in range(len(word))}
    elsewhere = {other.name for other in uses if (other.source, other.at) not in inside}
    if word in names or (looks_like_a_word and not set(word) <= elsewhere):
        raise use.source.error(
            use.at, f"{word} is ambiguous; write \\mathrm{{{word}}} for a name, or {product}"
        )
    return f"{word} is the product {product}"


def _norm(use: Use, uses: Sequence[Use]) -> str:
    for other in uses:
        if other.name == use.name and (other.role, other.norm) != (use.role, use.norm):
            raise other.source.error(
                other.at,
                f"{use.name} is a vector, and is read only inside one kind of norm; give each a name",
            )
    return f"abs({use.name}) stands for the norm of {use.name}"


def _before_bracket(use: Use, alone: Collection[str]) -> str | None:
    stem = _stem(use.name)
    is_letter = (len(stem) == 1 or stem in LETTERS) and stem not in FUNCTION_LETTERS and "'" not in use.name
    is_letter &= not re.search("_cal|lambda_m(in|ax)", use.name)
    if use.name == "pi" or use.name in alone or (use.role == "before-sum" and is_letter):
        return f"{use.name}(...) is a product"
    raise use.source.error(
        use.at,
        f"unknown function {use.name}; write {use.name}*(...) for a product, or spell the function out",
    )


def _check_spelling(use: Use, names: Collection[str]) -> None:
    """One quantity typed in two ways would silently be two variables."""
    twins = [
        re.sub("(?<=[A-Za-z])(?=[0-9]+$)", "_", use.name),
        re.sub("^eps(?![A-Za-z])", "epsilon", use.name),
    ]
    for twin in twins:
        if twin != use.name and twin in names:
            raise use.source.error(
                use.at, f"both {use.name} and {twin} occur; use one spelling, or rename one"
            )


def _word(use: Use, names: Collection[str], stems: Collection[str]) -> str | None:
    name = use.name
    if name in _CONSTANT_NOTES or name in LETTERS or len(name) == 1:
        return _CONSTANT_NOTES.get(name)
    others = {other for other in names if other != name}
    parts = _split(name, others | FUNCTIONS | {"e", "pi"})
    if any(part in FUNCTIONS for part in parts) or re.fullmatch("(log|ln|sqrt|exp)[0-9]+[A-Za-z]?", name):
        raise use.source.error(use.at, f"{name} is ambiguous; put the function's argument in brackets")
    if parts:
        raise use.source.error(use.at, f"{name} is ambiguous; write {'*'.join(parts)}, or use another name")
    stem = _stem(name)
    if _may_be_product(stem, stems):
        raise use.source.error(use.at, f"{stem} is ambiguous; write {'*'.join(stem)}, or use another name")
    if (numbered := re.fullmatch("([A-Za-z]+)([0-9]+)", name)) and numbered[1] in names:
        advice = f"write {numbered[1]}^{numbered[2]} for a power, or use another name"
        raise use.source.error(use.at, f"{name} is ambiguous; {advice}")
    if name.endswith("_{+}") and name.removesuffix("_{+}") in names:
        raise use.source.error(use.at, f"{name} is ambiguous; write relu({stem}), or use another name")
    if "^" in name:
        if name.partition("^")[0] in names:
            raise use.source.error(use.at, "this may be an iterate or a power; write x_t or x^t")
        return f"{name} is one variable, not a power"
    return f"{name} is one variable" if len(stem) > 1 and stem not in LETTERS else None


def _may_be_product(stem: str, stems: Collection[str]) -> bool:
    """Whether other names suggest that these letters are factors: ax beside a or bx, abc beside cba."""
    if not stem.isalpha() or stem in LETTERS or len(stem) == 1:
        return False
    others = [other for other in stems if other != stem and other.isalpha()]
    if len(stem) == 2:
        return any(len(other) <= 2 and not set(stem).isdisjoint(other) for other in others)
    return len(stem) == 3 and any(sorted(stem) == sorted(other) for other in others)


def _split(name: str, known: Collection[str]) -> tuple[str, ...]:
    """Known names that spell `name` when joined, if there are any."""
    lengths = sorted({len(part) for part in known}, reverse=True)
    spelled: dict[int, tuple[str, ...]] = {0: ()}
    for start in range(len(name)):
        for length in lengths if start in spelled else ():
            if start + length <= len(name) and name[start : start + length] in known:
                spelled.setdefault(start + length, (*spelled[start], name[start : start + length]))
    return spelled.get(len(name), ())
