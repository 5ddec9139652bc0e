"""Runs in the store: what is shared, what is retrained, and what survives an accident."""

import errno
import importlib
import math
import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from toys import n, setting, v, x

from theorycheck import Setting, first, for_all
from theorycheck.runs.following.record import record
from theorycheck.runs.request import Measured, Measurement, Request
from theorycheck.runs.store import fingerprint
from theorycheck.runs.store.entry import pack, unpack
from theorycheck.runs.store.reads.inputs import Reads
from theorycheck.runs.store.store import Store
from theorycheck.runs.store.stored import StoredRuns
from theorycheck.runs.workers.workers import Workers


def ramp(t, seed, **_):
    return {"x": t + seed, "v": [t, 2.5]}


RUN, AT_3, AT_4 = setting(ramp).run(0), Measurement(x.at(3), 20), Measurement(x.at(4), 20)


def trained(requests, jobs=1):
    """The answers, and how many runs they took."""
    totals = []
    answers = Workers(Store.open(), jobs, lambda done, total: totals.append(total)).answer(requests)
    return answers, max(totals, default=0)


def value_and_runs():
    (answer,), count = trained([Request(RUN, AT_3)])
    return answer.value, count


def test_measurements_share_a_run_and_a_file_and_a_second_call_trains_nothing(store):
    requests = [Request(RUN, Measurement(formula, 20)) for formula in (x.at(3), first(x >= 99))]
    for runs in (1, 0):
        answers, count = trained(requests)
        assert ([each.value for each in answers], count) == ([3, math.inf], runs)
    assert len(list(store.rglob("*.entry"))) == 1


def test_a_stored_measurement_is_exactly_what_was_measured():
    formulas = (
        v.at(2),
        first(x >= 99),
        for_all(x <= 5, during=(0, 9)),
        for_all(x >= 0, during=(0, 99)),
        x.at(0),
    )
    measurements = [Measurement(formula, 20) for formula in formulas]
    measured = dict(zip(measurements, record(RUN, measurements), strict=True))
    assert all(isinstance(each, Measured) for each in measured.values())
    StoredRuns(Store.open()).put(RUN, measured, Reads())
    found = StoredRuns(Store.open()).get(RUN, [*measurements, AT_3])
    assert {key: repr(each) for key, each in found.items()} == {
        key: repr(each) for key, each in measured.items()
    }


def test_the_seed_the_setting_and_the_horizon_are_all_in_the_key():
    def request(size=8, seed=0, horizon=20):
        return Request(setting(ramp, size).run(seed), Measurement(first(x >= n), horizon))

    variants = [request(), request(size=9), request(seed=1), request(horizon=2)]
    assert [trained([each])[0][0].value for each in variants] == [8, 9, 7, math.inf]


def test_two_commands_that_measure_one_run_lose_nothing():
    one, other = StoredRuns(Store.open()), StoredRuns(Store.open())
    assert one.get(RUN, [AT_3]) == other.get(RUN, [AT_4]) == {}
    one.put(RUN, {AT_3: Measured(3, value=3.0)}, Reads())
    other.put(RUN, {AT_4: Measured(4, value=4.0)}, Reads())
    assert {each.value for each in one.get(RUN, [AT_3, AT_4]).values()} == {3, 4}


@pytest.mark.parametrize(("version", "runs"), [("2.4.0", 0), ("2.4.1", 1), ("2.4.0+cu130", 1)])
def test_a_library_counts_by_its_exact_version(version, runs, monkeypatch):
    monkeypatch.setattr(fingerprint, "library", lambda package, place: (package, "2.4.0"))
    value_and_runs()
    monkeypatch.setattr(fingerprint, "library", lambda package, place: (package, version))
    assert value_and_runs() == (3, runs)


@pytest.mark.parametrize(
    "fields",
    [
        {},
        [],
        {"steps": "3"},
        {"steps": 3, "value": "4"},
        {"steps": 3, "value": [[1, None]]},
        {"steps": 3, "holds": 1},
        {"steps": 3, "doubt": "some"},
        {"steps": 3, "trace": [1]},
        {"steps": 3, "colour": 1},
    ],
)
def test_a_sound_file_with_the_wrong_shape_is_trained_again_with_one_warning(fields, store, caplog):
    value_and_runs()
    (path,) = store.rglob("*.entry")
    name = path.relative_to(store).as_posix()
    entry = unpack(name, path.read_bytes())
    value = entry.value | {"measured": dict.fromkeys(entry.value["measured"], fields)}
    path.write_bytes(pack(name, replace(entry, value=value)))
    assert [value_and_runs(), value_and_runs()] == [(3, 1), (3, 0)]
    assert caplog.text.count("is damaged") == 1


def test_a_damaged_batch_warns_once_though_its_run_comes_back_in_another(store, caplog):
    trained([Request(RUN, AT_3), Request(RUN, AT_4)])
    (path,) = store.rglob("*.entry")
    path.write_bytes(path.read_bytes()[:-9])
    assert [value_and_runs(), value_and_runs()] == [(3, 1), (3, 0)]
    assert caplog.text.count("is damaged") == 1


def test_a_file_in_the_place_of_a_runs_folder_is_set_aside(store):
    value_and_runs()
    (path,) = store.rglob("*.entry")
    shutil.rmtree(path.parent)
    path.parent.write_text("mine")
    assert [value_and_runs(), value_and_runs()] == [(3, 1), (3, 0)]
    assert [each.read_text() for each in store.rglob("*.aside")] == ["mine"]


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS, errno.EACCES])
def test_a_disk_that_takes_no_more_costs_one_warning_and_no_answer(code, store, monkeypatch, caplog):
    def half(path, content):
        with path.open("wb") as file:
            file.write(content[:20])
        raise OSError(code, os.strerror(code))

    requests = [Request(setting(ramp).run(seed), AT_3) for seed in range(4)]
    trained(requests[:1])
    with monkeypatch.context() as full:
        full.setattr(Path, "write_bytes", half)
        answers, count = trained(requests)
    assert ([each.value for each in answers], count) == ([3, 4, 5, 6], 3)
    assert caplog.text.count(f"results are not kept: {os.strerror(code)}") == 1
    assert not list(store.rglob("*.tmp"))
    again, count = trained(requests)
    assert (repr(again), count) == (repr(answers), 3)


@pytest.fixture
def own_trainer(tmp_path, monkeypatch):
    """Writes the rule of a trainer that imports it late, and runs it as a new process would."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "own_trainer.py").write_text(
        "from toys import Toy\n"
        "class Own(Toy):\n"
        "    def __repr__(self): return 'Own()'\n"
        "    def run(self, *args):\n"
        "        from own_rule import observe\n"
        "        return Toy(observe).run(*args)\n"
    )

    def run_with(slope, restart=True):
        (tmp_path / "own_rule.py").write_text(f"def observe(t, **_): return {{'x': {slope} * t}}\n")
        importlib.invalidate_caches()
        if restart:
            sys.modules.pop("own_rule", None)
            for path in tmp_path.glob("*.py"):
                os.utime(path, (0, 0))
        run = Setting("own", importlib.import_module("own_trainer").Own(None), {n: 1}).run(0)
        (answer,), count = trained([Request(run, AT_3)])
        return answer.value, count

    yield run_with
    del sys.modules["own_rule"], sys.modules["own_trainer"]


def test_an_edit_to_a_function_that_the_trainer_calls_retrains(own_trainer):
    assert [own_trainer(slope) for slope in (1, 1, 2)] == [(3, 1), (3, 0), (6, 1)]


def test_old_code_in_memory_is_not_stored_as_the_new_code(own_trainer, caplog):
    assert [own_trainer(1), own_trainer(2, restart=False), own_trainer(2)] == [(3, 1), (3, 1), (6, 1)]
    assert "own_rule.py changed after Python started" in caplog.text


def test_an_interruption_keeps_the_finished_runs():
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    requests = [Request(setting(ramp).run(seed), AT_3) for seed in range(5)]
    with pytest.raises(KeyboardInterrupt):
        Workers(Store.open(), 1, interrupt).answer(requests)
    assert trained(requests)[1] == 3
