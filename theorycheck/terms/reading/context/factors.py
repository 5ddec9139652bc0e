"""Tell a factor from a function or an operator: q(1 - q) from V(x + y), and Δ·T from Δx.

What also stands where no function could is a factor.
"""

import re
from collections.abc import Collection, Sequence

from theorycheck.terms.reading.context.spots import Scanned, Spot, by_name, first_order, spots
from theorycheck.terms.reading.scanning.tokens import Use
from theorycheck.terms.reading.spellings import FUNCTION_LETTERS, LETTERS, stem_of

_INCREMENTS = ("Delta", "delta", "d")
_OPERATORS = {
    "E": "a mean is not supported, so give it a name",
    **dict.fromkeys(("Sigma", "Pi"), "sums and products over an index are not supported, so name the term"),
}


def settle_operators(problem: Sequence[Scanned], uses: Sequence[Use]) -> list[str]:
    """Respell the tokens for this reading. Return a note for each convention that was relied on."""
    upright = {use.name for use in uses if use.role == "declared"}
    _demote_orders(problem)
    _join_increments(problem, upright)
    _check_imaginary(problem)
    _check_dependents(problem)
    notes: list[str] = []
    functions: set[str] = set()
    for name, found in by_name(problem).items():
        calls = [spot for spot in found if _is_called(spot)]
        if spot := next((spot for spot in calls if spot.text(1) == "[" and not _holds_sum(spot)), None):
            raise spot.error(f"{name}[...] is not read; write {name}_i, {name}*(...) or a new name")
        if all(spot.is_before_factor for spot in found):
            _check_operator(found[0], is_called=bool(calls))
        if len(calls) == len(found) and name != "pi" and _is_function(calls, upright):
            functions.add(name)
        elif calls:
            notes.append(f"{name}(...) is a product")
    for spot in reversed([spot for spot in spots(problem) if spot.name in functions]):
        spot.merge(spot.past(1), f"{spot.name}_{{{spot.spelled(1, spot.past(1))}}}")
    return notes


def _demote_orders(problem: Sequence[Scanned]) -> None:
    """omega(1 - omega) is a product."""
    names = by_name(problem)
    for spot in [spot for spot in spots(problem, "ORDER") if spot.name.rstrip("~") in names]:
        name, stop = spot.name.rstrip("~"), spot.past(1)
        is_side = spot.kind(-1) in ("RELATION", "IN") and spot.kind(stop) in ("", "COMMA", "AND")
        if name != spot.name or (is_side and all(spot.text(i) != name for i in range(1, stop))):
            raise spot.error(f"{name} is also a variable; write {name}*(...) or rename it")
        spot.merge(1, name)


def _join_increments(problem: Sequence[Scanned], upright: Collection[str]) -> None:
    """Δx may be one variable. If a hypothesis is about x, it may bind Δx in ways that no reading shows."""
    names = by_name(problem)
    stems = ("Delta",) if first_order(problem) else _INCREMENTS
    signs = [
        name
        for name, places in names.items()
        if (name in stems or stem_of(name) == "Delta") and all(_has_operand(spot) for spot in places)
    ]
    found = [spot for spot in spots(problem) if spot.name in signs or (spot.name == "d" and "d" in upright)]
    for spot in found:
        sign, operand = spot.name, spot.text(1)
        others = [other for other in names.get(operand, ()) if other.text(-1) != sign]
        is_variable = spot.kind(1) == "NAME" and operand not in signs and spot.kind(2) != "POWER"
        if not is_variable or sign in upright or any(other.is_given for other in others):
            raise spot.error(
                f"{sign} may be an operator; write {sign}*x for a product, or give the term a name"
            )
    for spot in reversed(found):
        sign, first = spot.name, names[spot.name][0]
        advice = f"{sign} may be an increment; write {sign}_x for one variable, or {sign}*x for a product"
        if first.choose(sign, advice):
            spot.merge(2, f"{sign}_{spot.text(1)}")


def _has_operand(spot: Spot) -> bool:
    """As in Δx, or the second difference Δ²x."""
    is_raised = spot.name == "Delta" and spot.kind(1) == "POWER"
    return spot.is_before_factor or (is_raised and spot.kind(spot.past(2)) == "NAME")


def _check_imaginary(problem: Sequence[Scanned]) -> None:
    """An i that no hypothesis bounds, in e^{ix} or i^2 = -1."""
    found = by_name(problem).get("i", [])
    if any(spot.is_given for spot in found):
        return
    for spot in found:
        in_exponent = re.search(r"(?:e\^|exp)[({][^)}]*$", spot.spelled(-min(spot.index, 12), 0))
        is_factor = spot.is_before_factor or spot.text(1) == "*" or spot.kind(-1) in ("NAME", "TIMES")
        if (in_exponent and is_factor) or re.match(r"\^\{?2\}?=-", spot.spelled(1, 7)):
            raise spot.error("complex numbers are not supported; if i is real, rename it")


def _check_dependents(problem: Sequence[Scanned]) -> None:
    """An equation for y also binds y', and one for i binds x_i, but each is read as a free variable."""
    names = by_name(problem)
    defined = {name for name, found in names.items() if any(s.is_given and _is_equated(s) for s in found)}
    for name, (first, *others) in names.items():
        origin = re.sub("'|_dot|_bar", "", name)
        if origin != name and origin in defined and not any(s.is_given for s in (first, *others)):
            raise first.error(f"{name} may depend on {origin}; give its value, or another name")
        stem, _, index = name.partition("_")
        for letter in sorted(defined & set(re.findall("[A-Za-z]+", index))):
            if _has_twin(name, stem, letter, names):
                raise first.error(f"an index is only part of a name; put in the value of {letter}")


def _is_equated(spot: Spot) -> bool:
    return spot.is_side() and spot.text(1) == "="


def _has_twin(name: str, stem: str, letter: str, names: dict[str, list[Spot]]) -> bool:
    """Whether x_j occurs beside x_i, given i = j."""
    values = {s.spelled(2, s.past(2)) for s in names[letter] if _is_equated(s)}
    others = [other for other in names if other != name and other.startswith(f"{stem}_")]
    return any(value in other for other in others for value in values)


def _is_called(spot: Spot) -> bool:
    """Whether a bracket follows the name, as in f(x) or f^{-1}(x), and not as in TeX's 2^k(x + 1)."""
    stem = stem_of(spot.name)
    if stem not in FUNCTION_LETTERS:
        return spot.text(1) in ("(", "[") and not (spot.kind(-1) == "POWER" and spot.source.is_latex)
    is_raised = spot.kind(1) == "POWER" and stem != "sigma" and spot.kind(2) != "FUNCTION"
    return spot.text(spot.past(2 + (spot.text(2) == "-")) if is_raised else 1) in ("(", "[", r"\{")


def _check_operator(spot: Spot, *, is_called: bool) -> None:
    """A name that is always followed by a factor."""
    stem = stem_of(spot.name)
    if re.fullmatch("D_[txy]", spot.name):
        raise spot.error(f"derivatives are not supported; write {spot.name}*x for a product")
    if stem in _OPERATORS:
        raise spot.error(f"{_OPERATORS[stem]}; write {spot.name}*x for a product")
    if len(stem) > 1 and stem.isalpha() and stem not in LETTERS and not is_called:
        raise spot.error(f"if {spot.name} is a variable, write * between the factors")


def _is_function(calls: Sequence[Spot], upright: Collection[str]) -> bool:
    """Of a name that is always followed by a bracket. Each value of a function is one unknown."""
    name, first = calls[0].name, calls[0]
    stem = stem_of(name)
    is_letter = len(stem) == 1 or (stem in LETTERS and stem.islower())
    # Such a function has properties, which an unknown value lacks.
    is_known = stem in FUNCTION_LETTERS or name in upright or re.search("'|_cal|lambda_m(in|ax)", name)
    is_statistic = any(map(_takes_random_variables, calls)) or "_KL" in name
    if is_known or is_statistic or not is_letter or not all(map(_holds_sum, calls)):
        raise first.error(
            f"unknown function {name}; write {name}*(...) for a product, or spell the function out"
        )
    if name == "e" or any(spot.text(spot.past(1)) == "(" for spot in calls):
        return False
    advice = f"{name} may be a function; write {name}*(...) for a product, or give its value a name"
    return bool(first.choose((name, "("), advice))


def _takes_random_variables(call: Spot) -> bool:
    """V[x + y] or V(X + Y)."""
    return call.text(1) == "[" or sum(call.text(i)[:1].isupper() for i in range(2, call.past(1))) > 1


def _holds_sum(call: Spot) -> bool:
    offset, stop = 2, call.past(1) - 1
    while offset < stop:
        if offset > 2 and call.kind(offset) == "SIGN" and call.kind(offset - 1) != "POWER":
            return True
        offset = call.past(offset)
    return False
