"""The cost of measuring, with the measurements that the suite's own checks ask of a run."""

import tracemalloc
from dataclasses import replace

import pytest

from theorycheck.checks.check import Context, together
from theorycheck.checks.drift.check import ExpectedDrift, ObservedDrift
from theorycheck.checks.probe.check import Probe
from theorycheck.checks.readings import Readings
from theorycheck.checks.sampling.scope import judged
from theorycheck.profiles import PROFILES
from theorycheck.runs.following.record import record
from theorycheck_claims.label_noise_gd import suite
from theorycheck_claims.label_noise_gd.settings import label_noise, plain_gd

PROFILE = PROFILES["standard"]
ROUNDS = 3


@pytest.fixture(scope="module")
def asked():
    """Each run's measurements, as the probes and the drift checks ask for them once they are calibrated."""
    askers = [
        judged(check, Context(PROFILE, 0, decide=None, assumption=entry.check.assumes or entry.claim.assumes))
        for entry in suite.entries.values()
        for check in (entry.check.readings if isinstance(entry.check, Readings) else [entry.check])
        if isinstance(check, Probe | ExpectedDrift | ObservedDrift)
        and PROFILES[entry.check.needs].runs <= PROFILE.runs
    ]
    asker = together(askers)
    calibration = next(asker)
    answers = {each: record(each.run, [each.measurement])[0] for each in dict.fromkeys(calibration)}
    measurements = {}
    for request in dict.fromkeys(asker.send([answers[each] for each in calibration])):
        measurements.setdefault(request.run, []).append(request.measurement)
    return measurements


def recorded(runs, measurements):
    return lambda: sum(max(each.steps for each in record(run, measurements)) for run in runs)


def unrecorded(run, steps):
    def train():
        stretches = run.trainer.run(dict(run.values), run.seed, frozenset())
        next(stretch for stretch in stretches if stretch.stop > steps)
        return steps

    return train


def cut_short(measurements, steps):
    return [replace(each, horizon=min(each.horizon, steps)) for each in measurements]


def peak_memory(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def compare_growth(compare, note_ratio, label, large, small):
    """Ten times the work may take 11 times as long, which is 1.1 times for a step."""
    compare(label, large, small, rounds=ROUNDS)
    a, b = peak_memory(large) / 1e6, peak_memory(small) / 1e6
    note_ratio(f"{label}, peak memory", a, b, a / b, "MB")


@pytest.mark.parametrize(
    ("family", "depth"),
    [(label_noise, 1), (plain_gd, 1), (plain_gd, 4)],
    ids=["label-noise", "plain-gd", "deep plain-gd"],
)
def test_what_the_claims_need(compare, asked, family, depth):
    run = family.at(depth).run(0)
    measuring = recorded([run], asked[run])
    label = f"{family.name} at depth {depth}: {len(asked[run])} measurements / none"
    compare(label, measuring, unrecorded(run, measuring()), rounds=ROUNDS)


def test_ten_times_the_steps(compare, note_ratio, asked):
    """Of the measurements that last to the end: those that end early would flatter the longer run."""
    run, steps = plain_gd.at(1).run(0), 400_000
    results = record(run, cut_short(asked[run], steps))
    lasting = [each for each, result in zip(asked[run], results, strict=True) if result.steps == steps]
    long, short = (recorded([run], cut_short(lasting, each)) for each in (steps, steps // 10))
    compare_growth(compare, note_ratio, "plain-gd: 400,000 steps / 40,000", long, short)


def test_ten_times_the_seeds(compare, note_ratio, asked):
    runs = [plain_gd.at(1).run(seed) for seed in range(10)]
    measurements = cut_short(asked[runs[0]], 2000)
    many, one = recorded(runs, measurements), recorded(runs[:1], measurements)
    compare_growth(compare, note_ratio, "plain-gd: 10 seeds / 1", many, one)
