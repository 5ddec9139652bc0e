import sys
from dataclasses import replace

import pytest

from theorycheck.folders import unmount_all
from theorycheck.missing import is_missing, missing_behind
from theorycheck.profiles import PROFILES
from theorycheck.runs.store.reads.ledger import ledger
from theorycheck.runs.workers.workers import Workers


def pytest_runtest_setup(item):
    if item.get_closest_marker("torch") and is_missing("torch"):
        pytest.skip("needs torch")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """A test that fails to import torch needs no mark. One in which an audit skips a check does."""
    try:
        return (yield)
    except ModuleNotFoundError as error:
        if missing_behind(error):
            pytest.skip("needs torch")
        raise


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    """No test reads or writes the user's store."""
    folder = tmp_path / "store"
    monkeypatch.setenv("THEORYCHECK_CACHE", str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_module_outlives_its_test(tmp_path):
    """A trainer that imports by name depends on every module of a user's that is loaded."""
    yield
    if not any(tmp_path.rglob("*.py")):
        return
    unmount_all()
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]
    ledger.forget(lambda file: file.startswith(str(tmp_path)))


@pytest.fixture
def no_added_runs(monkeypatch):
    """For a test of how evidence is shown, which needs to know just which runs were made."""
    monkeypatch.setitem(PROFILES, "quick", replace(PROFILES["quick"], work=0))


@pytest.fixture
def in_this_process(monkeypatch):
    """A command makes its runs in a worker, which would not see a patch to the trainer."""
    monkeypatch.setattr(Workers, "isolated", property(lambda _: False, lambda *_: None))
