import os
import time
from dataclasses import replace

import pytest
from stores import GPU, OLD, TODAY, cache, contents, put, states

from theorycheck.cli.main import main
from theorycheck.digests import digest
from theorycheck.runs.store.store import Store


def aged(path, days):
    os.utime(path, (time.time() - days * 86400,) * 2)
    return path


def written(path, days=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("half")
    return aged(path, days)


@pytest.fixture
def files(store):
    usable = put("runs", "usable", origin=GPU)
    return {
        "usable": usable,
        "usable and old": aged(put("decisions", "old"), 40),
        "derived": put("listings", "derived"),
        "no code": put("timings", "bare", None),
        "another suite's": put("runs", "theirs", replace(OLD, modules=("their_paper.trainer",))),
        "a module of the same name": put("runs", "namesake", replace(OLD, modules=("toys",))),
        "edited": put("runs", "edited", OLD),
        "upgraded": put("judgements", "upgraded", replace(TODAY, libraries={"numpy": "0.9"})),
        "damaged": written(put("runs", "damaged")),
        "being written": written(usable.with_name(f".{digest('a')}.tmp")),
        "left behind": written(usable.with_name(f".{digest('b')}.tmp"), 1),
        "live checkpoint": written(store / "checkpoints" / f"{digest('c')}.npz"),
        "old checkpoint": written(store / "checkpoints" / f"{digest('d')}.npz", 40),
    }


USELESS = {"edited", "upgraded", "damaged", "left behind"}


def gone(files):
    return {label for label, path in files.items() if not path.exists()}


def test_info_counts_by_kind_and_state_and_changes_nothing(files, store, capsys):
    before, info = contents(store), cache(capsys, "info")
    assert contents(store) == before
    assert (info["folder"], info["format"], info["files"]) == (str(store), 1, len(files))
    assert info["bytes"] == sum(path.stat().st_size for path in files.values())
    assert info["kinds"]["listings"] == {"files": 1, "bytes": files["derived"].stat().st_size}
    assert states(info) == {
        "usable": 3,
        "other_code": 1,
        "other_libraries": 1,
        "unknown": 3,
        "damaged": 1,
        "checkpoint": 2,
        "temporary": 2,
    }
    assert info["gpus"] == [{"hardware": "NVIDIA H200", "software": GPU.software, "files": 1}]
    assert info["prunable"]["files"] == len(USELESS)
    assert main(["cache", "info"]) == 0
    assert "1 file from the GPU NVIDIA H200 (cuda 13.0, torch 2.13.0+cu130)" in capsys.readouterr().out


def test_prune_takes_only_what_is_surely_useless(files, capsys):
    assert cache(capsys, "prune")["files"] == len(USELESS)
    assert gone(files) == USELESS
    assert not files["edited"].parent.exists()


def test_older_than_takes_the_old_too(files, capsys):
    cache(capsys, "prune", "--older-than", 30)
    assert gone(files) == USELESS | {"usable and old", "old checkpoint"}


def test_all_spares_what_a_running_command_may_be_using(files, capsys):
    assert cache(capsys, "prune", "--all")["kept"]["files"] == 2
    assert set(files) - gone(files) == {"being written", "live checkpoint"}


def test_a_dry_run_removes_nothing(files, store, capsys):
    before = contents(store)
    assert cache(capsys, "prune", "--dry-run")["files"] == len(USELESS)
    assert contents(store) == before


@pytest.mark.parametrize(
    "words", [["--older-than", "-1"], ["--older-than", "nan"], ["--older-than", "1", "--all"]]
)
def test_a_bad_age_is_refused(words, files, capsys):
    assert main(["cache", "prune", *words]) == 2
    assert "--older-than" in capsys.readouterr().err
    assert not gone(files)


def test_a_folder_that_is_not_a_store_loses_nothing(store, tmp_path, capsys):
    hashed = digest("mine")
    for name in (
        "runs/a.entry",
        f"runs/{hashed}/log.txt",
        "checkpoints/best.npz",
        ".x.tmp",
        f"{hashed}.entry",
    ):
        written(store / name, 400)
    (store / "runs" / "empty").mkdir()
    elsewhere = written(tmp_path / "elsewhere" / f"{hashed}.entry", 400)
    (store / "linked").symlink_to(elsewhere.parent)
    before = contents(store)
    assert main(["cache", "prune", "--all"]) == 2
    assert "is not a store" in capsys.readouterr().err
    assert contents(store) == before
    Store.open()
    assert cache(capsys, "prune", "--all")["files"] == 0
    assert contents(store).items() >= before.items()
    assert elsewhere.exists()


@pytest.mark.parametrize("command", ["info", "prune"])
def test_a_missing_store_is_empty_and_is_not_created(command, store, capsys):
    assert cache(capsys, command)["files"] == 0
    assert not store.exists()
