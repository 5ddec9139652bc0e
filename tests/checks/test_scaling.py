import pytest
from toys import family, judge, large_n, n, setting, uniform, x

from theorycheck import InputError, Ladder, O, Omega, Scaling, first

in_n = Ladder(n, [1, 2, 4, 8])


def hitting(time):
    return family(lambda t, n, seed: {"x": t / (time(n) * (1 + 0.02 * uniform(seed, n)))})


def check(time, order, **options):
    options = {"horizon": 10**4, **options}
    return judge(Scaling("s", first(x >= 1), order, on=hitting(time), ladders=[in_n], **options), large_n)


def test_a_true_order_passes_and_a_loose_one_says_how_loose():
    assert check(lambda n: 9 * n, O(n)).verdict == "pass"
    loose = check(lambda n: 9 * n, O(100 * n**2))
    assert (loose.verdict, loose.basis, loose.regime) == ("pass", "scaling", "inside")
    assert "times smaller or more" in loose.measured


def test_a_wrong_order_fails_on_ladders_at_three_depths():
    result = check(lambda n: 9 * n, Omega(n**2))
    assert (result.verdict, [ladder["depth"] for ladder in result.evidence["ladders"]]) == ("fail", [1, 2, 4])


def test_an_order_that_sets_in_at_depth_does_not_fail():
    assert check(lambda n: 20 * min(n, 16), O(n**0)).verdict == "inconclusive"


def test_a_censored_time_is_inconclusive():
    result = check(lambda n: 9 * n, O(n), horizon=100)
    assert (result.verdict, "ended before" in result.summary) == ("inconclusive", True)


@pytest.mark.parametrize(("order", "leans"), [(O(n), "pass"), (Omega(n**2), "fail")])
def test_an_extrapolation_only_leans(order, leans):
    result = check(lambda n: 9 * n, order, extrapolates="the rate lasts")
    assert (result.verdict, result.leans, result.basis) == ("inconclusive", leans, "extrapolation")


@pytest.mark.parametrize("factors", [[1, 2, 4], [1, 2, 2, 4], [1, 4, 2, 8], [0, 1, 2, 3]])
def test_a_ladder_needs_four_ordered_rungs(factors):
    with pytest.raises(InputError, match="ladder in n"):
        Ladder(n, factors)


def test_exponents_keep_their_sign_on_a_ladder_that_falls():
    on = setting(lambda n, seed, **_: {"x": n**-2 * (1 + 1e-6 * seed)}, size=64)
    result = judge(Scaling("s", x.at(0), O(1 / n), on=on, ladders=[Ladder(n, [8, 4, 2, 1])]))
    assert (result.verdict, result.measured.endswith("n -2 (-1)")) == ("fail", True)
