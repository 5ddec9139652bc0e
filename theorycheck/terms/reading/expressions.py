"""Build the side of a relation from its parse tree, and refuse what has two readings."""

import re
from typing import Any

import sympy
from lark import Token, Tree
from sympy import Expr

from theorycheck.terms.exact import Decimal
from theorycheck.terms.reading import limits
from theorycheck.terms.reading.functions import MEANINGS, wrong_count
from theorycheck.terms.reading.grammar import kind_of, sole, start_of
from theorycheck.terms.reading.juxtaposition import check_derivative, check_signs, factors_of
from theorycheck.terms.reading.reach import raises_argument, regroup, regroup_sum
from theorycheck.terms.reading.size import Scale, TooLargeError
from theorycheck.terms.reading.source import Source
from theorycheck.terms.reading.unevaluated import add, divide, divided, multiply, negate, power
from theorycheck.terms.reading.vocabulary import ADVICE

CONSTANTS = {"e": sympy.E, "pi": sympy.pi}


class Builder:
    """Has a method for each rule of the grammar below `clause`."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.scale = Scale()
        self.built: dict[int, tuple[Any, Expr]] = {}
        """By the id of each node. The node is kept too, or a later one could get its id."""

    def build(self, node: Any) -> Expr:
        # A list of names shares one side, which may be long.
        if id(node) not in self.built:
            self.built[id(node)] = node, self.weighed(node)
        return self.built[id(node)][1]

    def weighed(self, node: Any) -> Expr:
        method = getattr(self, "_" + kind_of(node).lower())
        expression = method(*node.children) if isinstance(node, Tree) else method(node)
        try:
            self.scale.weigh(expression)
        except TooLargeError as error:
            raise self.refuse(node, str(error)) from None
        return expression

    def refuse(self, node: Any, message: str) -> Exception:
        return self.source.error(start_of(node), message)

    def _number(self, token: Token) -> Expr:
        digits, _, exponent = token.lower().partition("e")
        if len(token) > limits.LITERAL_DIGITS or abs(int(exponent or 0)) > limits.LITERAL_DIGITS:
            raise self.refuse(token, f"this number has more than {limits.LITERAL_DIGITS:,} digits")
        if re.match("0[0-9]", digits):
            raise self.refuse(token, "write numbers without separators or leading zeros, as in 1000 or 0.5")
        return sympy.Integer(int(token)) if token.isdigit() else Decimal(str(token))

    def _name(self, token: Token) -> Expr:
        return CONSTANTS[token] if token in CONSTANTS else sympy.Symbol(str(token))

    def _infinity(self, token: Token) -> Expr:
        raise self.refuse(token, f"infinity {ADVICE['∞']}")

    def _order(self, token: Token, group: Tree) -> Expr:
        raise self.refuse(
            token, f"{token}(...) must be a whole side; for x = y + {token}(z) write abs(x - y) = {token}(z)"
        )

    def _sum(self, *parts: Any) -> Expr:
        first, *rest = regroup_sum(self.source, parts)
        signed = [self._term(sign, *term.children) for sign, term in zip(rest[::2], rest[1::2], strict=True)]
        return add(self.build(first), *signed)

    def _term(self, *children: Any) -> Expr:
        factors: list[Expr] = []
        leading: list[Token] = []
        signs: list[Token] = []
        operator = None
        check_signs(self.source, children)
        for child in regroup(self.source, children):
            if kind_of(child) == "SIGN":
                (signs if factors else leading).append(child)
            elif isinstance(child, Token):
                operator = child
            else:
                run = [self.build(factor) for factor in child.children]
                if operator is not None and operator.type == "OVER":
                    factors = divided(factors, self.signed(signs, run))
                else:
                    factors += [self.signed(signs, run)] if "-" in signs else run
                signs = []
        return self.signed(leading, factors)

    def signed(self, signs: Any, factors: list[Expr]) -> Expr:
        if len(signs) > 2:
            raise self.refuse(signs[2], "too many signs in a row")
        for _ in range(signs.count("-")):
            factors = [negate(*factors)]
        return multiply(*factors)

    def _power(self, base: Any, sign: Token, exponent: Tree) -> Expr:
        inner = exponent.children[-1]
        if kind_of(inner) == "power" and _is_braced(inner.children[0]):
            raise self.refuse(inner.children[1], "a double superscript; write (a^b)^c or a^(b^c)")
        if kind_of(base) == "call" and raises_argument(self.source, base, sign, exponent):
            head, group = base.children
            return self.applied(head, [Tree("power", [group, sign, exponent])])
        return power(self.build(base), self.build(exponent))

    def _exponent(self, *children: Any) -> Expr:
        *signs, value = children
        if signs and (len(signs) > 1 or self.source.text[start_of(signs[0]) + 1 :][:1].isspace()):
            raise self.refuse(signs[0], "write x^(-a) for a power, or relu(x) for a positive part")
        return self.signed(signs, [self.build(value)])

    def _group(self, opening: Token, inner: Tree, *rest: Any) -> Expr:
        if len(rest) > 1:
            raise self.refuse(rest[0], "a comma is read only in max, min, root and intervals")
        is_sized = re.search(r"\\[bB]igg?l?\Z", self.source.text[: start_of(opening)][-6:])
        if opening in ("[", r"\{") and kind_of(sole(inner)) == "NAME" and not is_sized:
            raise self.refuse(opening, "this may be an index, a set or an integer part, which are not read")
        return self.build(inner)

    def _bars(self, opening: Token, inner: Tree, closing: Token) -> Expr:
        if opening == "|" and kind_of(sole(inner)) == "bars" and sole(inner).children[0] == "|":
            raise self.refuse(opening, "only the norm of a single name is read; give this norm a name")
        return MEANINGS["abs"](self.build(inner))

    def _fraction(self, token: Token, top: Tree, bottom: Tree) -> Expr:
        above, below = (factors_of(group.children[1]) for group in (top, bottom))
        check_derivative(self.source, above, below, start_of(token))
        return divide(self.build(top), self.build(bottom))

    def _root(self, token: Token, *groups: Tree) -> Expr:
        *index, radicand = (self.build(group) for group in groups)
        return MEANINGS["root" if index else "sqrt"](radicand, *index)

    def _call(self, head: Tree, group: Tree) -> Expr:
        inner: Any = sole(group.children[1]) if len(group.children) == 3 else None
        if _is_braced(group) and kind_of(inner) == "group":
            group = inner  # \max{(a, b)}
        arguments = group.children[1::2]
        if len(arguments) > 2:
            for comma in group.children[2:-1:2]:
                if re.match(r"[0-9],[0-9]{3}(?![0-9])", self.source.text[start_of(comma) - 1 :]):
                    raise self.refuse(comma, "put a space after this comma, or leave it out of the number")
        return self.applied(head, arguments)

    def _bare(self, head: Tree, argument: Any) -> Expr:
        return self.applied(head, [argument])

    def applied(self, head: Any, arguments: list[Any]) -> Expr:
        name, *scripts = head.children
        if problem := wrong_count(str(name), len(arguments)):
            raise self.refuse(name, problem)
        values = [self.build(argument) for argument in arguments]
        if scripts and scripts[0].type == "BASE":
            values.append(self.build(scripts[1]))
            scripts = scripts[2:]
        value = MEANINGS[name](*values)
        if not scripts:
            return value
        exponent = self._exponent(*scripts[1:])
        if exponent == -1:
            raise self.refuse(scripts[0], f"{name}^-1 may mean the inverse function; write 1/{name}(x)")
        inner = scripts[-1]
        while _is_braced(inner):
            inner = sole(inner.children[1])
        if inner is not scripts[-1] and kind_of(inner) == "group":
            raise self.refuse(scripts[0], f"this may mean an iterated {name}; write {name}(x)^k for a power")
        return power(value, exponent)


def _is_braced(node: Any) -> bool:
    return kind_of(node) == "group" and node.children[0] == "{"
