"""Against a real scheduler and workers on this machine, each in a folder and with a store of its own."""

import importlib
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path

import pytest
from images import dataset
from papers import outcome, paper, write
from toys import n, report_on, steps, x

from theorycheck import Claim, InputError, Options, Probe, Setting, audit, load_suite
from theorycheck.cli.main import main
from theorycheck.runs.machine.equipment import Equipment
from theorycheck.runs.request import Measurement, Request
from theorycheck.runs.store.store import Store
from theorycheck.runs.workers.cluster import connected
from theorycheck.runs.workers.workers import Workers

TRAINER = """
import os
import signal
from dataclasses import dataclass

from toys import Toy, uniform


def observe(t, n, seed):
    if n == 13 and os.environ.get("DOOMED"):
        os.kill(os.getpid(), signal.SIGKILL)
    return {"x": uniform(t, seed) if n < 100 else os.getpid()}


@dataclass(frozen=True)
class Equipped(Toy):
    equipment: object = None
"""
# Stands in for a card, which these tests do not have.
WITH_A_GPU = """
from theorycheck.runs.machine.devices import Device
from theorycheck.runs.workers import remote

remote.device_named = lambda name: Device("cuda", "a GPU")
"""


class Dask:
    def __init__(self, folder, stack):
        self.folder, self.stack, self.count = folder, stack, 0
        found = folder / "scheduler.json"
        self.scheduler = self.start(
            "scheduler", "--port=0", "--scheduler-file", found, "--dashboard-address=127.0.0.1:0"
        )
        self.address = self.wait(lambda: json.loads(found.read_text())["address"])

    def start(self, *words, code=TRAINER, **variables):
        self.count += 1
        home = self.folder / str(self.count)
        home.mkdir()
        (home / "cluster_toy.py").write_text(code)
        path = os.pathsep.join([str(home), str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")])
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *map(str, words), "--host=127.0.0.1", "--no-dashboard"],
            cwd=home,
            env=os.environ | {"PYTHONPATH": path, "THEORYCHECK_CACHE": str(home / "store")} | variables,
            stderr=subprocess.DEVNULL,
        )
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        return process

    def worker(self, *words, **options):
        """It has joined when this returns."""
        name = f"worker-{self.count}"
        words += ("--nthreads=1", "--no-nanny", "--dashboard-address=127.0.0.1:0", f"--name={name}")
        process = self.start("worker", self.address, *words, **options)
        with connected(self.address) as cluster:
            self.wait(lambda: name in {each["name"] for each in cluster.workers()})
        return process

    @staticmethod
    def wait(ask):
        for _ in range(2400):
            with suppress(OSError, ValueError):
                if found := ask():
                    return found
            time.sleep(0.05)
        raise AssertionError("dask did not start")


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("client")
    (folder / "cluster_toy.py").write_text(TRAINER)
    os.utime(folder / "cluster_toy.py", (0, 0))
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield importlib.import_module("cluster_toy")
    del sys.modules["cluster_toy"]


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with ExitStack() as stack:
        cluster = Dask(tmp_path_factory.mktemp("dask"), stack)
        cluster.worker()
        yield cluster


def at(toy, size):
    return Setting("toy", toy.Toy(toy.observe), {n: size, steps: 20})


def claim(toy, size):
    on = at(toy, size)
    return Claim("thm", "A toy", statement=[Probe("a", x.at(3) <= 1, on=on), Probe("b", x.at(5) >= 1, on=on)])


def test_a_cluster_gives_the_same_report_though_a_worker_is_killed(dask, toy, tmp_path):
    doomed = dask.worker(DOOMED="1")
    remote = report_on(claim(toy, 13), scheduler=dask.address)
    assert doomed.wait() < 0
    assert remote == report_on(claim(toy, 13), store=tmp_path / "here")
    assert [each.verdict for each in remote.checks()] == ["pass", "fail"]
    assert not list(dask.folder.glob("*/store"))
    trained = []
    assert report_on(claim(toy, 13), progress=lambda done, total: trained.append(total)) == remote
    assert not trained


def test_a_worker_with_other_code_is_detected(dask, toy):
    stranger = dask.worker(code=TRAINER.replace("uniform(t, seed)", "0"))
    with pytest.raises(InputError, match=r"the worker at tcp://127\.0\.0\.1:\d+ has other code"):
        report_on(claim(toy, 8), scheduler=dask.address)
    stranger.kill()
    stranger.wait()
    assert [each.verdict for each in report_on(claim(toy, 8)).checks()] == ["pass", "fail"]


def test_runs_for_a_gpu_go_to_the_worker_that_offers_one(dask, toy):
    def pids(hardware):
        trainer = toy.Equipped(toy.observe, equipment=Equipment(dataset(), hardware, "cuda"))
        runs = map(replace(at(toy, 100), trainer=trainer).run, range(6))
        requests = [Request(run, Measurement(x.at(0), 0)) for run in runs]
        return {each.value for each in Workers(Store.open(), cluster=cluster).answer(requests)}

    with connected(dask.address) as cluster:
        assert cluster.device("auto").name == "cpu"
        card = dask.worker("--resources=GPU=1", "--preload", WITH_A_GPU)
        assert (cluster.device("auto").hardware, cluster.device("cpu").name) == ("a GPU", "cpu")
        assert pids("a GPU") == {card.pid}
        with pytest.raises(InputError, match="has a GPU where another has a second GPU"):
            pids("a second GPU")


def test_a_scheduler_that_is_lost_stops_the_command(tmp_path, toy):
    with ExitStack() as stack, pytest.raises(InputError, match="was lost; finished runs are kept"):
        dask = Dask(tmp_path, stack)
        report_on(claim(toy, 8), scheduler=dask.address, progress=lambda *_: dask.scheduler.kill())


@pytest.mark.parametrize("listening", [False, True], ids=["refusing", "silent"])
def test_an_unreachable_scheduler_is_a_clear_error(listening, capsys):
    with closing(socket.socket()) as ours:
        ours.bind(("127.0.0.1", 0))
        if listening:
            ours.listen()
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert main(["check", "lem-d.3", "--scheduler", address]) == 2
    assert capsys.readouterr().err.startswith(f"error: cannot reach a dask scheduler at {address}")


@pytest.mark.parametrize("address", ["", "nonsense://", "tcp://127.0.0.1:port"])
def test_what_is_no_address_is_refused(address):
    with pytest.raises(InputError, match="tcp://HOST:8786"), connected(address):
        raise AssertionError("it connected")


def test_a_run_that_misses_a_file_of_this_machines_is_made_here(dask, tmp_path, caplog):
    folder = paper(tmp_path / "paper", "rate = 1 + (HERE / 'more').exists()")
    assert [outcome(folder, scheduler=dask.address)[1] for _ in range(2)] == ["trained", "stored"]
    assert "made here" not in caplog.text
    assert outcome(write(folder, {"more": ""}), scheduler=dask.address) == ("fail", "trained")
    assert "lack this machine's more, so such runs are made here" in caplog.text


def test_a_suites_folder_travels_to_workers_that_cannot_read_it(tmp_path):
    trainer = "def train(seed):\n    from .rule import size\n    return {'x': [size]}\n"
    claim = "from theorycheck import *\nfrom .trainer import train\non = Setting('s', train, {})\n"
    claim += "claim = Claim('thm', '', statement=[Probe('a', Observable('x').at(0) <= 1, on=on)])\n"
    (tmp_path / "dask").mkdir()
    with ExitStack() as stack:
        dask = Dask(tmp_path / "dask", stack)
        dask.worker()
        found = []
        for size in (1, 2):
            (folder := tmp_path / str(size) / "paper").mkdir(parents=True)
            for name, text in {"trainer": trainer, "thm": claim, "rule": f"size = {size}"}.items():
                (folder / f"{name}.py").write_text(text)
            options = Options(profile="quick", scheduler=dask.address)
            found.append(audit(load_suite(folder), options=options).claims[0].verdict)
    assert found == ["pass", "fail"]
