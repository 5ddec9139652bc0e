"""How far a divisor, an exponent or an argument without brackets reaches, as in 1/2x, e^2x and log 2x.

Each likely reach is one reading, made by putting brackets into the parse tree.
"""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from theorycheck.terms.reading.building.juxtaposition import check_derivative, check_neighbours
from theorycheck.terms.reading.nodes import Node, tree
from theorycheck.terms.reading.source import SourceText
from theorycheck.terms.reading.spellings import LOGARITHMS

_FUNCTIONS = ("call", "bare", "root")
_EXPONENT = "where the exponent ends is ambiguous; write "


def regroup(source: SourceText, term: Sequence[Node]) -> list[Node]:
    """The signs, operators and runs of a term, with one factor after each slash."""
    parts: list[Node] = []
    for child in term:
        if child.kind != "run":
            parts.append(child)
            continue
        for left, right in pairwise(child.children):
            check_neighbours(source, left, right)
        factors = _factors(source, child.children)
        operator = max((i for i, part in enumerate(parts) if part.kind != "SIGN"), default=0)
        if parts and parts[operator].kind == "OVER":
            before, *slash = parts[operator - 1 :]
            parts[operator - 1 :] = _quotient(source, before.children, slash, factors)
        else:
            parts.append(_run(*factors))
    return parts


def regroup_sum(source: SourceText, parts: Sequence[Node]) -> list[Node]:
    """The terms and signs of a sum. Copied from a PDF, √a + b has lost the bar over its second term."""
    regrouped = [parts[0]]
    for sign, term in zip(parts[1::2], parts[2::2], strict=True):
        *earlier, run = regrouped[-1].children
        *factors, last = run.children
        is_radical = last.kind == "bare" and _is_radical(source, last)
        is_open = is_radical and last.children[1].base.kind == "NAME" and not _is_radical(source, term)
        advice = "where the root ends is ambiguous; write sqrt(a + b) or sqrt(a) + b"
        if is_open and source.choose((last, sign, term), sign.at, advice):
            head, argument = last.children
            root = tree("bare", head, _group(tree("term", _run(argument)), sign, term))
            regrouped[-1] = tree("term", *earlier, _run(*factors, root))
        else:
            regrouped += [sign, term]
    return regrouped


def raises_argument(source: SourceText, call: Node, sign: Node, exponent: Node) -> bool:
    """Whether the power in log(x)^k is that of x. Typeset, it often is; in a program, never."""
    head, group = call.children
    name = head.children[0].text
    if len(group.children) != 3 or len(head.children) > 1 + 2 * (head.children[1:2] == (Node("BASE", "_"),)):
        return False
    is_compound = group.inside.kind not in ("NAME", "NUMBER")
    is_typeset = source.is_latex or (is_compound and not source.text[sign.at].isascii())
    if group.opening == "{":
        is_doubtful = name not in ("abs", "sqrt")
    elif name in LOGARITHMS:
        is_doubtful = is_typeset or (is_compound and exponent.children[-1].kind == "NAME")
    else:
        is_doubtful = is_typeset and is_compound and name == "exp"
    advice = f"this power is ambiguous; write ({name}(x))^2 or {name}(x^2)"
    return is_doubtful and bool(source.choose((call, exponent), sign.at, advice))


def _run(*factors: Node) -> Node:
    return tree("run", *factors)


def _group(*terms: Node) -> Node:
    """Brackets that were not typed, and so are empty tokens."""
    at = terms[0].at
    return tree("group", Node("OPEN", "", at), tree("sum", *terms), Node("CLOSE", "", at))


def _enclosed(*parts: Node) -> Node:
    return _group(tree("term", *parts))


def _is_tight(source: SourceText, node: Node) -> bool:
    return not source.text[node.at - 1].isspace()


def _is_radical(source: SourceText, node: Node) -> bool:
    return source.text[node.at] in "√∛"


def _function_of(factor: Node) -> str:
    called = factor.base
    return called.children[0].children[0].text if called.kind in ("call", "bare") else ""


def _factors(source: SourceText, typed: Sequence[Node]) -> list[Node]:
    factors, rest = [], list(typed)
    while rest:
        factor = rest.pop(0)
        extend = _EXTENDERS.get(factor.kind)
        if rest and extend:
            factor, count = extend(source, factor, rest)
            del rest[:count]
        factors.append(factor)
    return factors


def _argument(source: SourceText, bare: Node, rest: list[Node]) -> tuple[Node, int]:
    """The factor, and how many of those after it it has taken in."""
    head, argument = bare.children
    name, at = head.children[0].text, rest[0].at
    if name in LOGARITHMS and argument.text in ("2", "10") and source.text[at] == "(":
        raise source.error(
            at, f"this may be a base; write log_{{{argument.text}}}(x) or log({argument.text}*x)"
        )
    if _is_radical(source, bare):
        # A radical pasted from a PDF has lost the bar that showed how far it reaches.
        within = list(takewhile(lambda factor: not _is_radical(source, factor), rest))
    else:
        within = list(takewhile(lambda factor: _function_of(factor) in ("", "exp"), rest))
    advice = f"where the argument of {name} ends is ambiguous; write {name}(x*y) or {name}(x)*y"
    count = source.choose((bare, *within), at, advice, len(within) + 1)
    return tree("bare", head, _enclosed(_run(argument, *within[:count]))) if count else bare, count


def _second_bracket(source: SourceText, call: Node, rest: list[Node]) -> tuple[Node, int]:
    """ln(1 + x)(1 + y)."""
    head, group = call.children
    within = list(takewhile(lambda factor: factor.base.bracketed.kind == "sum", rest))
    if head.children[0].text not in LOGARITHMS or group.bracketed.kind != "sum" or len(group.children) > 3:
        return call, 0
    advice = "where the argument of log ends is ambiguous; write log((a + b)*(c + d)) or log(a + b)*(c + d)"
    count = source.choose((call, *within), rest[0].at, advice, len(within) + 1)
    return tree("call", head, _enclosed(_run(group, *within[:count]))) if count else call, count


def _exponent(source: SourceText, power: Node, rest: list[Node]) -> tuple[Node, int]:
    base, sign, exponent = power.children
    *signs, value = exponent.children
    if value.base.kind not in ("NUMBER", "NAME") or (source.is_latex and not signs):
        return power, 0
    is_constant = base.kind == "NUMBER" or base.text == "e"
    is_one_word = value.kind == "NAME" and source.text[value.at : rest[0].at + 1].isalpha()
    if not (is_constant or is_one_word or (value.kind == "NUMBER" and rest[0].text in ("k", "m", "n"))):
        return power, 0
    is_decay = bool(signs) and base.text == "e"
    within = list(takewhile(lambda factor: is_decay or _is_tight(source, factor), rest))
    advice = _EXPONENT + "e^(2*x) or e^2 * x"
    count = source.choose((power, *within), rest[0].at, advice, len(within) + 1)
    longer = tree("exponent", _enclosed(*signs, _run(value, *within[:count])))
    return tree("power", base, sign, longer) if count else power, count


def _mixed_number(source: SourceText, whole: Node, rest: list[Node]) -> tuple[Node, int]:
    fraction, at = rest[0], rest[0].at
    parts = fraction.children[1:] if fraction.kind == "fraction" else ()
    if not parts or any(group.inside.kind != "NUMBER" for group in parts):
        return whole, 0
    if source.choose((whole, fraction), at, "this may be a mixed number; write 2 + 1/2 or 2 * (1/2)"):
        return _group(tree("term", _run(whole)), Node("SIGN", "+", at), tree("term", _run(fraction))), 1
    return whole, 0


_EXTENDERS = {"bare": _argument, "call": _second_bracket, "power": _exponent, "NUMBER": _mixed_number}


def _quotient(source: SourceText, before: Sequence[Node], slash: list[Node], after: list[Node]) -> list[Node]:
    """`slash` is the slash and any signs after it."""
    check_derivative(source, before, after, slash[0].at)
    if re.match(r"/1\s*[-+−]", source.text[slash[0].at :]) and _is_tight(source, slash[0]):
        raise source.error(after[0].at, "brackets may be lost; write 1/(1 + x)")
    advice = "where the divisor ends is ambiguous; write a/(b*c) or (a/b)*c"
    count = 1 + source.choose(("/", *after), after[:2][-1].at, advice, len(after))
    divisor = _enclosed(_run(*after[:count])) if count > 1 else after[0]
    last = before[-1]
    if _function_of(last) and last.kind != "power" and _divides_argument(source, last, slash[0], divisor):
        head, argument = last.children
        top = argument.children[1].children[0].children if argument.opening == "" else (_run(argument),)
        parts = [_run(*before[:-1], tree("bare", head, _enclosed(*top, *slash, _run(divisor))))]
    elif last.kind == "power" and _divides_exponent(source, last, slash[0], divisor):
        *signs, value = last.children[2].children
        exponent = tree("exponent", _enclosed(*signs, _run(value), *slash, _run(divisor)))
        parts = [_run(*before[:-1], tree("power", *last.children[:2], exponent))]
    else:
        parts = [_run(*before), *slash, _run(divisor)]
    if after[count:]:
        parts += [Node("TIMES", "*", after[count].at), _run(*after[count:])]
    return parts


def _divides_argument(source: SourceText, applied: Node, slash: Node, divisor: Node) -> bool:
    name, argument = _function_of(applied), applied.children[1]
    if argument.text == "1" and name in LOGARITHMS:
        return True  # Nobody writes log(1)/x for zero.
    if applied.kind == "call":
        are_sums = argument.bracketed.kind == divisor.bracketed.kind == "sum" and argument != divisor
        is_clear = not (source.is_latex and name in LOGARITHMS and are_sums)
    elif argument.kind == "NUMBER":
        is_clear = (name == "sqrt" and argument.text != "1") or divisor.base.kind in ("call", "bare")
    else:
        is_clear = divisor.base.kind in _FUNCTIONS or divisor.base == argument
    advice = f"where the argument of {name} ends is ambiguous; write {name}(x/y) or {name}(x)/y"
    return not is_clear and bool(source.choose((applied, "/", divisor), slash.at, advice))


def _divides_exponent(source: SourceText, power: Node, slash: Node, divisor: Node) -> bool:
    base, _, exponent = power.children
    *signs, value = exponent.children
    if value.kind == "group":
        is_doubtful = value.opening == ""
    elif signs and base.text == "e":
        is_doubtful = True
    else:
        is_doubtful = value.text == "1" or (bool(signs) and value.kind == divisor.kind == "NUMBER")
    if not (is_doubtful and _is_tight(source, slash)):
        return False
    return bool(source.choose((power, "/", divisor), slash.at, _EXPONENT + "x^(1/2) or (x^1)/2"))
