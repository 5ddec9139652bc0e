"""Figure 1 through the command line, on a network and pictures too small to mean anything."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from images import dataset, write_cifar
from toys import suite_of

from theorycheck import Reduced
from theorycheck.auditing.saved import read_report
from theorycheck.cli.main import main
from theorycheck.runs.machine import devices
from theorycheck_claims.label_noise_gd import fig_1
from theorycheck_claims.label_noise_gd.symbols import n, steps
from theorycheck_claims.trainers.images.vgg import VggTrainer

pytestmark = pytest.mark.torch

FULL = ["check", "--json", "--profile", "full", "--jobs", "1", "--device", "cpu"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    tiny = Reduced({fig_1.width: 1, n: 10, steps: 1}, seeds=2)
    experiment = replace(fig_1.experiment, on_cpu=tiny, left_out={fig_1.noise: [0, 2]}, shows={})
    checks = [replace(check, experiment=experiment) for check in fig_1.claim.statement]
    suite = suite_of(replace(fig_1.claim, statement=checks), headlines=[fig_1.HEADLINE])
    monkeypatch.setattr("theorycheck.auditing.suite.loading.load_suite", lambda name: suite)
    monkeypatch.setenv("THEORYCHECK_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def checks(capsys):
    def call(*arguments):
        assert main(arguments) == 0
        return json.loads(capsys.readouterr().out)["claims"][0]["checks"]

    return call


def test_the_standard_profile_skips_it_and_gives_its_cost(checks):
    for check in checks("check", "--json"):
        assert check["verdict"] == "skipped"
        assert "--profile full" in check["summary"]
        assert "minutes on one H200" in check["summary"]


def test_without_data_it_is_skipped_with_the_command_to_run(checks):
    for check in checks(*FULL):
        assert check["verdict"] == "skipped"
        assert "`theorycheck data fetch cifar-10`" in check["summary"]


def test_a_damaged_file_stops_the_command(folder, capsys):
    (write_cifar(folder) / "test_batch.bin").write_bytes(b"half")
    assert main(FULL) == 2
    assert "test_batch.bin" in capsys.readouterr().err


def test_runs_are_keyed_by_content_and_name_their_hardware(folder, checks, monkeypatch, in_this_process):
    write_cifar(folder)
    first = checks(*FULL)
    for check in first:
        assert check["verdict"] == "inconclusive"
        assert "reduced scale (width = 1, n = 10, steps = 1)" in check["summary"]
        assert "a subset of CIFAR-10 (30 training and 20 test images" in check["summary"]
        assert check["evidence"]["hardware"] == devices.processor()

    def refuse(*_):
        raise AssertionError("trained again")

    monkeypatch.setattr(VggTrainer, "run", refuse)
    monkeypatch.setenv("THEORYCHECK_DATA", str(folder.rename(folder.with_name("moved"))))
    assert checks(*FULL) == first
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(devices, "processor", lambda: "another processor")
        assert checks(*FULL) == first
        assert main([*FULL, "--seed", "1"]) == 3
    write_cifar(folder.with_name("moved"), dataset(test=21))
    assert main(FULL) == 3


def test_the_setting_can_be_run_on_its_own(folder, capsys):
    write_cifar(folder)
    changes = ["--set", "width=1", "--set", "n=10", "--set", "steps=0", "--set", "noise=0"]
    assert main(["run", "vgg-16", "--json", "--jobs", "1", "--device", "cpu", *changes]) == 0
    (row,) = json.loads(capsys.readouterr().out)["runs"]
    assert row["status"] == "ok"
    assert row["test_accuracy"] == row["clean_test_accuracy"] < 0.3


@pytest.mark.parametrize(("device", "message"), [("cuda", "needs that GPU"), ("gpu", "unknown device")])
def test_a_device_that_is_not_there_is_refused(device, message, monkeypatch, capsys):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    assert main(["check", "--device", device]) == 2
    assert message in capsys.readouterr().err


def test_the_committed_runs_are_of_this_experiment():
    report = read_report(Path(fig_1.__file__).parent / "recorded" / "fig-1.json")
    for saved, check in zip(report.checks(), fig_1.claim.statement, strict=True):
        assert saved.formula == check.formula()
        assert saved.evidence["parameters"] == fig_1.vgg_16.written()
        assert saved.evidence["seeds"] == list(range(fig_1.experiment.seeds))
        assert saved.evidence["hardware"] == report.environment["gpu"]
