import pytest


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    """No test reads or writes the user's store."""
    folder = tmp_path / "store"
    monkeypatch.setenv("THEORYCHECK_CACHE", str(folder))
    return folder
