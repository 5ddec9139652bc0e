"""How far a divisor, an exponent or an argument without brackets reaches, as in 1/2x, e^2x and log 2x.

Each likely reach is one reading, made by putting brackets into the parse tree.
"""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise, takewhile

from theorycheck.terms.reading.building.juxtaposition import check_derivative, check_neighbours
from theorycheck.terms.reading.nodes import Node, token_at, tree
from theorycheck.terms.reading.spellings import LOGARITHMS

_FUNCTIONS = ("call", "bare", "root")
_EXPONENT = "where the exponent ends is ambiguous; write "


def regroup(term: Sequence[Node]) -> list[Node]:
    """The signs, operators and runs of a term, with one factor after each slash."""
    parts: list[Node] = []
    for child in term:
        if child.kind != "run":
            parts.append(child)
            continue
        for left, right in pairwise(child.children):
            check_neighbours(left, right)
        factors = _factors(child.children)
        operator = max((i for i, part in enumerate(parts) if part.kind != "SIGN"), default=0)
        if parts and parts[operator].kind == "OVER":
            before, *slash = parts[operator - 1 :]
            parts[operator - 1 :] = _quotient(before.children, slash, factors)
        else:
            parts.append(_run(*factors))
    return parts


def regroup_sum(parts: Sequence[Node]) -> list[Node]:
    """The terms and signs of a sum. Copied from a PDF, √a + b has lost the bar over its second term."""
    regrouped = [parts[0]]
    for sign, term in zip(parts[1::2], parts[2::2], strict=True):
        *earlier, run = regrouped[-1].children
        *factors, last = run.children
        is_radical = last.kind == "bare" and _is_radical(last)
        is_open = is_radical and last.children[1].base.kind == "NAME" and not _is_radical(term)
        advice = "where the root ends is ambiguous; write sqrt(a + b) or sqrt(a) + b"
        if is_open and sign.choose((last, sign, term), advice):
            head, argument = last.children
            root = tree("bare", head, _group(tree("term", _run(argument)), sign, term))
            regrouped[-1] = tree("term", *earlier, _run(*factors, root))
        else:
            regrouped += [sign, term]
    return regrouped


def raises_argument(call: Node, sign: Node, exponent: Node) -> bool:
    """Whether the power in log(x)^k is that of x. Typeset, it often is; in a program, never."""
    head, group = call.children
    name = head.children[0].text
    if len(group.children) != 3 or any(script.kind == "POWER" for script in head.children):
        return False
    is_compound = group.inside.kind not in ("NAME", "NUMBER")
    is_typeset = sign.source.is_latex or (is_compound and not sign.onward[0].isascii())
    if group.opening == "{":
        is_doubtful = name not in ("abs", "sqrt")
    elif name in LOGARITHMS:
        is_doubtful = is_typeset or (is_compound and exponent.children[-1].kind == "NAME")
    else:
        is_doubtful = is_typeset and is_compound and name == "exp"
    advice = f"this power is ambiguous; write ({name}(x))^2 or {name}(x^2)"
    return is_doubtful and bool(sign.choose((call, exponent), advice))


def _run(*factors: Node) -> Node:
    return tree("run", *factors)


def _group(*terms: Node) -> Node:
    """Brackets that were not typed, and so are empty tokens."""
    return tree("group", token_at(terms[0], "OPEN"), tree("sum", *terms), token_at(terms[0], "CLOSE"))


def _enclosed(*parts: Node) -> Node:
    return _group(tree("term", *parts))


def _is_tight(node: Node) -> bool:
    return not node.before[-1:].isspace()


def _is_radical(node: Node) -> bool:
    return node.onward[0] in "√∛"


def _function_of(factor: Node) -> str:
    called = factor.base
    return called.children[0].children[0].text if called.kind in ("call", "bare") else ""


def _factors(typed: Sequence[Node]) -> list[Node]:
    """A factor that reaches over those after it takes them out of the rest."""
    factors, rest = [], list(typed)
    while rest:
        factor = rest.pop(0)
        factors.append(
            _EXTENDERS[factor.kind](factor, rest) if rest and factor.kind in _EXTENDERS else factor
        )
    return factors


def _reached(factor: Node, rest: list[Node], may_reach: Callable[[Node], bool], advice: str) -> list[Node]:
    within = list(takewhile(may_reach, rest))
    return [rest.pop(0) for _ in range(rest[0].choose((factor, *within), advice, len(within) + 1))]


def _argument(bare: Node, rest: list[Node]) -> Node:
    head, argument = bare.children
    name, typed = head.children[0].text, argument.text
    if name in LOGARITHMS and typed in ("2", "10") and rest[0].onward[0] == "(":
        raise rest[0].error(f"this may be a base; write log_{{{typed}}}(x) or log({typed}*x)")
    advice = f"where the argument of {name} ends is ambiguous; write {name}(x*y) or {name}(x)*y"
    if _is_radical(bare):
        # A radical pasted from a PDF has lost the bar that showed how far it reaches.
        more = _reached(bare, rest, lambda factor: not _is_radical(factor), advice)
    else:
        more = _reached(bare, rest, lambda factor: _function_of(factor) in ("", "exp"), advice)
    return tree("bare", head, _enclosed(_run(argument, *more))) if more else bare


def _second_bracket(call: Node, rest: list[Node]) -> Node:
    """ln(1 + x)(1 + y)."""
    head, group = call.children
    if head.children[0].text not in LOGARITHMS or group.bracketed.kind != "sum" or len(group.children) > 3:
        return call
    advice = "where the argument of log ends is ambiguous; write log((a + b)*(c + d)) or log(a + b)*(c + d)"
    more = _reached(call, rest, lambda factor: factor.base.bracketed.kind == "sum", advice)
    return tree("call", head, _enclosed(_run(group, *more))) if more else call


def _exponent(power: Node, rest: list[Node]) -> Node:
    base, sign, exponent = power.children
    *signs, value = exponent.children
    if value.base.kind not in ("NUMBER", "NAME") or (power.source.is_latex and not signs):
        return power
    is_constant = base.kind == "NUMBER" or base.text == "e"
    is_one_word = value.kind == "NAME" and power.source.text[value.at : rest[0].at + 1].isalpha()
    if not (is_constant or is_one_word or (value.kind == "NUMBER" and rest[0].text in ("k", "m", "n"))):
        return power
    is_decay = bool(signs) and base.text == "e"
    more = _reached(power, rest, lambda each: is_decay or _is_tight(each), _EXPONENT + "e^(2*x) or e^2 * x")
    return (
        tree("power", base, sign, tree("exponent", _enclosed(*signs, _run(value, *more)))) if more else power
    )


def _mixed_number(whole: Node, rest: list[Node]) -> Node:
    after = rest[0]
    is_fraction = after.kind == "fraction" and all(
        part.inside.kind == "NUMBER" for part in after.children[1:]
    )
    if is_fraction and after.choose((whole, after), "this may be a mixed number; write 2 + 1/2 or 2 * (1/2)"):
        return _group(
            tree("term", _run(whole)), token_at(after, "SIGN", "+"), tree("term", _run(rest.pop(0)))
        )
    return whole


_EXTENDERS = {"bare": _argument, "call": _second_bracket, "power": _exponent, "NUMBER": _mixed_number}


def _quotient(before: Sequence[Node], slash: list[Node], after: list[Node]) -> list[Node]:
    """`slash` is the slash and any signs after it."""
    check_derivative(before, after, slash[0])
    if re.match(r"/1\s*[-+−]", slash[0].onward) and _is_tight(slash[0]):
        raise after[0].error("brackets may be lost; write 1/(1 + x)")
    advice = "where the divisor ends is ambiguous; write a/(b*c) or (a/b)*c"
    count = 1 + after[:2][-1].choose(("/", *after), advice, len(after))
    divisor = _enclosed(_run(*after[:count])) if count > 1 else after[0]
    last = before[-1]
    if _function_of(last) and last.kind != "power" and _divides_argument(last, slash[0], divisor):
        head, argument = last.children
        top = argument.children[1].children[0].children if argument.opening == "" else (_run(argument),)
        parts = [_run(*before[:-1], tree("bare", head, _enclosed(*top, *slash, _run(divisor))))]
    elif last.kind == "power" and _divides_exponent(last, slash[0], divisor):
        *signs, value = last.children[2].children
        exponent = tree("exponent", _enclosed(*signs, _run(value), *slash, _run(divisor)))
        parts = [_run(*before[:-1], tree("power", *last.children[:2], exponent))]
    else:
        parts = [_run(*before), *slash, _run(divisor)]
    if after[count:]:
        parts += [token_at(after[count], "TIMES", "*"), _run(*after[count:])]
    return parts


def _divides_argument(applied: Node, slash: Node, divisor: Node) -> bool:
    name, argument = _function_of(applied), applied.children[1]
    if argument.text == "1" and name in LOGARITHMS:
        return True  # Nobody writes log(1)/x for zero.
    if applied.kind == "call":
        are_sums = argument.bracketed.kind == divisor.bracketed.kind == "sum" and argument != divisor
        is_clear = not (slash.source.is_latex and name in LOGARITHMS and are_sums)
    elif argument.kind == "NUMBER":
        is_clear = (name == "sqrt" and argument.text != "1") or divisor.base.kind in ("call", "bare")
    else:
        is_clear = divisor.base.kind in _FUNCTIONS or divisor.base == argument
    advice = f"where the argument of {name} ends is ambiguous; write {name}(x/y) or {name}(x)/y"
    return not is_clear and bool(slash.choose((applied, "/", divisor), advice))


def _divides_exponent(power: Node, slash: Node, divisor: Node) -> bool:
    base, _, exponent = power.children
    *signs, value = exponent.children
    if value.kind == "group":
        is_doubtful = value.opening == ""
    elif signs and base.text == "e":
        is_doubtful = True
    else:
        is_doubtful = value.text == "1" or (bool(signs) and value.kind == divisor.kind == "NUMBER")
    if not (is_doubtful and _is_tight(slash)):
        return False
    return bool(slash.choose((power, "/", divisor), _EXPONENT + "x^(1/2) or (x^1)/2"))
