"""The flow against independent values, against the trainer, and against its own bound on what is to come."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from tests.toys import judge
from theorycheck import Assumption, Item, Limit, Setting, exact
from theorycheck.runs.flows.path import Path
from theorycheck_claims.label_noise_gd import suite
from theorycheck_claims.label_noise_gd import symbols as paper
from theorycheck_claims.label_noise_gd.settings import label_noise
from theorycheck_claims.trainers.shared.start import draw_start
from theorycheck_claims.trainers.signal_noise.flow import small_steps
from theorycheck_claims.trainers.signal_noise.generalisation import Population
from theorycheck_claims.trainers.signal_noise.paired_points import PairedPoints
from theorycheck_claims.trainers.signal_noise.setting import read_setting

ROW = {
    "n": 16,
    "m": 377,
    "d": 5_510_000,
    "mu": "0.433",
    "sigma_p": 1,
    "sigma_0": "1.41e-4",
    "p": "0.2",
    "q": 2,
}
any_small_step = Assumption("a", [Item("eta", paper.eta <= 1)])


def motion(**changes):
    values = {**ROW, **changes}
    return small_steps(**{k: x if isinstance(x, int) else float(x) for k, x in values.items()}, seed=0)


def setting(rate=0.5, function=small_steps, **changes):
    values = {getattr(paper, name): x for name, x in {**ROW, "eta": "1.81e-7", **changes}.items()}
    flow = replace(label_noise.flow, rate=rate, function=function)
    return Setting("row", label_noise.trainer, values, flow=flow)


def judged(check, on, **changes):
    check = replace(suite.entry(check).check, on=on, **changes)
    return judge(check, any_small_step)


@pytest.mark.parametrize(
    ("changes", "margin", "loss", "growth"),
    [
        ({}, 1.386294, 0.223144, (4e-7, 7e-7)),
        (
            {"n": 24, "m": 594, "d": 232 * 10**8, "mu": 0.0508, "sigma_0": 1.63e-6, "p": 1 / 192},
            5.252273,
            0.005222,
            (2.5e-12, 5e-12),
        ),
    ],
)
def test_it_comes_to_rest_where_other_implementations_do(changes, margin, loss, growth):
    path = Path(motion(**changes), 1e16)
    end = path.at(1e16)
    assert path.rests_from < 300
    assert end["margins"] == pytest.approx(margin, abs=2e-6)
    assert end["train_loss"] == pytest.approx(loss, abs=1e-6)
    assert growth[0] < np.abs(end["gamma"] / end["w0_mu"]).max() < growth[1]
    assert end["test_error"] == 0.5


def test_the_bound_on_what_is_to_come_holds_and_is_not_far_off():
    moving = motion(m=40)
    path = Path(replace(moving, rest=None), 400)
    states = [path.at(time).state for time in (*range(2, 18), 400)]
    bounds = [(moving.rest(each), np.abs(each - states[-1]).max()) for each in states[:-1]]
    finite = [(bound, moved) for bound, moved in bounds if bound < math.inf]
    assert 3 < len(finite) < len(bounds)
    assert all(moved < bound < 100 * moved for bound, moved in finite)


@pytest.mark.parametrize("changes", [{"p": 0}, {"mu": 2000, "sigma_0": 1e-6}])
def test_no_rest_is_claimed_without_flips_or_with_a_strong_signal(changes):
    moving = motion(m=40, **changes)
    assert moving.rest(Path(moving, 60).at(60).state) == math.inf


def test_nothing_is_refuted_where_the_signal_is_strong():
    on = setting(m=40, mu=2000, sigma_0="1e-6")
    T = 30 * paper.tau
    learnt = Limit("it", paper.test_error.at(T) <= exact("0.1"), on=on, probability=exact("0.5"))
    assert judge(learnt, any_small_step).verdict == "pass"
    printed = suite.entry("thm-3.3/time").check
    assert judge(replace(printed, on=on, of_order=None), any_small_step).verdict != "fail"


def test_plain_gd_fits_and_does_not_generalise_at_its_printed_time():
    found = judged("thm-3.2/at-printed-time", setting(rate=1, m=16, p=0), sweep={paper.eps: ["0.01"]})
    assert (found.verdict, found.basis) == ("pass", "limit")


def without_flips(n, m, d, mu, sigma_p, sigma_0, q, seed):
    return small_steps(n, m, d, mu, sigma_p, sigma_0, 0, q, seed)


def without_a_signal(n, m, d, mu, sigma_p, sigma_0, p, q, seed):
    sound = small_steps(n, m, d, mu, sigma_p, sigma_0, p, q, seed)
    return replace(sound, velocity=lambda state: np.append(sound.velocity(state)[:-2], [0, 0]))


@pytest.mark.parametrize(
    ("function", "verdict"),
    [(small_steps, "fail"), (without_flips, "inconclusive"), (without_a_signal, "inconclusive")],
)
def test_only_the_right_flow_refutes_the_theorems_time(function, verdict):
    assert judged("thm-3.3/time", setting(function=function, m=40)).verdict == verdict


@pytest.mark.parametrize("size", [0, 0.1, 0.2, 1])
def test_paired_points_give_the_error_of_the_full_test_set(size):
    law = read_setting({k: Fraction(x) for k, x in {**ROW, "m": 20, "eta": 1}.items()})
    start, gamma = draw_start(law, 0), np.full((2, 20), size)
    full, sure = Population(law, start, 0).error(gamma, np.zeros((2, 20, 16)))
    w_mu = start.w0_mu + np.array([[1], [-1]]) * gamma
    found = [PairedPoints(law, 2, seed).error(w_mu, start.w0_span) for seed in range(30)]
    assert np.mean([error for error, _ in found]) == pytest.approx(full, abs=0.04)
    assert all(abs(error - full) <= sure + uncertainty for error, uncertainty in found)


@pytest.mark.parametrize("q", [1, 2, 3])
@pytest.mark.parametrize("grown", [0, 1, 30, 3000])
def test_bounds_on_paired_points_never_change_their_count(q, grown):
    law = read_setting({k: Fraction(x) for k, x in {**ROW, "m": 150, "eta": 1}.items()})
    start, points = draw_start(law, 0), PairedPoints(law, q, 0)
    (along_span, from_rest), w_span = points._noise, grown * start.w0_span
    noise = (np.maximum(np.einsum("jrk,sk->jsr", w_span, along_span) + from_rest, 0) ** q).sum(axis=2)
    for size in np.geomspace(1e-3, 3, 9):
        w_mu = start.w0_mu + np.array([[size], [-size]])
        outputs = {y: noise + (np.maximum(y * w_mu, 0) ** q).sum(axis=1, keepdims=True) for y in (1, -1)}
        wrong = [y * (plus - minus) <= 0 for y, (plus, minus) in outputs.items()]
        assert points.error(w_mu, w_span)[0] == np.mean(wrong)
