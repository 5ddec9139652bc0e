"""Training on a machine with a made-up GPU, and reporting on one without."""

import getpass
import gzip
import socket
import subprocess
import sys
import zipfile
from dataclasses import dataclass, replace

import pytest
from images import dataset, write_cifar
from stores import cache, states
from toys import Toy, n, report_on, steps, x

from theorycheck import Claim, Experiment, Gap, Level, Reduced, Setting
from theorycheck.auditing import environment
from theorycheck.runs.machine.devices import Device
from theorycheck.runs.machine.equipment import Equipment
from theorycheck.runs.request import Measurement
from theorycheck.runs.store import fingerprint, stored
from theorycheck.runs.store.store import Store, StoreError

trained_on = []


@dataclass(frozen=True)
class Deep(Toy):
    """It gives other numbers on a GPU."""

    equipment: Equipment | None = None
    dataset = "cifar-10"

    def validate(self, values):
        assert self.equipment.data.train.images.size

    def run(self, values, seed, series):
        trained_on.append(self.equipment.hardware)
        scale = 2 if self.equipment.on_gpu else 1
        return Toy(lambda n, seed, **_: {"x": scale * n + seed * n / 100}).run(values, seed, series)


@dataclass(frozen=True)
class Shallow(Deep):
    """It leaves a GPU unused."""

    def __post_init__(self):
        if self.equipment and self.equipment.on_gpu:
            object.__setattr__(self, "equipment", replace(self.equipment, hardware="Xeon", device="cpu"))


def audited(trainer=Deep, seeds=3, **options):
    """The report, and the hardware of each run that it trained."""
    experiment = Experiment(
        Setting("deep", trainer(None), {n: 4, steps: 9}),
        control={n: 4},
        treatment={n: 8},
        outcomes={"x": x.at(steps)},
        seeds=seeds,
        on_cpu=Reduced({steps: 1}, seeds=2),
    )
    trained_on.clear()
    return report_on(Claim("fig", "A toy", statement=[Gap("gap", experiment, effect=1)]), **options), [
        *trained_on
    ]


def hardware(report):
    return report.claims[0].checks[0].evidence["hardware"]


@pytest.fixture
def become(tmp_path, monkeypatch):
    def change(processor, numpy, gpu=None, data=dataset()):  # noqa: B008
        def device_named(name):
            cuda = gpu and name != "cpu"
            return Device("cuda", gpu, (("cuda", "13.0"),)) if cuda else Device("cpu", processor)

        monkeypatch.setenv("THEORYCHECK_CACHE", str(tmp_path / processor))
        monkeypatch.setenv("THEORYCHECK_DATA", str(folder := tmp_path / f"{processor}-data"))
        if data:
            write_cifar(folder, data)
        monkeypatch.setattr("theorycheck.auditing.options.device_named", device_named)
        monkeypatch.setattr("theorycheck.auditing.options.require_device", lambda name: None)
        monkeypatch.setattr(fingerprint, "library", lambda package, place: ("numpy", numpy))
        monkeypatch.setattr(environment, "_installed", lambda name: numpy * (name == "numpy"))
        for module in (environment, stored):
            monkeypatch.setattr(module, "processor", lambda: processor)

    return change


@pytest.fixture
def carry(become, tmp_path, capsys):
    """Audits on the server, and moves its store to the laptop. Returns the server's report."""

    def carried(trainer=Deep, **laptop):
        become("Xeon", "2.3.1", "NVIDIA H200")
        report, _ = audited(trainer)
        cache(capsys, "export", tmp_path / "runs.zip")
        become("Apple M2", "2.4.6", **laptop)
        assert set(states(cache(capsys, "import", tmp_path / "runs.zip"))) == {"usable"}
        return report

    return carried


@pytest.mark.parametrize(
    "laptop", [{}, {"data": None}, {"gpu": "RTX 3050"}], ids=["data", "no data", "a GPU"]
)
def test_the_laptop_trains_nothing_and_names_the_gpu(laptop, carry):
    there, (here, runs) = carry(**laptop), audited()
    assert (runs, here.claims, here.claims[0].verdict) == ([], there.claims, "pass")
    assert hardware(here) == here.environment["gpu"] == "NVIDIA H200"
    assert here.environment["hardware"].startswith("Apple M2")
    assert (here.environment["numpy"], here.environment["cuda"]) == ("2.4.6", "13.0")
    assert here.environment["runs_made_on"] == "NVIDIA H200 with cuda 13.0, numpy 2.3.1"


def test_a_device_asked_for_by_name_makes_the_runs(carry):
    carry(gpu="RTX 3050")
    report, runs = audited(device="cpu")
    assert (runs, hardware(report)) == (["Apple M2"] * 4, "Apple M2")
    assert not {"gpu", "cuda", "runs_made_on"} & report.environment.keys()
    assert audited(device="cuda")[1] == ["RTX 3050"] * 6
    assert hardware(audited()[0]) == "RTX 3050"


@pytest.mark.parametrize(("gpu", "expected"), [(None, ["Apple M2"] * 4), ("RTX 3050", ["RTX 3050"] * 8)])
def test_an_experiment_that_lacks_some_runs_borrows_none(gpu, expected, carry, caplog):
    carry(gpu=gpu)
    report, runs = audited(seeds=4)
    assert runs == expected
    assert "H200" not in report.model_dump_json()
    assert "runs from NVIDIA H200 are not used, since some that a check needs are missing" in caplog.text


def test_runs_on_other_data_than_is_here_are_not_borrowed(carry, caplog):
    carry(data=dataset(test=21))
    assert hardware(audited()[0]) == "Apple M2"
    assert "on other data than is here: a subset of CIFAR-10 (30 training and 20 test" in caplog.text


def test_without_data_or_all_the_runs_the_check_says_how_to_get_the_data(carry):
    carry(data=None)
    (check,) = audited(seeds=4)[0].checks()
    assert check.verdict == "skipped"
    assert "data fetch cifar-10" in check.summary


def test_a_gpu_that_made_no_run_is_not_named(carry):
    there, (here, runs) = carry(Shallow), audited(Shallow)
    assert not {"gpu", "cuda"} & (there.environment.keys() | here.environment.keys())
    assert (runs, hardware(here), here.environment["runs_made_on"]) == ([], "Xeon", "Xeon with numpy 2.3.1")


def test_a_check_of_one_setting_borrows_too(become, tmp_path, capsys):
    check = Level(
        "level", {"x": x.at(steps)}, above=6, on=Setting("deep", Deep(None), {n: 4, steps: 9}), seeds=3
    )
    claim = Claim("fig", "A toy", statement=[check])
    become("Xeon", "2.3.1", "NVIDIA H200")
    there = report_on(claim)
    cache(capsys, "export", tmp_path / "runs.zip")
    become("Apple M2", "2.4.6", data=None)
    cache(capsys, "import", tmp_path / "runs.zip")
    assert report_on(claim).claims == there.claims
    assert "Run on NVIDIA H200" in there.claims[0].checks[0].summary


def test_a_gpu_here_is_used_though_a_processors_runs_are_stored(become):
    become("Xeon", "2.3.1", "NVIDIA H200")
    audited(device="cpu")
    assert audited()[1] == ["NVIDIA H200"] * 6


def test_nothing_is_trained_under_a_borrowed_name(carry):
    carry()
    runs = stored.StoredRuns(Store.open())
    (equipment,) = runs.borrowable(Deep(None))
    run = Setting("deep", Deep(None, equipment=equipment), {n: 5}).run(0)
    with pytest.raises(StoreError, match="left the store"):
        runs.get(run, [Measurement(x.at(0), 0)])


def test_an_archive_names_no_host_user_or_path(carry, tmp_path):
    carry()
    with zipfile.ZipFile(tmp_path / "runs.zip") as archive:
        text = b"".join(gzip.decompress(archive.read(name)) for name in archive.namelist()[:-1]).decode()
    assert "NVIDIA H200" in text
    assert not [word for word in ("/", f'"{socket.gethostname()}"', f'"{getpass.getuser()}"') if word in text]


def test_a_torch_without_cuda_is_not_imported_to_learn_that_there_is_no_gpu(tmp_path):
    (tmp_path / "torch").mkdir()
    (tmp_path / "torch" / "__init__.py").write_text("raise SystemExit('imported')\n")
    (tmp_path / "torch" / "version.py").write_text("cuda: Optional[str] = None\nhip: Optional[str] = None\n")
    script = "from theorycheck.runs.machine.devices import device_named; print(device_named('auto').name)"
    ended = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (ended.stdout, ended.stderr) == ("cpu\n", "")
