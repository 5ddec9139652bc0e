import pickle

import sympy

from theorycheck import Inequality, Parameter, Readings
from theorycheck.runs.workers.parcel import Parcel
from theorycheck_claims.label_noise_gd import suite

a = Parameter("a")


def sent(content):
    return pickle.loads(pickle.dumps(Parcel(content))).content


def test_a_formula_arrives_as_it_was_written():
    written = [
        sympy.Le(a, a, evaluate=False),
        sympy.Mul(2, 3, a, evaluate=False),
        sympy.Abs(-2 * a, evaluate=False),
        sympy.Max(1, 2, a, evaluate=False),
    ]
    assert sent(written) == written
    assert a + a == 2 * a


def test_every_step_of_the_paper_arrives_unchanged():
    checks = [entry.check for entry in suite.entries.values() if not entry.check.trains]
    checks += [reading for each in checks if isinstance(each, Readings) for reading in each.readings]
    steps = [(each.goal, each.given) for each in checks if hasattr(each, "goal")]
    assert len(steps) > 300
    assert sent(steps) == steps


def test_a_worker_unpickles_the_same_content_once():
    parcel = Parcel(Inequality("step", a >= 0))
    first, second = (pickle.loads(pickle.dumps(parcel)) for _ in range(2))
    assert first is second
