"""Random formulas, spelled by a printer that shares nothing with the reader, keep their value."""

import math
import operator

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from theorycheck.terms.asymptotic import OrderRelation
from theorycheck.terms.exact import Decimal
from theorycheck.terms.printing.typed import write
from theorycheck.terms.reading.read import read_all, read_problem

seeded = settings(derandomize=True, deadline=None, max_examples=300, database=None)

POINT = {"x": 0.7, "y": 1.3, "sigma_0": 2.1, "lambda": 0.4}
SUM, PRODUCT, POWER, ATOM = range(4)

# Each is (spellings, value).
LEAVES = [
    (["x"], POINT["x"]),
    (["y"], POINT["y"]),
    (["sigma_0", "σ₀", r"\sigma_{0}"], POINT["sigma_0"]),
    (["lambda", "λ", r"\lambda "], POINT["lambda"]),
    (["0.25", "2.5e-1"], 0.25),
    (["pi", "π"], math.pi),
    (["e"], math.e),
    *[([str(k)], k) for k in (0, 1, 2, 3, 4)],
]
# Each is (templates, precedence, the precedence that each operand needs, value).
OPERATIONS = [
    (["@ + @"], SUM, (SUM, PRODUCT), operator.add),
    (["@ - @", "@ − @"], SUM, (SUM, PRODUCT), operator.sub),
    (["-@"], SUM, (PRODUCT,), operator.neg),
    (["@*@", "@·@", r"@\times @"], PRODUCT, (PRODUCT, POWER), operator.mul),
    (["@ / @", "@ ÷ @"], PRODUCT, (PRODUCT, POWER), operator.truediv),
    ([r"\frac{@}{@}"], ATOM, (SUM, SUM), operator.truediv),
    (["@^@", "@**@"], POWER, (ATOM, ATOM), math.pow),
    (["@²", "@^{2}"], POWER, (ATOM,), lambda v: v * v),
    (["@⁻¹", "@^(-1)"], POWER, (ATOM,), lambda v: 1 / v),
    (["sqrt(@)", "√(@)", r"\sqrt{@}"], ATOM, (SUM,), math.sqrt),
    (["log(@)", r"\ln\left(@\right)"], ATOM, (SUM,), math.log),
    (["log2(@)", r"\log_{2}(@)"], ATOM, (SUM,), math.log2),
    (["exp(@)"], ATOM, (SUM,), math.exp),
    (["abs(@)", "|@|", r"\left|@\right|"], ATOM, (SUM,), abs),
    (["max(@, @)", r"\max\{@, @\}"], ATOM, (SUM, SUM), max),
    (["sigmoid(@)"], ATOM, (SUM,), lambda v: 1 / (1 + math.exp(-v))),
]


@st.composite
def formulas(draw, depth=4):
    """A text with no more brackets than it needs, its precedence, and its value (nan if it has none)."""
    if depth == 0 or draw(st.integers(0, 4)) == 0:
        spellings, value = draw(st.sampled_from(LEAVES))
        return draw(st.sampled_from(spellings)), ATOM, value
    templates, precedence, needs, function = draw(st.sampled_from(OPERATIONS))
    text, values = draw(st.sampled_from(templates)), []
    for need in needs:
        inner, has, value = draw(formulas(depth - 1))
        if text == "|@|" and inner[0] == inner[-1] == "|":
            text = "abs(@)"  # Two bars in a row are a norm.
        if text.endswith(("^@", "**@")) and text.count("@") == 1 and "_" in inner:
            has = SUM  # TeX gives the subscript of x^\sigma_0 to x.
        text = text.replace("@", inner if has >= need else f"({inner})", 1)
        values.append(value)
    try:
        value = function(*values) if all(abs(v) < 50 for v in values) else math.inf
    except (ValueError, ZeroDivisionError, OverflowError):
        value = math.nan
    return text, precedence, value


def value_of(expression):
    if isinstance(expression, Decimal):
        return float(expression.text)
    if expression.is_Atom:
        return POINT[expression.name] if expression.is_Symbol else float(expression)
    values = [value_of(argument) for argument in expression.args]
    if expression.is_Add or expression.is_Mul:
        return sum(values) if expression.is_Add else math.prod(values)
    functions = {"Pow": math.pow, "log": math.log, "exp": math.exp, "Abs": abs, "Max": lambda *v: max(v)}
    return functions[expression.func.__name__](*values)


@seeded
@given(formulas())
def test_a_formula_keeps_its_value_and_is_written_back_identically(formula):
    text, _, value = formula
    assume(math.isfinite(value))
    # The first reading follows precedence; \ln(x)^2 has a second.
    statement = read_all(f"{text} <= 1")[0].goal
    assert value_of(statement.lhs) == pytest.approx(value, rel=1e-6, abs=1e-6)
    assert read_problem(write(statement)).goal == statement


x, y = sympy.symbols("x y")
ordinary = st.recursive(
    st.sampled_from([x, y, sympy.pi, sympy.E, *map(sympy.Rational, (-1, 2, 3, "1/2", "-2/3"))]),
    lambda inner: st.one_of(
        st.builds(operator.add, inner, inner),
        st.builds(operator.sub, inner, inner),
        st.builds(operator.mul, inner, inner),
        st.builds(lambda top, bottom: top / (bottom**2 + 1), inner, inner),
        st.builds(lambda base, k: (base**2 + 1) ** sympy.Rational(k, 2), inner, st.integers(-3, 3)),
        st.builds(lambda v: sympy.log(v**2 + 2), inner),
    ),
    max_leaves=8,
)


@seeded
@given(ordinary)
def test_what_sympy_evaluated_is_written_with_the_same_value(expression):
    expected = float(expression.subs({x: POINT["x"], y: POINT["y"]}))
    assert value_of(read_problem(f"{write(expression)} > 0").goal.lhs) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text",
    [
        "0 <= x < 2",
        "x > 0 and y != 1",
        "0.5*0.24 >= 0.24",
        "x/x - 0 = 2/4",
        "-(a + b) - (c - d) < -1*2",
        "(a^b)^c = a^(b^c)",
        "(-2)^x = -2^x",
        "x^1 / 2 = d^(-3/4)",
        "max(y, x, y) > 1e-9",
        "n*log(n) = O~(n)",
    ],
)
def test_plain_text_is_written_as_it_was_typed(text):
    assert write(read_problem(text).goal) == text


def test_an_order_statement_built_in_python_reads_back():
    statement = OrderRelation(x, sympy.log(y), "Omega", True)
    assert read_problem(write(statement)).goal == statement
