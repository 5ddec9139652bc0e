"""What a text is read as, against sympy objects built here."""

import pytest
import sympy
from sympy import Abs, Eq, Ge, Gt, Le, Lt, Max, Min, Ne, Rational, Symbol, exp, log, sqrt

from theorycheck.terms.asymptotic import OrderRelation
from theorycheck.terms.exact import Decimal
from theorycheck.terms.reading.read import read_problem

a, b, c, d, m, n, p, x, y = sympy.symbols("a b c d m n p x y")
s0, sp, mu, eta, delta = sympy.symbols("sigma_0 sigma_p mu eta delta")


def evaluated(expression):
    if isinstance(expression, Decimal):
        return Rational(expression.text)
    return expression.func(*map(evaluated, expression.args)) if expression.args else expression


EXPRESSIONS = [
    ("2x", 2 * x),
    ("2a*b", 2 * a * b),
    ("a b c", a * b * c),
    ("a**2 + b^2", a**2 + b**2),
    ("-x^2", -(x**2)),
    ("(-x)^3", -(x**3)),
    ("a^b^c", a ** (b**c)),
    ("theta^log(n)", Symbol("theta") ** log(n)),
    ("2^-x", 2**-x),
    ("x^2y", x**2 * y),
    ("x^2/2", x**2 / 2),
    ("a - b - c", a - b - c),
    ("a - (b - c)", a - b + c),
    ("a - -b", a + b),
    ("a/b/c", a / (b * c)),
    ("a/b*c", a * c / b),
    ("2a b/c", 2 * a * b / c),
    ("a/-b", -a / b),
    ("1/2*x", x / 2),
    ("p(1-p)", p * (1 - p)),
    ("n(n+1)/2", n * (n + 1) / 2),
    ("(a+b)(a-b)", (a + b) * (a - b)),
    ("[a + b]^2", (a + b) ** 2),
    ("1e-9 + .5 + 2.5E3", Rational(1, 10**9) + Rational(1, 2) + 2500),
    ("e^x", exp(x)),
    ("2e^-x", 2 * exp(-x)),
    ("2e - 3", 2 * sympy.E - 3),
    ("sqrt(2pi)", sqrt(2 * sympy.pi)),
    ("ln(x) + Log(y)", log(x) + log(y)),
    ("log(x)^2", log(x) ** 2),
    ("log x^2", log(x**2)),
    ("log x + y", log(x) + y),
    ("log n / n", log(n) / n),
    ("n log n log d", n * log(n) * log(d)),
    ("log log n", log(log(n))),
    ("log2(x)", log(x) / log(2)),
    ("log10 x", log(x) / log(10)),
    ("log_b(x)", log(x) / log(b)),
    ("log^a(x)", log(x) ** a),
    ("log1p(x) + expm1(y)", log(1 + x) + exp(y) - 1),
    ("root(x, 5) + cbrt(y)", x ** Rational(1, 5) + y ** Rational(1, 3)),
    ("erf(x) + erfc(y)", sympy.erf(x) + 1 - sympy.erf(y)),
    ("tanh(x) + sinh(y) cosh(a)", sympy.tanh(x) + sympy.sinh(y) * sympy.cosh(a)),
    ("sigmoid(x) + logistic(-y)", 1 / (1 + exp(-x)) + 1 / (1 + exp(y))),
    ("ReLU(x) + softplus(y)", Max(x, 0) + log(1 + exp(y))),
    ("max(a, b, 1) - min(a,100)", Max(a, b, 1) - Min(a, 100)),
    ("|x| + 2|y|", Abs(x) + 2 * Abs(y)),
    ("|x||y|", Abs(x) * Abs(y)),
    ("|a||b||c|", Abs(a) * Abs(b) * Abs(c)),
    ("2||x||^2 + ||y||", 2 * Abs(x) ** 2 + Abs(y)),
    (r"{\sigma_p}^2 \frac{a}{b}^{(n)} {x}^2", sp**2 * (a / b) ** n * x**2),
    ("√n√d + √2 / 2", sqrt(n) * sqrt(d) + sqrt(2) / 2),
    ("||a| - |b||", Abs(Abs(a) - Abs(b))),
    ("|x - |y||", Abs(x - Abs(y))),
    ("σ₀²", s0**2),
    ("σ₀σₚ√d", s0 * sp * sqrt(d)),
    ("a·b × c − x⁻¹", a * b * c - 1 / x),
    ("½x + ¾", x / 2 + Rational(3, 4)),
    ("xⁿ⁺¹y", x ** (n + 1) * y),
    ("√(a + b) + ∛x + √2/2", sqrt(a + b) + x ** Rational(1, 3) + sqrt(2) / 2),
    ("log₂ n + log² d", log(n) / log(2) + log(d) ** 2),
    ("a\u00a0+\u202f𝑏\u200b + µ𝜂", a + b + mu * eta),
    (r"\frac{p}{1-p}", p / (1 - p)),
    (r"\dfrac12 x + \tfrac ab", x / 2 + a / b),
    (r"\sqrt[3]{x} + \sqrt2 y + \sqrt{x}^3", x ** Rational(1, 3) + sqrt(2) * y + x ** Rational(3, 2)),
    (r"\left(a + b\right)\cdot\big[c\big]", (a + b) * c),
    (r"\sigma_0^2 + \sigma^{2}_{p} + \sigma^3_p", s0**2 + sp**2 + sp**3),
    (r"\eta nm", eta * n * m),
    ("$ne^{-x}$", n * exp(-x)),
    (r"n2^n\,d", n * 2**n * d),
    (r"\log^2 n", log(n) ** 2),
    (r"\log^a_2 n", (log(n) / log(2)) ** a),
    (r"\log_bx", log(x) / log(b)),
    (r"\log{x}y", log(x) * y),
    (r"\log d/\sqrt{mn}", log(d) / sqrt(m * n)),
    (r"\log\frac{1}{\delta}", log(1 / delta)),
    (r"\log 1/\delta + \ln 1 / p", log(1 / delta) + log(1 / p)),
    (r"\exp\!\left\{-x\right\}", exp(-x)),
    (r"\max\{a,b\} + \min{(a, c)}", Max(a, b) + Min(a, c)),
    (r"\left|a\left|b\right|c\right| + \lvert x\rvert", Abs(a * Abs(b) * c) + Abs(x)),
    (r"n\mathrm{SNR}^2", n * Symbol("SNR") ** 2),
    (r"\operatorname{erf}(x)", sympy.erf(x)),
    (r"\|\boldsymbol{\mu}\|^{2}_{2}", Abs(mu) ** 2),
    ("‖μ‖₂² + ||x||_1", Abs(mu) ** 2 + Abs(x)),
    (r"d^{(-3/4)} x^{(1-p)}", d ** Rational(-3, 4) * x ** (1 - p)),
    ("x_iy + x_1y_1", Symbol("x_iy") + Symbol("x_1") * Symbol("y_1")),
    (r"$x_iy_i$", Symbol("x_i") * Symbol("y_i")),
]


@pytest.mark.parametrize(("text", "expected"), EXPRESSIONS)
def test_an_expression_has_its_usual_meaning(text, expected):
    assert evaluated(read_problem(f"{text} > 0").goal.lhs) == expected


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("sigma_0", ["σ₀", r"\sigma_0", r"\sigma_{0}", "σ_0", "sigma_{0}"]),
        ("epsilon", ["ε", "ϵ", r"\epsilon", r"\varepsilon"]),
        ("lambda", ["λ", r"\lambda"]),
        ("T_max", [r"T_{\max}", r"T_\text{max}", r"T_{\mathrm{max}}"]),
        ("d_in", ["d_{in}", r"d_{\text{in}}"]),
        ("x_bar_1", [r"\bar{x}_1", r"\overline{x_1}", "x̄₁"]),
        ("e_i^{(t)}", ["e^{(t)}_i"]),
        ("w_star", ["w^*", r"w^{\ast}", r"w^\star"]),
        ("ell_i'", [r"\ell'_i", r"\ell_{i}^{\prime}", "ℓᵢ′"]),
        ("ell_i'^{(t)}", [r"\ell_{i}^{{}^{\prime}(t)}", r"{\ell^{{}^{\prime}(t)}}_{i}"]),
        ("gamma_{j,r}^{(t+1)}", [r"\gamma^{(t+1)}_{j,r}", r"\gamma_{j, r}^{(t + 1)}"]),
        ("gamma^{(t)}", [r"{\gamma}^{(t)}"]),
        *[(name, []) for name in ["E", "I", "N", "S", "O", "o", "Omega", "beta", "gamma", "e_1", "lr", "c2"]],
    ],
)
def test_every_spelling_of_a_name_is_one_plain_symbol(name, spellings):
    assert {read_problem(f"{text} > 0").goal.lhs for text in [name, *spellings]} == {Symbol(name)}


def parts(text):
    statement = read_problem(text).goal
    relations = statement.args if isinstance(statement, sympy.And) else [statement]
    return {evaluated(r) if r.is_Relational else r for r in relations}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x == y", {Eq(x, y)}),
        ("x ≠ y", {Ne(x, y)}),
        ("x != y", {Ne(x, y)}),
        ("0 <= x < 2", {Le(0, x), Lt(x, 2)}),
        ("a ≥ b = c > 0", {Ge(a, b), Eq(b, c), Gt(c, 0)}),
        (r"\( x \leq y \).", {Le(x, y)}),
        (r"$$x \overset{(a)}{\geqslant} y, \tag{3}$$", {Ge(x, y)}),
        (r"a &\le b \\ &< c", {Le(a, b), Lt(b, c)}),
        (r"a &\le b \\ &\quad - x < c", {Le(a, b - x), Lt(b - x, c)}),
        (r"x>0,\quad y>0", {Gt(x, 0), Gt(y, 0)}),
        (r"x>0 \text{ and } y>0", {Gt(x, 0), Gt(y, 0)}),
        ("x>0 & y>0", {Gt(x, 0), Gt(y, 0)}),
        ("a, b > 0", {Gt(a, 0), Gt(b, 0)}),
        (r"p \in (0, \frac12]", {Lt(0, p), Le(p, Rational(1, 2))}),
        ("a, b in [0, inf)", {Le(0, a), Le(0, b)}),
        ("x ∈ (-∞, 1)", {Lt(x, 1)}),
    ],
)
def test_chains_lists_and_intervals_are_conjunctions(text, expected):
    assert parts(text) == expected


@pytest.mark.parametrize(
    ("kind", "tilde", "texts"),
    [
        ("O", False, ["x = O(y)", "x <= O(y)", "x in O(y)", "O(y) >= x", "x ≲ y", "x ≤ Θ(y)", "O(x) = O(y)"]),
        ("O", False, [r"x \in \mathcal{O}\left(y\right)", r"x \lesssim y", "x = 𝒪(y)"]),
        ("O", True, ["x = O~(y)", "x = Õ(y)", "x = O\u0303(y)", "x = ˜O(y)", r"x \le O~(y)"]),
        ("O", True, [r"x = \tilde O(y)", r"x = \tilde{\mathcal{O}}(y)", r"x = \mathcal{\tilde O}(y)"]),
        ("Omega", False, ["x = Omega(y)", "x >= Omega(y)", "Ω(y) ≤ x", "x ≳ y", "x >= Theta(y)"]),
        ("Omega", True, ["x = Ω̃(y)", r"x \geq \widetilde{\Omega}(y)", "x = Omega~(y)"]),
        ("Theta", False, ["x = Θ(y)", r"x \asymp y"]),
        ("o", False, ["x = o(y)", "x < o(y)"]),
        ("omega", False, ["x = ω(y)", r"x > \omega(y)"]),
    ],
)
def test_order_statements_keep_their_sides_kind_and_tilde(kind, tilde, texts):
    assert {read_problem(text).goal for text in texts} == {OrderRelation(x, y, kind, tilde)}


def test_a_chain_of_orders_bounds_its_middle():
    assert parts("Ω̃(a) ≤ x ≤ O(b)") == {OrderRelation(x, a, "Omega", True), OrderRelation(x, b, "O")}


def test_nothing_is_folded_away():
    with sympy.evaluate(False):
        expected = {
            "x/x = 1": Eq(sympy.Mul(x, sympy.Pow(x, -1)), 1),
            "0*log(x) = 0": Eq(sympy.Mul(0, log(x)), 0),
            "sqrt(x)^2 = x": Eq(sympy.Pow(sympy.Pow(x, sympy.S.Half), 2), x),
            "1/0 > 0": Gt(sympy.Pow(0, -1), 0),
            "0.1+0.2=0.3": Eq(sympy.Add(Decimal("0.1"), Decimal("0.2")), Decimal("0.3")),
            "2>1": Gt(2, 1),
            "x + 0 = x^1": Eq(sympy.Add(x, 0), sympy.Pow(x, 1)),
            "exp(log(x)) = x": Eq(exp(log(x)), x),
        }
    assert {text: read_problem(text).goal for text in expected} == expected
    assert len(read_problem("x < 0 and x >= 0").goal.args) == 2
    assert read_problem("max(1, 2) = 2").goal.lhs.args == (1, 2)


def test_hypotheses_are_numbered_in_order_and_split_at_semicolons():
    problem = read_problem("x > 0", ["x > y; y > 1;", "", r"y \;<\; 5"])
    assert list(problem.given.items()) == [("H1", x > y), ("H2", y > 1), ("H3", y < 5)]


@pytest.mark.parametrize(
    ("goal", "note"),
    [
        ("e > 2", "e is Euler's number"),
        ("nm > 0", "nm is one variable"),
        ("x2 > 0", "x2 is one variable"),
        ("$nm > 0$", "nm is the product n*m"),
        ("C(C + 1) > 0", "C(...) is a product"),
        ("w^{(t)} > 0", "w^{(t)} is one variable, not a power"),
        ("‖w‖ > 0", "abs(w) stands for the norm of w"),
        ("x = O(y)", "every variable is positive, as in any order statement"),
    ],
)
def test_a_convention_that_was_relied_on_is_noted(goal, note):
    assert read_problem(goal, []).notes == (note,)


def test_a_name_before_a_bracket_is_a_factor_if_a_hypothesis_makes_it_a_variable():
    assert read_problem("c(x/y) > 0", ["c > 0"]).goal.lhs.doit() == c * x / y
