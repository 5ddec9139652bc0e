"""The headline checks change their verdict when the claim, or the trainer, is changed to make them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import pytest
from toys import judge

from theorycheck import O, Setting, exact, first
from theorycheck_claims.label_noise_gd import suite
from theorycheck_claims.label_noise_gd import symbols as s
from theorycheck_claims.label_noise_gd.stages import T1, followed
from theorycheck_claims.trainers.signal_noise.fast import FastTrainer


@dataclass(frozen=True)
class Altered(FastTrainer):
    """Trains at other values than it is asked to."""

    change: Callable

    def run(self, values, seed, series):
        return super().run({**values, **self.change(values)}, seed, series)


def real(name, ladder=None):
    check = replace(suite.entry(name).check, needs="quick")
    if ladder is None:
        return check
    return replace(check, ladders=[each for each in check.ladders if each.varies == ladder])


def altered(check, change):
    return replace(check, on=replace(check.on, trainer=Altered(change)))


def verdict(check, assumes=suite.assumption):
    return judge(check, assumes).verdict


def test_the_error_of_plain_gd():
    check = replace(real("thm-3.2/test-error"), sweep={s.eps: ["0.05"]})
    larger = s.test_error.at(first(s.train_loss <= s.eps)) >= exact("0.6")
    assert verdict(check) == "pass"
    assert verdict(replace(check, relation=larger)) == "fail"
    assert verdict(altered(check, lambda values: {"mu": int(values["d"] ** 0.5)})) == "fail"


def test_the_first_stage_of_plain_gd():
    check = real("lem-4.2/time", s.eta)
    assert verdict(check) == "pass"
    # Over this ladder one power is a factor of 4, and a refutation takes 30.
    assert verdict(replace(check, order=O(s.first_stage * s.eta))) == "inconclusive"
    assert verdict(replace(check, order=O(s.first_stage * s.eta**3))) == "fail"
    squared = altered(check, lambda values: {"eta": 4 * values["eta"] ** 2 * values["d"]})
    assert verdict(squared) == "inconclusive"


def test_the_second_stage_of_plain_gd():
    in_eps, in_eta = real("lem-4.3/time", s.eps), real("lem-4.3/time", s.eta)
    assert (verdict(in_eps), verdict(in_eta)) == ("pass", "pass")
    assert verdict(replace(in_eps, order=O(s.m**2 * s.tau))) == "inconclusive"
    assert verdict(replace(in_eps, order=O(s.tau * s.eps))) == "fail"
    squared = altered(in_eta, lambda values: {"eta": 4 * values["eta"] ** 2 * values["d"]})
    assert verdict(squared) == "inconclusive"


# Too narrow for the assumption, whose deepest runs take minutes. The window is one that runs can cover.
narrow = Setting(
    "narrow",
    FastTrainer(),
    {
        s.n: 8,
        s.m: 40,
        s.d: 10**8,
        s.mu: "0.1",
        s.sigma_p: 1,
        s.sigma_0: "1e-5",
        s.eta: "1e-8",
        s.p: "0.2",
        s.q: 2,
    },
)


def test_the_exact_drift():
    check = replace(real("lem-e.4/drift-exact"), on=narrow, during=(T1, followed))
    assert verdict(check, None) == "fail"
    # While iota still rises everywhere, a large centre works.
    assert verdict(replace(check, during=(s.tau / 2, s.tau), rest=s.n), None) == "pass"
    assert verdict(altered(check, lambda values: {"p": 0 * values["p"]}), None) == "pass"


def test_the_observed_drift():
    at_rest, large = (
        replace(reading, on=narrow, during=(T1, followed))
        for reading in real("lem-e.4/drift-observed").readings
    )
    assert verdict(at_rest, None) == "fail"
    # About a far centre the increments are mostly noise, and 19 runs do not resolve their mean.
    assert judge(large, profile="standard").verdict == "fail"
    assert verdict(altered(large, lambda values: {"p": 0 * values["p"]}), None) == "pass"


def test_the_drift_is_positive_only_near_rest(monkeypatch):
    # The outermost bins are seldom visited, and need every run.
    monkeypatch.setattr(
        "theorycheck.checks.drift.check.enough_to_refute", lambda sample, *_: len(sample.seeds)
    )
    result = judge(replace(real("lem-e.4/drift-exact"), on=narrow))
    signs = [row["sign"] for row in result.evidence["drift"][0]["bins"]]
    assert (signs[:2], signs[4:6], signs[-2:]) == (["negative"] * 2, ["positive"] * 2, ["negative"] * 2)


@pytest.mark.parametrize(("name", "factor"), [("eq-2/update", 2), ("eq-3/gamma", 2), ("eq-3/rho-bar", -1)])
@pytest.mark.torch
def test_the_identities_notice_a_lost_factor_or_sign(name, factor):
    check = replace(real(name), sweep={}, on=real(name).on.but({s.steps: 5}))
    assert verdict(check, None) == "pass"
    assert verdict(replace(check, relation=check.relation.xreplace({s.eta: s.eta / factor})), None) == "fail"
