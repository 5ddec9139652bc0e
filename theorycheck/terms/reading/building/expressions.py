"""Build the side of a relation from its parse tree, and refuse what has two readings."""

import re
from collections.abc import Sequence

import sympy

from theorycheck.errors import InputError
from theorycheck.terms.exact import Decimal
from theorycheck.terms.formula import Quantity
from theorycheck.terms.functions import MEANINGS
from theorycheck.terms.reading import limits
from theorycheck.terms.reading.building.juxtaposition import check_derivative, check_signs, factors_of
from theorycheck.terms.reading.building.reach import raises_argument, regroup, regroup_sum
from theorycheck.terms.reading.building.size import TooLargeError, weigh
from theorycheck.terms.reading.nodes import NOTHING, Node, tree
from theorycheck.terms.reading.source import SourceText
from theorycheck.terms.reading.spellings import ADVICE
from theorycheck.terms.unevaluated import add, divide, divided, multiply, negate, power

_CONSTANTS = {"e": sympy.E, "pi": sympy.pi}
_MINUS = Node("SIGN", "-")


class Builder:
    """Has a method for each rule of the grammar below `clause`."""

    def __init__(self, source: SourceText) -> None:
        self.source = source
        self.built: dict[int, tuple[Node, Quantity]] = {}
        """By the id of each node. The node is kept too, or a later one could get its id."""

    def build(self, node: Node) -> Quantity:
        # A list of names shares one side, which may be long.
        if id(node) not in self.built:
            self.built[id(node)] = node, self.weighed(node)
        return self.built[id(node)][1]

    def weighed(self, node: Node) -> Quantity:
        method = getattr(self, "_" + node.kind.lower())
        expression = method(*node.children) if node.children else method(node)
        try:
            weigh(expression)
        except TooLargeError as error:
            raise self.refuse(node, str(error)) from None
        return expression

    def refuse(self, node: Node, message: str) -> InputError:
        return self.source.error(node.at, message)

    def _number(self, token: Node) -> Quantity:
        digits, _, exponent = token.text.lower().partition("e")
        if len(token.text) > limits.LITERAL_DIGITS or abs(int(exponent or 0)) > limits.LITERAL_DIGITS:
            raise self.refuse(token, f"this number has more than {limits.LITERAL_DIGITS:,} digits")
        if re.match("0[0-9]", digits):
            raise self.refuse(token, "write numbers without separators or leading zeros, as in 1000 or 0.5")
        return sympy.Integer(int(token.text)) if token.text.isdigit() else Decimal(token.text)

    def _name(self, token: Node) -> Quantity:
        return _CONSTANTS.get(token.text, sympy.Symbol(token.text))

    def _infinity(self, token: Node) -> Quantity:
        raise self.refuse(token, f"infinity {ADVICE['∞']}")

    def _order(self, token: Node, group: Node) -> Quantity:
        name = token.text
        raise self.refuse(
            token, f"{name}(...) must be a whole side; for x = y + {name}(z) write abs(x - y) = {name}(z)"
        )

    def _sum(self, *parts: Node) -> Quantity:
        first, *rest = regroup_sum(self.source, parts)
        signed = [self._term(sign, *term.children) for sign, term in zip(rest[::2], rest[1::2], strict=True)]
        return add(self.build(first), *signed)

    def _term(self, *children: Node) -> Quantity:
        factors: list[Quantity] = []
        leading: list[Node] = []
        signs: list[Node] = []
        operator = NOTHING
        check_signs(self.source, children)
        for child in regroup(self.source, children):
            if child.kind == "SIGN":
                (signs if factors else leading).append(child)
            elif child.kind != "run":
                operator = child
            else:
                run = [self.build(factor) for factor in child.children]
                if operator.kind == "OVER":
                    factors = divided(factors, self.signed(signs, run))
                else:
                    factors += [self.signed(signs, run)] if _MINUS in signs else run
                signs = []
        return self.signed(leading, factors)

    def signed(self, signs: list[Node], factors: list[Quantity]) -> Quantity:
        if len(signs) > 2:
            raise self.refuse(signs[2], "too many signs in a row")
        for _ in range(signs.count(_MINUS)):
            factors = [negate(*factors)]
        return multiply(*factors)

    def _power(self, base: Node, sign: Node, exponent: Node) -> Quantity:
        inner = exponent.children[-1]
        if inner.kind == "power" and inner.base.opening == "{":
            raise self.refuse(inner.children[1], "a double superscript; write (a^b)^c or a^(b^c)")
        if base.kind == "call" and raises_argument(self.source, base, sign, exponent):
            head, group = base.children
            return self.applied(head, [tree("power", group, sign, exponent)])
        return power(self.build(base), self.build(exponent))

    def _exponent(self, *children: Node) -> Quantity:
        *signs, value = children
        if signs and (len(signs) > 1 or self.source.text[signs[0].at + 1 :][:1].isspace()):
            raise self.refuse(signs[0], "write x^(-a) for a power, or relu(x) for a positive part")
        return self.signed(signs, [self.build(value)])

    def _group(self, opening: Node, inner: Node, *rest: Node) -> Quantity:
        if len(rest) > 1:
            raise self.refuse(rest[0], "a comma is read only in max, min, root and intervals")
        is_sized = re.search(r"\\[bB]igg?l?\Z", self.source.text[: opening.at][-6:])
        if opening.text in ("[", r"\{") and inner.sole.kind == "NAME" and not is_sized:
            raise self.refuse(opening, "this may be an index, a set or an integer part, which are not read")
        return self.build(inner)

    def _bars(self, opening: Node, inner: Node, closing: Node) -> Quantity:
        if opening.text == "|" and inner.sole.kind == "bars" and inner.sole.children[0].text == "|":
            raise self.refuse(opening, "only the norm of a single name is read; give this norm a name")
        return MEANINGS["abs"](self.build(inner))

    def _fraction(self, token: Node, top: Node, bottom: Node) -> Quantity:
        above, below = (factors_of(group.children[1]) for group in (top, bottom))
        check_derivative(self.source, above, below, token.at)
        return divide(self.build(top), self.build(bottom))

    def _root(self, token: Node, *groups: Node) -> Quantity:
        *index, radicand = (self.build(group) for group in groups)
        return MEANINGS["root" if index else "sqrt"](radicand, *index)

    def _call(self, head: Node, group: Node) -> Quantity:
        if len(group.children) == 3 and group.unbraced.kind == "group":
            group = group.unbraced  # \max{(a, b)}
        arguments = group.children[1::2]
        if len(arguments) > 2:
            for comma in group.children[2:-1:2]:
                if re.match(r"[0-9],[0-9]{3}(?![0-9])", self.source.text[comma.at - 1 :]):
                    raise self.refuse(comma, "put a space after this comma, or leave it out of the number")
        return self.applied(head, arguments)

    def _bare(self, head: Node, argument: Node) -> Quantity:
        return self.applied(head, [argument])

    def applied(self, head: Node, arguments: Sequence[Node]) -> Quantity:
        name, scripts = head.children[0].text, head.children[1:]
        if problem := _wrong_count(name, len(arguments)):
            raise self.refuse(head, problem)
        values = [self.build(argument) for argument in arguments]
        if scripts and scripts[0].kind == "BASE":
            values.append(self.build(scripts[1]))
            scripts = scripts[2:]
        value = MEANINGS[name](*values)
        if not scripts:
            return value
        exponent = self._exponent(*scripts[1:])
        if exponent == -1:
            raise self.refuse(scripts[0], f"{name}^-1 may mean the inverse function; write 1/{name}(x)")
        inner = scripts[-1]
        while inner.opening == "{":
            inner = inner.inside
        if inner is not scripts[-1] and inner.kind == "group":
            raise self.refuse(scripts[0], f"this may mean an iterated {name}; write {name}(x)^k for a power")
        return power(value, exponent)


def _wrong_count(name: str, count: int) -> str | None:
    """What is wrong with giving `count` arguments to the function, if anything."""
    if name in ("max", "min"):
        return None if count > 1 else f"{name} takes two or more arguments, as in {name}(a, b)"
    if name == "root":
        return None if count == 2 else "root takes a number and an index, as in root(x, 3)"
    advice = "; write log_b(x) for a base" if name == "log" else ""
    return None if count == 1 else f"{name} takes one argument{advice}"
