import cmath
import math
import random
import re
from dataclasses import dataclass

import pytest
import sympy
from math_core import LatexToMathML
from sympy import Abs, Add, Eq, Max, Mul, Pow, Rational, Symbol, exp, log, sqrt, symbols
from toys import i, judge, n, setting, v, x

from theorycheck import Inequality, O, Probe, Readings, at, define, exact, first, for_all, load_suite
from theorycheck.checks.check import Check, Judgement
from theorycheck.checks.phrased import phrase_of
from theorycheck.report.latex_text import is_safe
from theorycheck.terms.exact import Decimal
from theorycheck.terms.operators import max_over, sum_over
from theorycheck.terms.printing.breaking import BREAK, glued
from theorycheck.terms.printing.latex import latex
from theorycheck.terms.printing.phrase import operand, plain, typeset

a, b, c = symbols("a b c")
FUNCTIONS = {
    "log": cmath.log,
    "exp": cmath.exp,
    "max": lambda *each: max(each, key=lambda z: (z.real, z.imag)),
    "min": lambda *each: min(each, key=lambda z: (z.real, z.imag)),
    "abs": abs,
}


def is_arithmetic(part):
    return isinstance(part, Add | Mul | Pow) or type(part).__name__.lower() in FUNCTIONS


def power(base, exponent):
    """Rounding must not pick the side of a branch cut."""
    return complex(base.real, base.imag if abs(base.imag) > 1e-12 * abs(base) else 0.0) ** exponent


def call(name, arguments):
    return FUNCTIONS[name](*(power(each, 1) + 0j for each in arguments))


def computed(part, values):
    """From the tree. Whatever is not arithmetic is a variable, and is added to `values`."""
    if isinstance(part, Rational | Decimal):
        return complex(part.value if isinstance(part, Decimal) else part)
    if not is_arithmetic(part):
        return values.setdefault(part, 1.1 + random.Random(len(values)).random() / 2)
    parts = [computed(each, values) for each in part.args]
    if isinstance(part, Add | Mul | Pow):
        return sum(parts) if part.is_Add else math.prod(parts) if part.is_Mul else power(*parts)
    return call(type(part).__name__.lower(), parts)


def tokens(text):
    text = re.sub(r"\\(left|right|[Bb]ig[lr])\b|\\,", " ", glued(text))
    # A slash, which only an exponent has, is read as a fraction.
    text = re.sub(r"\{(-?)(\d+)/(\d+)\}", r"{\1\\frac{\2}{\3}}", text)
    return re.findall(r"\\[A-Za-z]+|\\.|[0-9.]+|\S", text)


class Reader:
    """LaTeX by the rules of school algebra. It shares no code with the printer."""

    def __init__(self, text, values):
        self.left = [*tokens(text), "$"]
        self.names = sorted(((tokens(latex(k)), z) for k, z in values.items()), key=lambda x: -len(x[0]))

    def takes(self, *wanted):
        return self.left.pop(0) if self.left[0] in wanted else None

    def until(self, end):
        found = self.sum()
        assert self.takes(end), self.left
        return found

    def sum(self):
        total = -self.product() if self.takes("-") else self.product()
        while sign := self.takes("+", "-"):
            total += self.product() * (1 if sign == "+" else -1)
        return total

    def product(self):
        found = self.power()
        while self.left[0] not in ("+", "-", ")", "}", ",", r"\rvert", "$"):
            assert self.takes(r"\cdot", r"\times") or not self.left[0][0].isdigit(), "digits run together"
            found *= self.power()
        return found

    def power(self):
        base = self.atom()
        return power(base, self.atom()) if self.takes("^") else base

    def atom(self):
        for name, number in self.names:
            if self.left[: len(name)] == name:
                del self.left[: len(name)]
                return number
        token = self.left.pop(0)
        if token in ("(", "{"):
            return self.until(")" if token == "(" else "}")
        if token == r"\lvert":
            return abs(self.until(r"\rvert"))
        if token == r"\frac":
            return self.atom() / self.atom()
        if token == r"\sqrt":
            return power(self.atom(), 0.5)
        if token[1:] in FUNCTIONS and self.takes("("):
            arguments = [self.sum()]
            while self.takes(","):
                arguments.append(self.sum())
            assert self.takes(")")
            return call(token[1:], arguments)
        return complex(token)


def reads_back(part):
    """None if it has no value at the point tried."""
    values = {}
    try:
        expected = computed(part, values)
    except (ArithmeticError, ValueError):
        return None
    return Reader(latex(part), values).until("$") == pytest.approx(expected, rel=1e-9, abs=1e-12)


def outermost(part, inside=False):
    if is_arithmetic(part) and not inside:
        yield part
    for each in part.args:
        yield from outermost(each, is_arithmetic(part))


@pytest.fixture(scope="module")
def phrases():
    return {name: phrase_of(entry.check) for name, entry in load_suite("label-noise-gd").entries.items()}


def test_every_piece_of_the_suite_converts_and_is_one_that_latex_allows(phrases):
    typeset_lines = {name: typeset(phrase) for name, phrase in phrases.items()}
    assert [name for name, lines in typeset_lines.items() if not lines] == []
    pieces = {text for lines in typeset_lines.values() for line in lines for text, math in line if math}
    converter = LatexToMathML()
    assert all(converter.convert_with_local_state(each, displaystyle=False) for each in pieces)
    assert [each for each in pieces if not is_safe(each)] == []


def test_the_suites_arithmetic_reads_back_to_the_same_numbers(phrases):
    formulas = {part for phrase in phrases.values() for part in phrase if isinstance(part, sympy.Basic)}
    results = {each: reads_back(each) for formula in formulas for each in outermost(formula)}
    assert [each for each, same in results.items() if same is False] == []
    assert sum(map(bool, results.values())) > 0.99 * len(results) > 500


def unevaluated(choose, depth):
    if not depth:
        numbers = [
            *map(Rational, ("2", "-3", "1", "-1", "2/3", "-1/2")),
            *map(exact, ("0.5", "-0.2", "3e-1")),
        ]
        return choose([a, b, c, Symbol("rate"), Symbol("T_star"), *numbers])
    parts = [unevaluated(choose, choose(range(depth))) for _ in range(3)]
    exponent = choose([*map(Rational, ("2", "-1", "-2", "1/2", "-1/2", "-3/4")), a, -b])
    kind, arguments = choose(
        [(Add, parts), (Mul, parts), (Mul, parts[:2]), (Pow, [parts[0], exponent]), (Abs, parts[:1])]
    )
    return kind(*arguments, evaluate=False)


def test_unevaluated_arithmetic_keeps_its_signs_and_brackets():
    trees = [unevaluated(random.Random(seed).choice, 4) for seed in range(1000)]
    results = {each: reads_back(each) for each in trees}
    assert [latex(each) for each, same in results.items() if same is False] == []
    assert sum(map(bool, results.values())) > 700


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (Symbol("sigma_p") ** 2, r"\sigma_{p}^{2}"),
        (Symbol("rho_bar_next") + Symbol("T1"), r"T_{1} + \bar{\rho}_{\mathrm{next}}"),
        (Symbol("T_star") ** 2, r"(T^{*})^{2}"),
        (Symbol("xi_norm2") ** 2, r"(\lVert \xi \rVert^{2})^{2}"),
        (Symbol("test_error") >= exact("0.240"), r"\mathrm{test\_error} \geq 0.240"),
        (exact("2.5e-09") * a, r"2.5 \times 10^{-9} a"),
        (sympy.Le(1, a, evaluate=False), r"1 \leq a"),
        (1 - a, "1 - a"),
        (a * (b + c), r"a \cdot (b + c)"),
        (Mul(2, 3, a, evaluate=False), r"2 \cdot 3 a"),
        (log(a) ** 2, r"(\log(a))^{2}"),
        (O(sqrt(n), tilde=True).contains(a), r"a = \tilde{O}\left( \sqrt{n} \right)"),
        (at(v, define("T2", n)), r"v_{i}^{(T_{2})}"),
        (at(x + first(x > n), 3), r"[\min\{ t : x^{(t)} > n \} + x^{(t)}]_{t = 3}"),
        (max_over(v, i) ** 2, r"(\max_{i} v_{i}^{(t)})^{2}"),
        (sum_over(v + 1, i), r"\sum_{i} (v_{i}^{(t)} + 1)"),
        (
            for_all(Abs(v) < 1, i, during=(0, n)),
            r"\forall t \in [0,\, n] :\; \forall i :\; \lvert v_{i}^{(t)} \rvert < 1",
        ),
        ((a > 0) & ((b > 0) | Eq(c, 1)), r"(b > 0 \;\text{ or }\; c = 1) \;\text{ and }\; a > 0"),
    ],
)
def test_notation(formula, expected):
    assert glued(latex(formula)) == expected


def test_a_sum_does_not_seem_to_take_in_the_factor_after_it():
    text = glued(latex(sum_over(v, i) * sum_over(v**2, i)))
    assert text.startswith(r"\left( \sum_{i}")
    assert text.count(r"\right)") == 1


def test_a_sum_is_bracketed_after_a_minus_sign():
    assert [plain(operand(each)) for each in (a + b, -a, a * b)] == ["(a + b)", "(-a)", "a*b"]


def test_a_long_formula_is_cut_into_pieces_and_loses_nothing():
    long = Abs(sum(exp(a * k) * Max(b, k) for k in range(2, 9))) <= c
    (line,) = typeset([long])
    assert len(line) > 3
    assert " ".join(text.removeprefix("{} ") for text, _ in line) == latex(long).replace(BREAK, " ")
    assert all(is_safe(text) for text, _ in line)


def test_a_result_has_lines_for_the_goal_the_hypotheses_and_the_names():
    result = judge(Inequality("step", define("K", 2 * a) >= b, given=[a >= b, b > 0]))
    assert result.formula == "K >= b, given a >= b; b > 0, where K = 2*a"
    assert [[(each.text, each.math) for each in line] for line in result.typeset] == [
        [(r"K \geq b", True)],
        [("given ", False), (r"a \geq b", True), ("; ", False), ("b > 0", True)],
        [("where ", False), ("K = 2 a", True)],
    ]


@pytest.mark.parametrize("other", ["C_1", "σ", r"\input{x}"])
def test_names_that_would_look_alike_or_have_no_notation_stay_plain(other):
    assert typeset([Symbol("C1") <= Symbol(other)]) == []


@dataclass(frozen=True, eq=False)
class Outsider(Check):
    def formula(self):
        return "all is well"

    def judge(self, context):
        yield []
        return Judgement("pass", "It is.")


class Reworded(Probe):
    def formula(self):
        return "x starts small"


def test_a_check_that_writes_only_a_plain_formula_is_shown_as_it_is():
    reworded = Reworded("small", x.at(0) <= 2, on=setting(lambda **_: {"x": 1}))
    for check in (Outsider("well"), reworded):
        assert (judge(check).formula, judge(check).typeset) == (check.formula(), [])
    first_line, second = judge(
        Readings("either", [Outsider("well"), Inequality("square", a**2 >= 0)])
    ).typeset
    assert [each.text for each in first_line + second] == ["[well] all is well", "[square] ", r"a^{2} \geq 0"]
