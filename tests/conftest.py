from dataclasses import replace

import pytest

from theorycheck.profiles import PROFILES
from theorycheck.runs.workers.workers import Workers


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    """No test reads or writes the user's store."""
    folder = tmp_path / "store"
    monkeypatch.setenv("THEORYCHECK_CACHE", str(folder))
    return folder


@pytest.fixture
def no_added_runs(monkeypatch):
    """For a test of how evidence is shown, which needs to know just which runs were made."""
    monkeypatch.setitem(PROFILES, "quick", replace(PROFILES["quick"], work=0))


@pytest.fixture
def in_this_process(monkeypatch):
    """A command makes its runs in a worker, which would not see a patch to the trainer."""
    monkeypatch.setattr(Workers, "isolated", property(lambda _: False, lambda *_: None))
