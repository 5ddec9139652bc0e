"""The second suite against the literature."""

import ast
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from toys import judge

import theorycheck
from theorycheck import Options, audit, exact, for_all, load_suite, run_selftest, t
from theorycheck_claims import first_order
from theorycheck_claims.first_order.descent import huber_descent
from theorycheck_claims.first_order.gd_rate import L, N, R, gap
from theorycheck_claims.first_order.online import periodic, play

QUICK = Options(profile="quick", jobs=1)


@pytest.mark.torch
def test_the_verdicts_are_the_literatures():
    report = audit(load_suite("first-order"), options=QUICK)
    found = {claim.id: {(each.verdict, each.vacuous) for each in claim.checks} for claim in report.claims}
    passes = {("pass", False)}
    assert found == {"adam-regret": {("fail", False)}, "amsgrad-regret": passes, "gd-rate": passes}
    assert {each.regime for each in report.claims[0].checks} == {"inside"}


@pytest.mark.parametrize(("amsgrad", "known"), [(0, [1.359, 1.341]), (1, [0.214, 0.029])])
@pytest.mark.torch
def test_the_average_regret_matches_independent_values(amsgrad, known):
    regret = periodic(4.0, 3000, 0.5, 0.0, 1 / 17, 0.5, amsgrad, debias=1)["regret"]
    assert [regret[T] / T for T in (300, 3000)] == pytest.approx(known, abs=6e-4)


@pytest.mark.torch
def test_without_bias_correction_it_is_amsgrad_as_printed():
    gradients = np.random.default_rng(0).uniform(-1, 2, (60, 1))
    x, m, v, v_hat, loss = 0.3, 0.0, 0.0, 0.0, 0.0
    for k, (g,) in enumerate(gradients, start=1):
        loss, beta = loss + g * x, 0.5 * 0.9 ** (k - 1)
        m, v = beta * m + (1 - beta) * g, 0.99 * v + 0.01 * g * g
        v_hat = max(v_hat, v)
        x = np.clip(x - 0.01 / math.sqrt(k) * m / math.sqrt(v_hat), -1, 1)
    found = play(gradients, [0.3], alpha=0.01, beta1=0.5, beta2=0.99, lam=0.9, amsgrad=1, debias=0)
    assert [found["regret"][-1], found["v_hat"][-1, 0]] == pytest.approx([loss + abs(gradients.sum()), v_hat])


@pytest.mark.torch
def test_the_huber_loss_attains_the_rate_so_any_smaller_constant_fails():
    assert huber_descent(1.0, 1.0, 10)["gap"][-1] == pytest.approx(1 / 42, rel=1e-14)
    smaller = for_all(gap <= exact("0.999999999") * L * R**2 / (4 * t + 2), during=(0, N))
    assert judge(replace(first_order.suite.entry("gd-rate/bound").check, relation=smaller)).verdict == "fail"


@pytest.mark.torch
def test_selftest_plants_and_catches_a_constant_smaller_by_a_millionth():
    score = run_selftest(first_order.suite, ["gd-rate/bound"], QUICK)
    assert score.planted == score.caught >= 2


def test_it_is_written_through_the_public_api_alone():
    files = Path(first_order.__file__).parent.glob("*.py")
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text()))]
    ours = [
        each for each in nodes if isinstance(each, ast.ImportFrom) and "theorycheck" in (each.module or "")
    ]
    assert {each.module for each in ours} == {"theorycheck"}
    assert {name.name for each in ours for name in each.names} <= set(theorycheck.__all__)
