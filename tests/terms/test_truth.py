"""The check that every counterexample must pass."""

import ast
from pathlib import Path
from random import Random

import pytest
import sympy
from solvers.inequalities import oracle
from solvers.inequalities.problems import parsed, random_problem

from theorycheck.terms import truth
from theorycheck.terms.truth import truth_at

x = sympy.Symbol("x")


def test_it_imports_nothing_from_the_search():
    nodes = list(ast.walk(ast.parse(Path(truth.__file__).read_text("utf-8"))))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert {name for name in modules if name.startswith("theorycheck")} == {
        "theorycheck.terms.exact",
        "theorycheck.terms.formula",
    }


@pytest.mark.parametrize(
    ("text", "at", "expected"),
    [
        ("exp(x) > 1 + x", "0", False),
        ("exp(x) > 1 + x", "10^(-200)", True),
        ("x^2 = 2", "sqrt(2)", True),
        ("exp(x) <= 6", "log(2) + log(3)", True),
        ("2*exp(-x) > 0", "10^6", True),
        ("erf(x) < 1", "30", True),
        ("erf(x) < 1", "1000", None),
        ("x/x = 1", "0", None),
        ("0*log(x) = 0", "-1", None),
        ("sqrt(x)^2 < 0", "-1", None),
        ("1/(x^2 - 2) > 0", "sqrt(2)", None),
        ("x^x = 1", "0", None),
        ("(-2)^x < 0", "3", True),
        ("(-2)^x < 0", "log(8)/log(2)", True),
        ("(-2)^x < 0", "1/3", None),
        ("(x^2 - 2)^2 > 0", "sqrt(2)", False),
        ("abs(x^2 - 2) > 0", "sqrt(2)", False),
        ("max(x^2, 2) = min(x^2, 2)", "sqrt(2)", True),
        ("1 - exp(-x) < 1", "10^9", True),
    ],
)
def test_truth_at_a_point(text, at, expected):
    assert truth_at(parsed(text).goal, {x: oracle.expression(at)}) is expected


def test_the_base_of_a_log_is_positive_and_not_one():
    relation = sympy.Eq(sympy.log(8, x, evaluate=False), 3, evaluate=False)
    assert [truth_at(relation, {x: base}) for base in (2, 3, 1, 0, -2)] == [True, False, None, None, None]


def test_it_agrees_with_the_oracle_at_random_points():
    random, seen = Random(0), set()
    meaning = {oracle.TRUE: True, oracle.FALSE: False, oracle.UNDEFINED: None}
    for seed in range(1_000, 1_150):
        problem, text = random_problem(seed)
        point = {s: oracle.random_number(random) for s in sorted(problem.goal.free_symbols, key=str)}
        expected = oracle.truth(problem.goal, {symbol.name: number for symbol, number in point.items()})
        if expected in meaning:
            seen.add(expected)
            assert truth_at(problem.goal, point) is meaning[expected], (text, point)
    assert seen == set(meaning)
