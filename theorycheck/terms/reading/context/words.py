"""Where one name ends and the next begins: `xy` is a name, but beside x and y it may be their product."""

import re
from collections.abc import Collection, Sequence

from theorycheck.terms.reading.context.spots import Scanned, Spot, by_name, spots
from theorycheck.terms.reading.context.usage import name_or_product, outside
from theorycheck.terms.reading.nodes import Node
from theorycheck.terms.reading.scanning.tokens import Use
from theorycheck.terms.reading.spellings import CONSTANTS, FUNCTIONS, LETTERS, stem_of

_STEP = re.compile(r"\{?[ijkt](?:[-+][0-9])?\}?")
_POLICY = re.compile(r"\{?pi\w*\}?")


def settle_names(problem: Sequence[Scanned], uses: Sequence[Use]) -> list[str]:
    """Respell the tokens for this reading. Return a note for each convention that was relied on."""
    fixed = {use.name for use in uses if use.role in ("declared", "norm")}
    notes = _join_letters(problem, uses)
    _split_words(problem, fixed, joined={use.name for use in uses if use.role == "letters"})
    _restore_subscripts(problem)
    _join_iterates(problem)
    _free_constants(problem)
    for name in by_name(problem):
        if name in CONSTANTS:
            notes.append(CONSTANTS[name])
        elif "^" in name:
            notes.append(f"{name} is one variable, not a power")
        elif name not in fixed and len(stem_of(name)) > 1 and stem_of(name) not in LETTERS:
            notes.append(f"{name} is one variable")
    return notes


def _join_letters(problem: Sequence[Scanned], uses: Sequence[Use]) -> list[str]:
    """In LaTeX lr is l*r. But letters that never part, and are bounded together, may be one name."""
    notes = []
    names = by_name(problem)
    for word, first in {use.name: use for use in reversed(uses) if use.role == "letters"}.items():
        found = [spot for spot in names.get(word[0], ()) if spot.spelled(0, len(word)) == word]
        is_raised = any(spot.kind(len(word)) == "POWER" for spot in found)
        is_bounded = any(spot.is_given and spot.kind(len(word)) != "POWER" for spot in found)
        is_doubtful = is_raised and (is_bounded or word == "lr") and set(word).isdisjoint(outside(word, uses))
        if is_doubtful and first.choose(word, name_or_product(word)):
            for spot in reversed(found):
                spot.merge(len(word), word)
            names = by_name(problem)
        else:
            notes.append(f"{word} is the product {'*'.join(word)}")
    return notes[::-1]


def _split_words(problem: Sequence[Scanned], fixed: Collection[str], joined: Collection[str]) -> None:
    """All doubtful words are names, or else all are products; and likewise for lost powers."""
    names = by_name(problem)
    has_latex = any(each.source.is_latex for each in problem)
    respelled: dict[str, tuple[str, ...]] = {}
    for name, found in names.items():
        is_settled = name in fixed or (name in joined and not set(name) <= names.keys())
        parts = () if is_settled else _lost_power(name, names) or _factors(name, names)
        if not parts:
            continue
        # A statement in LaTeX may have no backslash, as ab > 0 has none.
        is_product = has_latex and name not in LETTERS and parts == tuple(name) and set(name) <= names.keys()
        kind, written = ("power", "".join(parts)) if "^" in parts else ("product", "*".join(parts))
        if is_product or found[0].choose(kind, f"{name} is ambiguous; write {written}, or use another name"):
            respelled[name] = parts
    for spot in reversed([spot for spot in spots(problem) if spot.name in respelled]):
        tokens, at = [], spot.at
        for part in respelled[spot.name]:
            kind = "POWER" if part == "^" else "NUMBER" if part.isdigit() else "NAME"
            tokens.append(Node(spot.source, min(at, len(spot.source.text) - 1), kind, part))
            at += len(part) * (part != "^")
        spot.tokens[spot.index : spot.index + 1] = tokens


def _is_bounded(found: Sequence[Spot]) -> bool:
    """Whether a hypothesis treats it as one quantity, as 0 < lr does."""
    return any(spot.is_given and spot.is_side() for spot in found)


def _lost_power(name: str, names: dict[str, list[Spot]]) -> tuple[str, ...]:
    """Text copied from a PDF has n4 for n^4."""
    numbered, source = re.fullmatch("([A-Za-z]+)([2-9][0-9]*)", name), names[name][0].source
    if not numbered or re.fullmatch("log|ln|sqrt|exp", numbered[1]):
        return ()
    stem = numbered[1]
    words = [other for other in names if other.isalpha() and len(other) < 4 and other not in LETTERS]
    is_pasted = not source.text.isascii() or any(stem in word for word in words)
    is_counted = any(f"{stem}{index}" in names for index in (0, 1)) or _is_bounded(names[name])
    if stem in names or (is_pasted and not is_counted and (len(stem) <= 2 or stem in LETTERS)):
        return (*([stem] if stem in names or stem in LETTERS else stem), "^", numbered[2])
    return ()


def _factors(name: str, names: dict[str, list[Spot]]) -> tuple[str, ...]:
    """The factors that a word is likely to stand for, if any."""
    stem, first = stem_of(name), names[name][0]
    if len(name) == 1:
        return ()
    if name in LETTERS:
        is_typed_out = any(s.source.is_latex and s.onward.startswith(name) for s in names[name])
        return tuple(name) if is_typed_out and set(name) <= names.keys() else ()
    parts = _split(name, (names.keys() - {name}) | FUNCTIONS | CONSTANTS.keys())
    if any(part in FUNCTIONS for part in parts) or re.fullmatch("(log|ln|sqrt|exp)[0-9]+[A-Za-z]?", name):
        raise first.error(f"{name} is ambiguous; put the function's argument in brackets")
    if len(name) == 2 and parts[:1] == ("e",):
        raise first.error(f"{name} is ambiguous; write e^{name[1]} or e*{name[1]}")
    if parts or not stem.isalpha() or stem in LETTERS or len(stem) == 1:
        return parts
    others = {stem_of(other).rstrip("0123456789") for other in names} - LETTERS - {stem}
    if len(stem) == 2:
        is_raised = any(spot.kind(1) == "POWER" for spot in names[name]) and name == stem
        is_likely = any(len(other) <= 2 and not set(stem).isdisjoint(other) for other in others)
        is_likely |= is_raised and not _is_bounded(names[name])
    else:
        is_likely = any(sorted(stem) == sorted(other) for other in others)
        is_likely |= len(stem) == 3 and len(set(stem) & others) > 1
    return (*stem[:-1], name[len(stem) - 1 :]) if is_likely else ()


def _split(name: str, known: Collection[str]) -> tuple[str, ...]:
    """Known names that spell `name` when joined, if there are any."""
    lengths = sorted({len(part) for part in known}, reverse=True)
    spelled: dict[int, tuple[str, ...]] = {0: ()}
    for start in range(len(name)):
        for length in lengths if start in spelled else ():
            if start + length <= len(name) and name[start : start + length] in known:
                spelled.setdefault(start + length, (*spelled[start], name[start : start + length]))
    return spelled.get(len(name), ())


def _restore_subscripts(problem: Sequence[Scanned]) -> None:
    """Text copied from a PDF has σp for σ_p."""
    names = by_name(problem)
    for spot in reversed(spots(problem)):
        index = spot.text(1)
        name = f"{spot.name}_{index}"
        is_doubtful = spot.kind(1) == "NAME" and spot.near(1).at == spot.at + 1 and name in names
        if is_doubtful and spot.choose(name, f"this is ambiguous; write {name} or {spot.name}*{index}"):
            spot.merge(2, name)


def _join_iterates(problem: Sequence[Scanned]) -> None:
    """x^k may be an iterate, and V^pi a value, if the name is never seen without such a superscript."""
    doubtful = set()
    for name, found in by_name(problem).items():
        raised = [spot.spelled(2, spot.past(2)) if spot.kind(1) == "POWER" else "" for spot in found]
        steps = [text for text in raised if text.strip("{}") not in ("0", "1")]
        label = _POLICY if name[0].isupper() else _STEP
        if name not in CONSTANTS and steps and all(_STEP.fullmatch(s) or label.fullmatch(s) for s in steps):
            doubtful.add(name)
    found = [spot for spot in spots(problem) if spot.name in doubtful]
    advice = "this superscript is ambiguous; write x_k for an iterate, or give the range of x for a power"
    if found and found[0].choose("iterates", advice):
        for spot in reversed(found):
            spot.merge(spot.past(2), f"{spot.name}^{{({spot.spelled(2, spot.past(2)).strip('{}')})}}")


def _free_constants(problem: Sequence[Scanned]) -> None:
    """A hypothesis such as e > 0 or pi = p/q suggests an error or a policy, not the constant."""
    names = by_name(problem)
    for name in (name for name in CONSTANTS if name in names):
        signs = [spot for spot in names[name] if spot.is_given and _is_constrained(spot)]
        if name == "e" and set("abcd") <= names.keys():
            signs += [spot for spot in names[name] if spot.kind(1) != "POWER" or spot.text(2) == "2"]
        advice = f"{name} may be the constant or a variable; give a variable another name"
        if signs and signs[0].choose(name, advice):
            for spot in names[name]:
                spot.merge(1, f"{name}_var")


def _is_constrained(spot: Spot) -> bool:
    is_defined = spot.is_side() and (spot.text(1) == "=" or spot.kind(1) in ("IN", "COMMA"))
    is_only_name = all(token.kind != "NAME" or token.text == spot.name for token in spot.tokens)
    is_magnitude = (spot.kind(-1), spot.kind(1)) == ("OPEN_BAR", "CLOSE_BAR")
    has_sign = spot.is_side() and "0" in (spot.text(-2), spot.text(2))
    return (is_defined and spot.kind(-1) != "RELATION") or is_only_name or is_magnitude or has_sign
