import math
import pickle
import random
from fractions import Fraction

import mpmath
import pytest
import sympy
from flint import arb, ctx, fmpq
from scipy import stats
from sympy import Rational, ceiling, exp, floor, log, sqrt

from theorycheck.errors import InputError
from theorycheck.solvers.tails import distributions
from theorycheck.solvers.tails.decide import decide_tail, log_probability
from theorycheck.terms.exact import exact
from theorycheck.terms.probability import (
    BinomialLowerTail,
    BinomialTail,
    ChiSquareLowerTail,
    ChiSquareTail,
    GaussianTail,
    union_bound,
)
from theorycheck.terms.truth import Real

n, d, p, delta = sympy.symbols("n d p delta", positive=True)
HALF = Rational(1, 2)


def outcome(relation, point=None):
    return decide_tail(relation, point or {}).outcome


def test_tails_stay_unevaluated_print_as_probabilities_and_pickle():
    relation = union_bound(2, BinomialTail(10, HALF, 7) + ChiSquareLowerTail(d, d / 2)) <= GaussianTail(3)
    assert str(relation) == ("2*(P(Binomial(10, 1/2) >= 7) + P(ChiSquare(d) <= d/2)) <= P(Normal(0, 1) >= 3)")
    assert sympy.latex(ChiSquareTail(d, n) ** 2) == r"\mathbb{P}\left(\chi^{2}_{d} \geq n\right)^{2}"
    assert pickle.loads(pickle.dumps(BinomialTail(n, p, 3) <= delta)) == (BinomialTail(n, p, 3) <= delta)


@pytest.mark.parametrize("trials", [1, 7, 200, 2001, 10**5, 10**7, 10**9])
def test_binomial_tails_match_scipy(trials):
    rng = random.Random(trials)
    for _ in range(8):
        chance = Rational(rng.choice([1, 10, 200, 500, 999]), 1000)
        spread = math.sqrt(trials * chance * (1 - chance))
        k = Rational(round(4 * (trials * chance + rng.uniform(-9, 9) * spread)), 4)
        law = stats.binom(trials, float(chance))
        upper, lower = law.logsf(int(ceiling(k)) - 1), law.logcdf(int(floor(k)))
        assert log_probability(BinomialTail(trials, chance, k), {}) == pytest.approx(upper, abs=2e-5)
        assert log_probability(BinomialLowerTail(trials, chance, k), {}) == pytest.approx(lower, abs=2e-5)


@pytest.mark.parametrize("freedom", [1, 2, 3, 50, 500, 1999, 2000, 10**5])
def test_chi_square_tails_match_scipy(freedom):
    for z in (-20, -6, -1, 0, 1, 6, 20):
        x = Rational(max(freedom, round(8 * (freedom + z * math.sqrt(2 * freedom)))), 8)
        upper, lower = stats.chi2.logsf(float(x), freedom), stats.chi2.logcdf(float(x), freedom)
        assert log_probability(ChiSquareTail(freedom, x), {}) == pytest.approx(upper, abs=2e-5)
        assert log_probability(ChiSquareLowerTail(freedom, x), {}) == pytest.approx(lower, abs=2e-5)


@pytest.mark.parametrize("z", [-40, -3, 0, 1, 6, 40, 10**6, 10**12])
def test_gaussian_tail_matches_mpmath(z):
    with mpmath.workdps(400):
        expected = float(mpmath.log(mpmath.ncdf(-z)))
    assert log_probability(GaussianTail(z), {}) == pytest.approx(expected, rel=1e-14, abs=0)


@pytest.mark.parametrize("z", [-7, -1, 0, 2, 7])
def test_tails_of_size_1e24_are_gaussian_near_the_mean(z):
    size, gaussian = 10**24, pytest.approx(stats.norm.logsf(z), abs=2e-5)
    assert log_probability(ChiSquareTail(d, d + z * sqrt(2 * d)), {d: size}) == gaussian
    count = BinomialTail(n, p, n * p + z * sqrt(n * p * (1 - p)))
    assert log_probability(count, {n: size, p: Rational(1, 7)}) == gaussian


def test_a_rare_event_in_1e24_trials_is_poisson():
    tail = BinomialTail(10**24, Rational(3, 10**24), 20)
    assert log_probability(tail, {}) == pytest.approx(stats.poisson.logsf(19, 3), abs=1e-10)


@pytest.mark.parametrize("k", [1, 100, 380, 400, 401, 430, 900, 1999, 2000])
def test_summed_binomial_encloses_the_exact_rational(k, monkeypatch):
    monkeypatch.setattr(distributions, "_EXACT_TRIALS", 0)
    true = fmpq(sum(math.comb(2000, j) * 4 ** (2000 - j) for j in range(k, 2001)), 5**2000)
    with ctx.workprec(256):
        found = distributions.binomial_tail(2000, Real(fmpq(1, 5)), k)
    with ctx.workprec(4096):
        assert arb(true - found.rational) in found.rest
    assert found.rest.rel_accuracy_bits() > 100


@pytest.mark.parametrize("z", [-300, -8, -1, 0, 1, 8, 900])
def test_chord_and_tangent_bounds_enclose_the_series(z, monkeypatch):
    def tails():
        with ctx.workprec(256):
            return (
                distributions.binomial_tail(10**6, Real(fmpq(1, 5)), 200_001 + 400 * z),
                distributions.chi_square_tail(Real(fmpq(2000)), Real(fmpq(2000 + 6 * z))),
            )

    bounded = tails()
    monkeypatch.setattr(distributions, "_SUMMED_VARIANCE", 10**9)
    monkeypatch.setattr(distributions, "_SERIES_FREEDOM", 10**9)
    for wide, narrow in zip(bounded, tails(), strict=True):
        assert wide.rational == narrow.rational
        assert narrow.rest in wide.rest
        assert 15 < wide.rest.rel_accuracy_bits() < narrow.rest.rel_accuracy_bits()


@pytest.mark.parametrize("trials", [100, 10**4, 10**8, 10**24])
def test_hoeffding_holds_at_one_in_a_billion_and_fails_with_half_the_radius(trials):
    def misses(radius):
        either = BinomialTail(n, p, n * p + radius) + BinomialLowerTail(n, p, n * p - radius)
        return union_bound(20, either) <= delta

    radius = sqrt(n / 2 * log(40 / delta))
    point = {n: trials, p: exact("0.2"), delta: Rational(1, 10**9)}
    assert outcome(misses(radius), point) == "proved"
    refutation = decide_tail(misses(radius / 2), point)
    assert refutation.outcome == "refuted"
    assert refutation.witness == {"delta": "1/1000000000", "n": str(trials), "p": "0.2"}
    assert refutation.summary.endswith("> 1e-9")


def test_a_bound_below_the_smallest_float_is_compared_and_shown():
    bound, point = 2 * exp(-d / n**2), {n: 10, d: 10**5}
    assert log_probability(bound, point) == pytest.approx(math.log(2) - 1000, abs=1e-12)
    holds = decide_tail(ChiSquareTail(d, 3 * d / 2) <= bound, point)
    true = mpmath.nstr(mpmath.gammainc(50_000, 75_000, regularized=True), 4)
    assert holds.outcome == "proved"
    assert holds.summary == f"at d = 100000, n = 10: {true} < {mpmath.nstr(2 * mpmath.exp(-1000), 4)}"
    assert outcome(ChiSquareTail(d, 6 * d / 5) <= bound, point) == "refuted"


def test_probabilities_next_to_one_are_told_apart():
    likely, point = ChiSquareLowerTail(d, 3 * d / 2), {d: 10**24}
    assert outcome(likely < 1, point) == "proved"
    assert outcome(likely >= 1 - exp(-d / 22), point) == "proved"
    assert outcome(likely >= 1 - exp(-d / 21), point) == "refuted"


@pytest.mark.parametrize(
    ("tail", "value"),
    [
        (BinomialTail(10, HALF, 8), Rational(56, 1024)),
        (BinomialTail(10, HALF, exact("7.01")), Rational(56, 1024)),
        (BinomialLowerTail(10, HALF, exact("2.99")), Rational(56, 1024)),
        (BinomialTail(10, HALF, 5 + log(n) / log(2)), Rational(56, 1024)),
        (BinomialLowerTail(10, HALF, sqrt(n) / sqrt(2)), Rational(56, 1024)),
        (BinomialTail(floor(sqrt(n)), exact("0.1"), ceiling(log(n) / 2)), exact("0.01")),
        (BinomialTail(10**24 + 1, HALF, Rational(10**24 + 1, 2)), HALF),
        (BinomialTail(10**24, HALF, -3), 1),
        (BinomialTail(5, HALF, 6), 0),
        (BinomialTail(5, 0, 1), 0),
        (BinomialTail(5, 1, 5), 1),
        (BinomialLowerTail(0, HALF, 0), 1),
        (BinomialLowerTail(n - 8, 1, 0), (n - 8) ** (n - 8)),
        (GaussianTail(n - 8), HALF),
        (ChiSquareLowerTail(3, -1), 0),
    ],
    ids=str,
)
def test_ties_satisfy_only_the_weak_relations(tail, value):
    found = [
        outcome(sympy.Rel(tail, value, op, evaluate=False), {n: 8}) for op in ("<", "<=", "==", ">=", ">")
    ]
    assert found == ["refuted", "proved", "proved", "proved", "refuted"]


def test_a_near_tie_is_printed_with_enough_digits():
    decision = decide_tail(BinomialTail(10, HALF, 8) <= exact("0.05468749"), {})
    assert (decision.outcome, decision.summary) == ("refuted", "0.054688 > 0.054687")


def test_a_tie_between_irrationals_is_undecided():
    decision = decide_tail(ChiSquareTail(2, 6) <= exp(-3), {})
    assert decision.outcome == "undecided"
    assert "0.04978706837" in decision.summary


@pytest.mark.parametrize(
    ("left", "reason"),
    [
        (BinomialTail(n / 3, HALF, 1), "whole number"),
        (BinomialTail(-n, HALF, 1), "whole number"),
        (BinomialTail(3, n, 1), "not a probability"),
        (ChiSquareTail(n - 2, 1), "not positive"),
        (GaussianTail(sqrt(1 - n)), "not defined"),
        (GaussianTail(log(n - 2)), "not defined"),
        (GaussianTail(1 / (n - 2)), "not defined"),
    ],
    ids=str,
)
def test_an_undefined_side_is_never_proved(left, reason):
    decision = decide_tail(left <= 2, {n: 2})
    assert decision.outcome == "undecided"
    assert reason in decision.summary
    with pytest.raises(InputError, match=reason):
        log_probability(left, {n: 2})


@pytest.mark.parametrize(
    ("relation", "point", "message"),
    [
        (GaussianTail(n) <= delta, {n: 1}, "no value for delta"),
        (GaussianTail(n) <= 1, {"n": 1}, "no value for n"),
        (GaussianTail(n) <= 1, {n: 0.5}, "float"),
        (GaussianTail(n) <= 0.5, {n: Fraction(1)}, "float"),
        (GaussianTail(n) <= 1, {n: d}, "must be a number"),
        (GaussianTail(sympy.sin(n)) <= 1, {n: 1}, "cannot be evaluated"),
        (GaussianTail(n), {n: 1}, "one comparison"),
    ],
    ids=str,
)
def test_bad_input_names_its_cause(relation, point, message):
    with pytest.raises(InputError, match=message):
        decide_tail(relation, point)
