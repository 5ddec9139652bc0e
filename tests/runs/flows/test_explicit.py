import numpy as np
import pytest
from scipy.integrate import solve_ivp

from theorycheck.runs.flows.explicit import DormandPrince


def logistic(_, y):
    return y * (1 - y)


START = np.geomspace(1e-9, 3, 50)


def solver(velocity, start, end, tolerance=1e-7):
    return DormandPrince(velocity, 0.0, start, end, rtol=tolerance, atol=tolerance * start)


@pytest.mark.parametrize("speed", [1e-9, 1, 1e9])
def test_it_follows_the_closed_form_within_each_step_at_any_speed(speed):
    solving = solver(lambda time, y: speed * logistic(time, y), START, 30 / speed)
    while solving.status == "running":
        solving.step()
        for time in solving.t - np.array([0, 0.3, 0.7]) * solving.step_size:
            true = 1 / (1 + (1 / START - 1) * np.exp(-speed * time))
            assert solving.dense_output()(time) == pytest.approx(true, rel=1e-5)
    assert (solving.status, solving.t) == ("finished", 30 / speed)


@pytest.mark.parametrize("tolerance", [1e-5, 1e-7])
def test_it_takes_about_as_many_slopes_as_scipy(tolerance):
    solving = solver(logistic, START, 30, tolerance)
    while solving.status == "running":
        solving.step()
    theirs = solve_ivp(logistic, (0, 30), START, rtol=tolerance, atol=tolerance * START)
    assert solving.nfev == pytest.approx(theirs.nfev, rel=0.1)


@pytest.mark.parametrize("velocity", [lambda _, y: y**2, lambda _, y: np.where(y < 4, 1.0, np.nan)])
def test_it_fails_where_the_flow_ends(velocity):
    solving = solver(velocity, START, 2)
    while solving.status == "running":
        solving.step()
    assert solving.status == "failed"
    assert solving.t < 1.001
