"""Files that release 0.1.0 wrote: its tutorial, `first-order` and `eq-2`, under the quick profile.

An archive holds entries as they are stored, so the store is the archive's entries and the files in `store`.
"""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
from stores import cache, contents, states, toy_audit

from theorycheck.runs.store.archive import MANIFEST
from theorycheck.runs.store.batch import StoredBatch
from theorycheck.runs.store.store import MARKER, Store

FILES = Path(__file__).with_name("format_1")
ARCHIVE = FILES / "archive.zip"
RUNS, DECISIONS, OF_THE_TUTORIAL = 177, 5, 57


@pytest.fixture
def released(store):
    shutil.copytree(FILES / "store", store)
    with zipfile.ZipFile(ARCHIVE) as archive:
        archive.extractall(store, set(archive.namelist()) - {MANIFEST})
    return store


def test_every_entry_is_listed_and_none_is_damaged(released, capsys):
    found = cache(capsys, "info")
    kinds = {kind: amount["files"] for kind, amount in found["kinds"].items()}
    assert kinds == {"runs": RUNS, "decisions": DECISIONS, "reports": 1}
    assert states(found) == {"unknown": OF_THE_TUTORIAL, "other_code": found["files"] - OF_THE_TUTORIAL}


def test_every_run_is_read_whole(released):
    keys = [
        path.relative_to(released).with_suffix("").as_posix() for path in released.glob("runs/**/*.entry")
    ]
    written = [Store.open().get(key) for key in keys]
    again = [StoredBatch.model_validate(each).model_dump(exclude_defaults=True) for each in written]
    assert (len(keys), json.dumps(again)) == (RUNS, json.dumps(written))


def test_an_import_adds_every_entry_unchanged(released, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("THEORYCHECK_CACHE", str(tmp_path / "other"))
    assert cache(capsys, "import", ARCHIVE)["added"] == RUNS + DECISIONS
    assert contents(tmp_path / "other").items() <= contents(released).items()


def test_an_export_takes_what_another_installation_may_use(released, tmp_path, capsys):
    assert cache(capsys, "export", tmp_path / "again.zip")["files"] == OF_THE_TUTORIAL
    assert cache(capsys, "import", tmp_path / "again.zip")["present"] == OF_THE_TUTORIAL


def test_an_audit_adds_to_it_and_a_prune_takes_only_what_is_out_of_date(released, capsys):
    assert not toy_audit().errors()
    assert states(cache(capsys, "prune")) == {"other_code": RUNS + DECISIONS + 1 - OF_THE_TUTORIAL}
    assert states(cache(capsys, "info")) == {"unknown": OF_THE_TUTORIAL, "usable": 19}
    cache(capsys, "prune", "--all")
    assert [path.name for path in released.rglob("*") if path.is_file()] == [MARKER]
