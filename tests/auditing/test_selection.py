from toys import report_on, setting, steps, uniform, x

from theorycheck import Claim, Constant, Probe, first, for_all, max_over

noisy = setting(lambda t, seed, **_: {"x": uniform(t, seed)})
calibrated = Constant("C", "calibrated", calibrate=max_over(x, during=(0, steps)))
CLAIMS = [
    Claim("a", "", statement=[Probe("early", first(2 * x >= 1) <= 2, on=noisy)]),
    Claim("b", "", statement=[Probe("late", for_all(x <= calibrated, during=(0, steps)), on=noisy)]),
    Claim("c", "", statement=[Probe("short", for_all(2 * x <= 1, during=(0, 999)), on=noisy, lasting=2)]),
]


def test_a_claims_result_does_not_depend_on_the_others_or_their_order(tmp_path):
    whole = report_on(*CLAIMS, store=tmp_path / "whole").claims
    assert report_on(*CLAIMS[::-1], store=tmp_path / "reversed").claims == whole[::-1]
    for claim in whole:
        assert report_on(*CLAIMS, ids=[claim.id], store=tmp_path / claim.id).claims == [claim]


def test_checks_share_runs_although_one_calibrates_first():
    batches = []
    report_on(*CLAIMS, progress=lambda done, total: batches.extend([total] * (done == 0)))
    calibration, *rest = batches
    assert (calibration, sum(rest)) == (4, 19)
