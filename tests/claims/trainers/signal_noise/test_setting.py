import subprocess
import sys
from itertools import islice

import numpy as np
import pytest
from scipy import stats

from theorycheck.errors import InputError
from theorycheck_claims.trainers.signal_noise.fast import FastTrainer
from theorycheck_claims.trainers.signal_noise.literal import LiteralTrainer
from theorycheck_claims.trainers.signal_noise.setting import flips_by_stretch, read_setting

both = pytest.mark.parametrize("trainer", [FastTrainer(), LiteralTrainer()], ids=["fast", "literal"])


@both
@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("n", 0, "n must be a whole number"),
        ("n", 2.5, "n must be a whole number"),
        ("m", -1, "m must be a whole number"),
        ("d", 1, "d must be a whole number of at least 2"),
        ("d", 10**24 + 1, "at most 1e24"),
        ("q", 0, "q must be a whole number"),
        ("q", 1.5, "q must be a whole number"),
        ("q", 101, "q must be at most"),
        ("p", 1.5, "between 0 and 1"),
        ("p", -0.1, "between 0 and 1"),
        ("mu", 0, "mu must be positive"),
        ("sigma_p", 0, "sigma_p must be positive"),
        ("sigma_0", -1, "sigma_0 must not be negative"),
        ("eta", -1, "eta must not be negative"),
        ("eta", "1e400", "eta is too large"),
        ("eta", "1e-400", "eta is too small"),
        ("mu", "1e-200", r"mu\^2 is too small"),
        ("sigma_p", "1e200", r"sigma_p\^2 d is too large"),
    ],
)
def test_bad_values_are_refused_by_name(trainer, values, name, value, message):
    with pytest.raises(InputError, match=message):
        trainer.validate(values(**{name: value}))


@both
def test_a_missing_parameter_is_named(trainer, values):
    with pytest.raises(InputError, match="no value for eta"):
        trainer.validate({name: value for name, value in values().items() if name != "eta"})


@both
def test_a_negative_seed_is_refused(trainer, values):
    with pytest.raises(InputError, match="seed"):
        next(trainer.run(values(), -1, frozenset()))


@both
def test_an_unknown_observable_gets_the_nearest_name(trainer, values):
    with pytest.raises(InputError, match="did you mean 'train_loss'"):
        next(trainer.run(values(), 0, frozenset({"trainloss"})))
    with pytest.raises(InputError, match="did you mean 'gamma'"):
        next(trainer.run(values(), 0, frozenset())).at("gama", 0)


@both
@pytest.mark.parametrize("t", [-1, 16])
def test_a_time_outside_the_stretch_is_an_error(trainer, values, t):
    with pytest.raises(IndexError):
        next(trainer.run(values(), 0, frozenset())).at("margin", t)


@both
def test_estimates_for_huge_settings_do_not_overflow(trainer, values):
    huge = values(n=10**10, d=10**24)
    assert trainer.memory(huge) > 8 * 10**20
    assert trainer.step_cost(huge) > 1e20


def test_planning_a_run_imports_nothing_heavy():
    script = """
import sys
from fractions import Fraction
from theorycheck_claims.trainers.signal_noise.fast import FastTrainer
from theorycheck_claims.trainers.signal_noise.literal import LiteralTrainer
for trainer in FastTrainer(), LiteralTrainer("cuda"):
    values = dict.fromkeys(trainer.parameters, Fraction(2)) | {"p": Fraction(0)}
    trainer.validate(values), trainer.memory(values), trainer.step_cost(values)
print(sorted({"torch", "numba", "scipy", "sympy"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def first_flips(values, longest, steps=2000):
    parts = flips_by_stretch(read_setting(values), 3, longest)
    return np.concatenate([flips for _, flips in islice(parts, steps // longest + 10)])[:steps]


def test_flips_do_not_depend_on_where_stretches_end(values):
    assert np.array_equal(first_flips(values(), 1), first_flips(values(), 300))


def test_flips_happen_at_rate_p_and_a_larger_p_only_adds_flips(values):
    none, some, more, every = (first_flips(values(p=p), 300) < 0 for p in (0, 0.1, 0.3, 1))
    assert not none.any()
    assert every.all()
    assert more[some].all()
    for flipped, p in (some, 0.1), (more, 0.3):
        assert stats.binomtest(int(flipped.sum()), flipped.size, p).pvalue > 1e-4
