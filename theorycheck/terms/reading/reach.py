"""How far a divisor, an exponent or an argument without brackets reaches, as in 1/2x, e^2x and log 2x.

Each likely reach is one reading, made by putting brackets into the parse tree.
"""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import Any

from lark import Token, Tree

from theorycheck.terms.reading.grammar import base_of, bracketed, kind_of, sole, start_of
from theorycheck.terms.reading.juxtaposition import check_derivative, check_neighbours
from theorycheck.terms.reading.source import Source
from theorycheck.terms.reading.vocabulary import LOGARITHMS

_FUNCTIONS = ("call", "bare", "root")
_EXPONENT = "where the exponent ends is ambiguous; write "


def regroup(source: Source, term: Sequence[Any]) -> list[Any]:
    """The signs, operators and runs of a term, with one factor after each slash."""
    parts: list[Any] = []
    for child in term:
        if kind_of(child) != "run":
            parts.append(child)
            continue
        for left, right in pairwise(child.children):
            check_neighbours(source, left, right)
        factors = _factors(source, child.children)
        operator = max((i for i, part in enumerate(parts) if kind_of(part) != "SIGN"), default=0)
        if parts and kind_of(parts[operator]) == "OVER":
            before, *slash = parts[operator - 1 :]
            parts[operator - 1 :] = _quotient(source, before.children, slash, factors)
        else:
            parts.append(_run(*factors))
    return parts


def regroup_sum(source: Source, parts: Sequence[Any]) -> list[Any]:
    """The terms and signs of a sum. Copied from a PDF, √a + b has lost the bar over its second term."""
    regrouped = [parts[0]]
    for sign, term in zip(parts[1::2], parts[2::2], strict=True):
        *earlier, run = regrouped[-1].children
        *factors, last = run.children
        is_open = kind_of(last) == "bare" and source.text[start_of(last)] in "√∛"
        is_open = (
            is_open
            and kind_of(base_of(last.children[1])) == "NAME"
            and source.text[start_of(term)] not in "√∛"
        )
        advice = "where the root ends is ambiguous; write sqrt(a + b) or sqrt(a) + b"
        if is_open and source.choose((last, sign, term), start_of(sign), advice):
            head, argument = last.children
            root = Tree("bare", [head, _group(Tree("term", [_run(argument)]), sign, term)])
            regrouped[-1] = Tree("term", [*earlier, _run(*factors, root)])
        else:
            regrouped += [sign, term]
    return regrouped


def raises_argument(source: Source, call: Any, sign: Token, exponent: Any) -> bool:
    """Whether the power in log(x)^k is that of x. Typeset, it often is; in a program, never."""
    head, group = call.children
    name = head.children[0]
    if len(group.children) != 3 or len(head.children) > 1 + 2 * (head.children[1:2] == [Token("BASE", "_")]):
        return False
    is_compound = kind_of(sole(group.children[1])) not in ("NAME", "NUMBER")
    is_typeset = source.is_latex or (is_compound and not source.text[start_of(sign)].isascii())
    if group.children[0] == "{":
        is_doubtful = name not in ("abs", "sqrt")
    elif name in LOGARITHMS:
        is_doubtful = is_typeset or (is_compound and kind_of(exponent.children[-1]) == "NAME")
    else:
        is_doubtful = is_typeset and is_compound and name == "exp"
    advice = f"this power is ambiguous; write ({name}(x))^2 or {name}(x^2)"
    return is_doubtful and bool(source.choose((call, exponent), start_of(sign), advice))


def _run(*factors: Any) -> Any:
    return Tree("run", list(factors))


def _group(*terms: Any) -> Any:
    """Brackets that were not typed, and so are empty tokens."""
    at = start_of(terms[0])
    return Tree("group", [Token("OPEN", "", at), Tree("sum", list(terms)), Token("CLOSE", "", at)])


def _enclosed(*parts: Any) -> Any:
    return _group(Tree("term", list(parts)))


def _is_tight(source: Source, node: Any) -> bool:
    return not source.text[start_of(node) - 1].isspace()


def _function_of(factor: Any) -> str:
    called = base_of(factor)
    return str(called.children[0].children[0]) if kind_of(called) in ("call", "bare") else ""


def _factors(source: Source, typed: Sequence[Any]) -> list[Any]:
    factors, rest = [], list(typed)
    while rest:
        factor = rest.pop(0)
        extend = _EXTENDERS.get(kind_of(factor))
        if rest and extend:
            factor, count = extend(source, factor, rest)
            del rest[:count]
        factors.append(factor)
    return factors


def _argument(source: Source, bare: Any, rest: list[Any]) -> tuple[Any, int]:
    """The factor, and how many of those after it it has taken in."""
    head, argument = bare.children
    name, at = head.children[0], start_of(rest[0])
    if name in LOGARITHMS and argument in ("2", "10") and source.text[at] == "(":
        raise source.error(at, f"this may be a base; write log_{{{argument}}}(x) or log({argument}*x)")
    if source.text[start_of(bare)] in "√∛":
        # A radical pasted from a PDF has lost the bar that showed how far it reaches.
        within = list(takewhile(lambda factor: source.text[start_of(factor)] not in "√∛", rest))
    else:
        within = list(takewhile(lambda factor: _function_of(factor) in ("", "exp"), rest))
    advice = f"where the argument of {name} ends is ambiguous; write {name}(x*y) or {name}(x)*y"
    count = source.choose((bare, *within), at, advice, len(within) + 1)
    return Tree("bare", [head, _enclosed(_run(argument, *within[:count]))]) if count else bare, count


def _second_bracket(source: Source, call: Any, rest: list[Any]) -> tuple[Any, int]:
    """ln(1 + x)(1 + y)."""
    head, group = call.children
    within = list(takewhile(lambda factor: kind_of(bracketed(base_of(factor))) == "sum", rest))
    if head.children[0] not in LOGARITHMS or kind_of(bracketed(group)) != "sum" or len(group.children) > 3:
        return call, 0
    advice = "where the argument of log ends is ambiguous; write log((a + b)*(c + d)) or log(a + b)*(c + d)"
    count = source.choose((call, *within), start_of(rest[0]), advice, len(within) + 1)
    return Tree("call", [head, _enclosed(_run(group, *within[:count]))]) if count else call, count


def _exponent(source: Source, power: Any, rest: list[Any]) -> tuple[Any, int]:
    base, sign, exponent = power.children
    *signs, value = exponent.children
    if kind_of(base_of(value)) not in ("NUMBER", "NAME") or (source.is_latex and not signs):
        return power, 0
    is_constant = kind_of(base) == "NUMBER" or base == "e"
    is_one_word = kind_of(value) == "NAME" and source.text[start_of(value) : start_of(rest[0]) + 1].isalpha()
    if not (is_constant or is_one_word or (kind_of(value) == "NUMBER" and rest[0] in ("k", "m", "n"))):
        return power, 0
    is_decay = bool(signs) and base == "e"
    within = list(takewhile(lambda factor: is_decay or _is_tight(source, factor), rest))
    advice = _EXPONENT + "e^(2*x) or e^2 * x"
    count = source.choose((power, *within), start_of(rest[0]), advice, len(within) + 1)
    longer = Tree("exponent", [_enclosed(*signs, _run(value, *within[:count]))])
    return Tree("power", [base, sign, longer]) if count else power, count


def _mixed_number(source: Source, whole: Token, rest: list[Any]) -> tuple[Any, int]:
    fraction, at = rest[0], start_of(rest[0])
    parts = fraction.children[1:] if kind_of(fraction) == "fraction" else []
    if not parts or any(kind_of(sole(group.children[1])) != "NUMBER" for group in parts):
        return whole, 0
    if source.choose((whole, fraction), at, "this may be a mixed number; write 2 + 1/2 or 2 * (1/2)"):
        return _group(Tree("term", [_run(whole)]), Token("SIGN", "+", at), Tree("term", [_run(fraction)])), 1
    return whole, 0


_EXTENDERS: dict[str, Any] = {
    "bare": _argument,
    "call": _second_bracket,
    "power": _exponent,
    "NUMBER": _mixed_number,
}


def _quotient(source: Source, before: list[Any], slash: list[Token], after: list[Any]) -> list[Any]:
    """`slash` is the slash and any signs after it."""
    check_derivative(source, before, after, start_of(slash[0]))
    if re.match(r"/1\s*[-+−]", source.text[start_of(slash[0]) :]) and _is_tight(source, slash[0]):
        raise source.error(start_of(after[0]), "brackets may be lost; write 1/(1 + x)")
    advice = "where the divisor ends is ambiguous; write a/(b*c) or (a/b)*c"
    count = 1 + source.choose(("/", *after), start_of(after[:2][-1]), advice, len(after))
    divisor = _enclosed(_run(*after[:count])) if count > 1 else after[0]
    last = before[-1]
    if _function_of(last) and kind_of(last) != "power" and _divides_argument(source, last, slash[0], divisor):
        head, argument = last.children
        is_loose = kind_of(argument) == "group" and argument.children[0] == ""
        top = argument.children[1].children[0].children if is_loose else [_run(argument)]
        parts = [_run(*before[:-1], Tree("bare", [head, _enclosed(*top, *slash, _run(divisor))]))]
    elif kind_of(last) == "power" and _divides_exponent(source, last, slash[0], divisor):
        *signs, value = last.children[2].children
        exponent = Tree("exponent", [_enclosed(*signs, _run(value), *slash, _run(divisor))])
        parts = [_run(*before[:-1], Tree("power", [*last.children[:2], exponent]))]
    else:
        parts = [_run(*before), *slash, _run(divisor)]
    if after[count:]:
        parts += [Token("TIMES", "*", start_of(after[count])), _run(*after[count:])]
    return parts


def _divides_argument(source: Source, applied: Any, slash: Token, divisor: Any) -> bool:
    name, argument = _function_of(applied), applied.children[1]
    if argument == "1" and name in LOGARITHMS:
        return True  # Nobody writes log(1)/x for zero.
    if kind_of(applied) == "call":
        are_sums = (
            kind_of(bracketed(argument)) == kind_of(bracketed(divisor)) == "sum" and argument != divisor
        )
        is_clear = not (source.is_latex and name in LOGARITHMS and are_sums)
    elif kind_of(argument) == "NUMBER":
        is_clear = (name == "sqrt" and argument != "1") or kind_of(base_of(divisor)) in ("call", "bare")
    else:
        is_clear = kind_of(base_of(divisor)) in _FUNCTIONS or base_of(divisor) == argument
    advice = f"where the argument of {name} ends is ambiguous; write {name}(x/y) or {name}(x)/y"
    return not is_clear and bool(source.choose((applied, "/", divisor), start_of(slash), advice))


def _divides_exponent(source: Source, power: Any, slash: Token, divisor: Any) -> bool:
    base, _, exponent = power.children
    *signs, value = exponent.children
    if kind_of(value) == "group":
        is_doubtful = value.children[0] == ""
    elif signs and base == "e":
        is_doubtful = True
    else:
        is_doubtful = value == "1" or (bool(signs) and kind_of(value) == kind_of(divisor) == "NUMBER")
    if not (is_doubtful and _is_tight(source, slash)):
        return False
    return bool(source.choose((power, "/", divisor), start_of(slash), _EXPONENT + "x^(1/2) or (x^1)/2"))
