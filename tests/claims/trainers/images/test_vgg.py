from fractions import Fraction

import numpy as np
import pytest

pytest.importorskip("torch")

import torch
from images import dataset
from numpy.testing import assert_allclose
from torch import nn

from theorycheck import InputError, Observable
from theorycheck.runs.following.record import record
from theorycheck.runs.machine.equipment import Equipment
from theorycheck.runs.request import Measurement, Run
from theorycheck_claims.trainers.images import network, vgg_run
from theorycheck_claims.trainers.images.descent import VggDescent, computing
from theorycheck_claims.trainers.images.inputs import flipped
from theorycheck_claims.trainers.images.setting import read_setting
from theorycheck_claims.trainers.images.vgg import VggTrainer

DATA = dataset()
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
DEVICES = ["cpu", pytest.param("cuda", marks=needs_cuda)]


def values(**changes):
    written = {"n": 20, "width": 4, "noise": "0.5", "radius": 4, "eta": "0.05", "p": "0.2"} | changes
    return {name: Fraction(number) for name, number in written.items()}


def measured(times, name="train_loss", device="cpu", folder=None, **changes):
    run = Run(VggTrainer(Equipment(DATA, "test", device, folder)), tuple(values(**changes).items()), 0)
    return record(run, [Measurement(Observable(name).at(time), time) for time in times])


def textbook(width):
    """VGG-16 from its usual table, with modules."""
    layers, inputs = [], 3
    for entry in (64, 64, "M", 128, 128, "M", 256, 256, 256, "M", 512, 512, 512, "M", 512, 512, 512, "M"):
        if entry == "M":
            layers.append(nn.MaxPool2d(2))
            continue
        outputs = entry * width // 64
        layers += [nn.Conv2d(inputs, outputs, 3, padding=1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()]
        inputs = outputs
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(inputs, 10))


@pytest.fixture
def updates(monkeypatch):
    """Counts the updates, and is Ctrl-C at the one numbered `stop_at`."""

    class Updates:
        count, stop_at = 0, None

    def counted(*arguments, update=VggDescent.update, **options):
        if Updates.count == Updates.stop_at:
            Updates.stop_at = None
            raise KeyboardInterrupt
        Updates.count += 1
        update(*arguments, **options)

    monkeypatch.setattr(VggDescent, "update", counted)
    monkeypatch.setattr(vgg_run, "STRETCH", 3)
    monkeypatch.setattr(vgg_run, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    return Updates


def interrupt(updates, at, **options):
    updates.count, updates.stop_at = 0, at
    with pytest.raises(KeyboardInterrupt):
        measured([2, 10], **options)
    updates.count = 0


def test_the_full_network_has_the_known_size():
    weights, statistics = network.draw_start(64, 0)
    biases = sum(each.size for each in statistics) // 2
    assert sum(each.size for each in weights) + biases == 14_728_266
    assert weights[3].std() == pytest.approx((2 / (64 * 9)) ** 0.5, rel=0.02)
    assert VggTrainer().step_cost(values(width=64, n=1000)) == pytest.approx(1.88e12, rel=0.01)


def test_updates_and_readings_agree_with_a_textbook_network():
    setting = read_setting(values(eta="0.001"))
    descent, model = VggDescent(Equipment(DATA, "test"), setting, 3), textbook(4)
    inputs, start = descent.inputs, descent.arrays()
    with torch.no_grad():
        for parameter, weight in zip(model.parameters(), descent.weights, strict=True):
            parameter.copy_(weight)
    model.to(memory_format=torch.channels_last)
    for step in range(2):
        labels = torch.from_numpy(flipped(inputs.train_labels, 0.2, 3, step))
        model.zero_grad()
        nn.CrossEntropyLoss()(model(torch.from_numpy(inputs.train)), labels).backward()
        for parameter in model.parameters():
            parameter.data -= 0.001 * parameter.grad
    descent.advance(2)
    for before, ours, theirs in zip(start, descent.arrays(), model.parameters(), strict=False):
        change = theirs.detach().numpy() - before
        assert np.linalg.norm(ours - before - change) < 0.02 * np.linalg.norm(change)
    model.eval()
    readings = descent.read()
    loss = nn.CrossEntropyLoss()(model(torch.from_numpy(inputs.train)), torch.from_numpy(inputs.train_labels))
    assert readings["train_loss"] == pytest.approx(loss.item(), rel=1e-5)
    running = [each for name, each in model.named_buffers() if "running" in name]
    for ours, theirs in zip(descent.statistics, running, strict=True):
        assert_allclose(ours, theirs, rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize("device", DEVICES)
def test_it_learns_classes_that_are_easy_to_tell_apart(device):
    start, end = measured([0, 150], "clean_test_accuracy", device)
    assert start.value < 0.3
    assert end.value > 0.7


def test_readings_do_not_change_a_run():
    assert measured([1, 3, 6])[2].value == measured([6])[0].value
    assert [each.value for each in measured([6, 3])] == [each.value for each in measured([3, 6])][::-1]


@pytest.mark.parametrize("device", DEVICES)
def test_an_interrupted_run_resumes_to_the_same_result(device, updates, tmp_path):
    whole = measured([2, 10], device=device)
    interrupt(updates, 7, device=device, folder=tmp_path)
    resumed = measured([2, 10], device=device, folder=tmp_path)
    assert [each.value for each in resumed] == [each.value for each in whole]
    assert updates.count == 4
    assert not list(tmp_path.iterdir())


def test_a_checkpoint_serves_only_its_own_run(updates, tmp_path):
    interrupt(updates, 4, folder=tmp_path)
    measured([4], folder=tmp_path, p=0)
    assert updates.count == 4


def test_a_damaged_checkpoint_is_ignored_with_a_warning(updates, tmp_path, caplog):
    interrupt(updates, 4, folder=tmp_path)
    (saved,) = tmp_path.iterdir()
    saved.write_bytes(saved.read_bytes()[:-100])
    assert measured([4], folder=tmp_path)[0].value == measured([4])[0].value
    assert "is damaged" in caplog.text


def test_a_run_that_blows_up_has_no_accuracy(updates, monkeypatch):
    monkeypatch.setattr(torch, "_foreach_add_", lambda weights, *_, **__: weights[0].fill_(np.inf))
    early, late = measured([2, 10], "test_accuracy")
    assert (early.doubt, late.doubt) == ("undefined", "diverged")


@pytest.mark.parametrize("device", DEVICES)
def test_running_out_of_memory_is_a_plain_error(device, monkeypatch):
    monkeypatch.setattr(VggDescent, "advance", lambda self, _: torch.empty(2**58, device=self.device))
    (crash,) = measured([1], device=device)
    assert "test ran out of memory for a full batch of 20 images at width 4" in crash.message


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"n": 25}, "multiple of 10"),
        ({"n": 40}, "one has 3"),
        ({"width": "1.5"}, "whole"),
        ({"p": 2}, "p is"),
    ],
)
def test_bad_values_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        VggTrainer(Equipment(DATA, "test")).validate(values(**changes))


@needs_cuda
def test_a_step_on_cuda_is_the_step_on_the_cpu_up_to_bfloat16():
    setting, changes = read_setting(values()), []
    for device in ("cpu", "cuda"):
        equipment = Equipment(DATA, "test", device)
        with computing(equipment, setting):
            descent = VggDescent(equipment, setting, 0)
            start = descent.arrays()
            descent.advance(1)
        changes.append(
            [(after - before).ravel() for before, after in zip(start, descent.arrays(), strict=True)]
        )
    # Rounding flips some ReLUs, and each layer of a fresh network amplifies that on the way back.
    cosines = [a @ b / np.linalg.norm(a) / np.linalg.norm(b) for a, b in zip(*changes, strict=True)]
    assert min(cosines[39:]) > 0.95, "the last layer and the running statistics"
    on_cpu, on_cuda = (np.concatenate(each[:39]) for each in changes)
    assert np.linalg.norm(on_cuda) == pytest.approx(np.linalg.norm(on_cpu), rel=0.3)
    assert on_cpu @ on_cuda > 0.5 * np.linalg.norm(on_cpu) * np.linalg.norm(on_cuda)
