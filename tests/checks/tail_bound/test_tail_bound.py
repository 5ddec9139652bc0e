import pytest
from sympy import Rational
from toys import family, judge, large_n, n, setting

from theorycheck import BinomialTail, GaussianTail, InputError, Parameter, TailBound, exact

all_heads = BinomialTail(n, Rational(1, 2), n)
delta = Parameter("delta")


@pytest.mark.parametrize(
    ("relation", "verdict"),
    [
        (all_heads <= Rational(1, 16), "pass"),
        (all_heads <= exact("1e-9"), "pass"),
        (all_heads >= exact("1e-9"), "fail"),
        (all_heads <= exact("1e-150") ** 100, "pass"),
        (GaussianTail(6 + 0 * n) <= exact("1e-9"), "pass"),
        (GaussianTail(5 - 1 / n) <= exact("1e-9"), "fail"),
    ],
    ids=str,
)
def test_a_bound_meets_the_true_probability_at_every_depth(relation, verdict):
    assert judge(TailBound("b", relation, on=family(None)), large_n).verdict == verdict


@pytest.mark.parametrize(
    ("deltas", "verdict", "quoted", "measured"),
    [
        (["0.6", "0.7"], "pass", "0.6", "holds at 16 of 16 points"),
        (["0.6", "0.3"], "fail", "0.3", "holds at 8 of 19 points"),
    ],
)
def test_every_value_of_a_sweep_must_pass_and_the_worst_is_quoted(deltas, verdict, quoted, measured):
    result = judge(
        TailBound("b", GaussianTail(1 / n) <= delta, on=family(None), sweep={delta: deltas}), large_n
    )
    assert (result.verdict, result.measured) == (verdict, measured)
    assert result.summary.startswith(f"Swept over delta = {', '.join(deltas)}; at delta = {quoted}.")
    assert bool(result.settled_by) == (verdict == "inconclusive")


def test_a_sweep_tries_every_combination():
    """Only the fewest draws with the smallest delta break the bound."""
    result = judge(
        TailBound("b", all_heads <= delta, on=setting(None), sweep={n: [8, 4], delta: ["0.01", "0.2"]})
    )
    assert (result.verdict, result.basis) == ("fail", "counterexample")
    assert [point["outcome"] for point in result.evidence["points"]].count("refuted") == 1
    assert "at n = 4, delta = 0.01." in result.summary


def test_a_sweep_over_no_values_is_refused():
    with pytest.raises(InputError, match="sweeps delta over no values"):
        TailBound("b", all_heads <= delta, on=family(None), sweep={delta: []})
