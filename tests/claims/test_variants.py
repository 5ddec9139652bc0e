"""The claims that run on the patch trainers, at sizes too small to mean anything."""

from dataclasses import replace

import pytest
from images import dataset, write_cifar
from toys import judge

from theorycheck_claims.label_noise_gd import fig_7, suite
from theorycheck_claims.label_noise_gd.experiments.variants import sam
from theorycheck_claims.label_noise_gd.symbols import d, m, n, p, steps


def check_of(name):
    return replace(suite.entry(name).check, needs="quick")


@pytest.mark.parametrize("claim", ["fig-5", "fig-6", "fig-7"])
def test_without_data_a_figure_of_real_images_is_skipped(claim, tmp_path, monkeypatch):
    monkeypatch.setenv("THEORYCHECK_DATA", str(tmp_path / "nothing"))
    result = judge(check_of(f"{claim}/more-accurate"), device="cpu")
    assert result.verdict == "skipped"
    assert f"theorycheck data fetch {'cifar-10' if claim == 'fig-7' else 'mnist'}" in result.summary


def test_a_figure_of_real_images_reports_its_subset_and_follows_its_content(tmp_path, monkeypatch):
    tiny = replace(fig_7.experiment, on=fig_7.cifar.but({n: 4, m: 2, steps: 3}), left_out={}, seeds=2)
    check = replace(check_of("fig-7/more-accurate"), experiment=replace(tiny, curves={}))
    signals = []
    for train in (30, 60):
        monkeypatch.setenv("THEORYCHECK_DATA", str(write_cifar(tmp_path / str(train), dataset(train=train))))
        result = judge(check, device="cpu")
        assert f"a subset of CIFAR-10 ({train} training and 20 test images" in result.summary
        signals.append(result.evidence["runs"][0]["log signal"])
    assert signals[0] != signals[1]


@pytest.mark.parametrize(
    ("figure", "mean", "sd", "low", "high"),
    [(10, 1, 1, None, None), (11, 0.6, 1, None, None), (12, 0.5, 0.866, -1, 2), (13, 0.5, 1.443, -2, 3)],
)
def test_each_figure_has_the_law_of_its_caption_against_clean_labels(figure, mean, sd, low, high):
    design = check_of(f"fig-{figure}/more-accurate").experiment
    clean, eps = (
        design.on.trainer.setting(design.on.but(arm).point).labels.sampler(0, 200)(200)
        for arm in (design.control, design.treatment)
    )
    assert (clean == 1).all()
    assert (eps.mean(), eps.std()) == pytest.approx((mean, sd), abs=0.03)
    if low is not None:
        assert (eps.min(), eps.max()) == pytest.approx((low, high), abs=0.01)


@pytest.mark.parametrize(
    ("name", "changes", "verdict"),
    [
        ("sam-costs-double", {}, "pass"),
        ("sam-costs-double", {sam: 0, p: "0.1"}, "fail"),
        ("no-overhead", {}, "pass"),
        ("no-overhead", {sam: 1}, "fail"),
        ("no-overhead", {m: 1, d: 2}, "fail"),
    ],
)
@pytest.mark.torch
def test_a_cost_is_judged_on_the_count(name, changes, verdict):
    check = check_of(f"sec-1/{name}")
    assert judge(replace(check, on=check.on.but(changes))).verdict == verdict


def test_the_runs_against_sam_are_outside_the_assumption_in_a_claim_that_has_none():
    check = check_of("sec-1/ahead-of-sam")
    design = check.experiment
    tiny = replace(design, on=design.on.but({steps: 2}), left_out={}, seeds=2)
    assert judge(replace(check, experiment=tiny)).regime == "outside"
