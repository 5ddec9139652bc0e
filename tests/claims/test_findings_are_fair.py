"""Verdicts on the paper's steps that an author could contest, and the words that they are given in."""

from dataclasses import replace

import pytest
from toys import judge

from theorycheck import Options, Readings, Setting
from theorycheck.auditing.audit import audit_check
from theorycheck.auditing.standing import Standing
from theorycheck.checks.check import Judgement
from theorycheck_claims.label_noise_gd import suite
from theorycheck_claims.label_noise_gd import symbols as s
from theorycheck_claims.label_noise_gd.settings import sec_5

FOLLOW = [
    "lem-d.4/start-of-b",
    "lem-d.4/power-has-room",
    "lem-e.1/conclusion",
    "lem-e.1/conclusion-either-sign",
    "lem-e.3/every-step",
    "thm-3.3/signal-mean",
    "lem-4.4/iii-carries-lemma-e.4",
    "thm-1.1/regime-is-narrow",
    "thm-1.1/section-5-is-outside",
    "asm-3.1/anti-concentration",
]
SLIPS = [
    "thm-3.3/square",
    "lem-4.3/activation-constant",
    "lem-4.3/width",
    "lem-4.4/signal-time",
    "lem-4.4/signal-start",
    "lem-4.4/from-a-to-rho",
    "lem-d.1/power",
    "lem-d.6/double-count",
    "lem-e.3/cross-term",
    "lem-e.3/unrolled",
    "lem-e.3/compounded",
    "lem-e.3/compounded-again",
    "lem-b.2/width",
    "lem-b.3/union-bound",
    "lem-b.4/union-bound",
    "lem-c.1/cross-term-index",
    "sec-3/ratio",
]
GAPS = ["thm-1.1/regime", "lem-e.4/gamma-counts-condition"]
# The impact of these turns on runs, so each is judged alone.
FALSE_AS_ALGEBRA = [
    "lem-4.3/signal-update",
    "sec-4.3/gamma-lower",
    "lem-e.4/gamma-one-class",
    "lem-e.4/gamma-expanded",
    "lem-e.4/b-recursion",
    "lem-e.4/later-half",
]
SERIOUS = [
    *GAPS,
    *(f"prop-4.1/{name}" for name in ("noisy-sign-rho-under", "plain-output-is-large")),
    *(f"lem-e.4/{name}" for name in ("signal-cap", "drift-exact", "band-constant", "later-half")),
    "lem-e.4/growth-condition",
    "thm-3.3/weight-norm",
]


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    options = Options(jobs=1, store=tmp_path_factory.mktemp("store"))
    return lambda name: audit_check(suite, name, options)[0]


def alone(name):
    entry = suite.entry(name)
    return judge(replace(entry.check, covers=(), needs="quick"), entry.check.assumes or entry.claim.assumes)


@pytest.mark.parametrize("name", FOLLOW)
def test_a_step_that_follows_from_what_the_proof_has_is_proved(name):
    result = alone(name)
    assert (result.verdict, result.basis) == ("pass", "proof")
    assert "assumes its own goal" not in result.summary


@pytest.mark.parametrize("name", SLIPS + FALSE_AS_ALGEBRA)
def test_a_solver_refutes_the_printed_line(name):
    result = alone(name)
    assert (result.verdict, result.basis) == ("fail", "counterexample")


@pytest.mark.parametrize("name", SLIPS + FALSE_AS_ALGEBRA)
def test_its_repairs_by_algebra_hold(name):
    entry = suite.entry(name)
    repairs = [entry.sibling(each.id) for each in entry.check.repairs if not each.trains]
    assert [each for each in repairs if alone(each).verdict != "pass"] == []


@pytest.mark.parametrize("name", GAPS)
def test_a_missing_hypothesis_is_a_gap_in_the_proof(audited, name):
    result = audited(name)
    assert (result.verdict, result.impact, result.role, result.finding) == ("fail", "gap", "step", name)


def test_the_square_is_refuted_at_sizes_that_the_assumption_allows():
    witness = alone("thm-3.3/square").evidence["witness"]
    assert float(witness["d"]) >= float(witness["n"]) ** 4


def test_the_condition_on_n_needs_a_tilde_that_hides_the_learning_rate():
    check = suite.entry("lem-e.1/enough-samples").check
    assert isinstance(check, Readings)
    assert [judge(each, suite.assumption).verdict for each in check.readings] == ["pass", "fail"]


@pytest.mark.parametrize("name", ["noisy-sign-rho-bar", "noisy-sign-rho-under"])
def test_the_first_flips_break_the_signs(name):
    check = replace(suite.entry(f"prop-4.1/{name}").check, sweep={})
    values = {s.n: 16, s.m: 8, s.d: 10**8, s.mu: "0.1", s.sigma_p: 1, s.sigma_0: "1e-5", s.eta: "1e-8"}
    small = Setting("small", sec_5.trainer, values | {s.p: "0.2", s.q: 2, s.delta: "0.01"})
    assert judge(replace(check, on=small)).verdict == "fail"


def test_a_cap_for_a_short_time_does_not_make_the_false_sign_a_slip():
    sign = suite.entry("prop-4.1/noisy-sign-rho-under")
    judgements = {name: Judgement("pass", "") for name in suite.entries} | {sign.id: Judgement("fail", "")}
    assert Standing(suite, judgements).impact(sign) == "result"


@pytest.mark.parametrize("name", SERIOUS)
def test_a_serious_finding_fits_a_paragraph(name):
    check = suite.entry(name).check
    assert 0 < len(check.note.split()) <= 55
    assert 0 < len(check.fix.split()) <= 25
    assert not check.typo
