import gzip
import hashlib
import math
import subprocess
import sys

import pytest
from stores import contents

from theorycheck.cli.main import main
from theorycheck.digests import digest
from theorycheck.runs.store import entry
from theorycheck.runs.store.store import MARKER, NAME, Store, StoreError

KEY = f"things/{digest('one')}"


def by_hand(body, name=f"{KEY}.entry"):
    """As docs/store.md describes it."""
    return gzip.compress(f"{hashlib.sha256(f'{name}{chr(10)}{body}'.encode()).hexdigest()}\n{body}".encode())


def test_the_format_is_as_documented(store):
    Store.open().put(KEY, [1, math.inf])
    body = '{"code":null,"origin":null}\n[1,Infinity]\n'
    assert gzip.decompress((store / f"{KEY}.entry").read_bytes()) == gzip.decompress(by_hand(body))
    assert (store / MARKER).read_text() == "1\n"


@pytest.mark.parametrize("key", ["listings/label-noise-gd", "timings/../../up", "timings//etc", "a/\0é", "a"])
def test_any_key_stays_in_the_store(key, store):
    Store.open().put(key, 0)
    assert Store.open().get(key) == 0
    (path,) = store.parent.rglob("*.entry")
    assert NAME.fullmatch(path.relative_to(store).as_posix())


def folder_with_a_file(path):
    path.unlink()
    path.mkdir()
    (path / "mine").write_text("mine")


SOUND = '{"code":null,"origin":null}\n1\n'
DAMAGE = {
    "empty": b"",
    "truncated": by_hand(SOUND)[:-3],
    "extended": by_hand(SOUND) + b"\0",
    "zeros": bytes(90),
    "edited": gzip.compress(gzip.decompress(by_hand(SOUND))[:-2] + b"2\n"),
    "renamed": by_hand(SOUND, f"things/{digest('two')}.entry"),
    "not json": by_hand("{\n1\n"),
    "one line": by_hand("1\n"),
    "bad header": by_hand('{"code":{"modules":3},"origin":null}\n1\n'),
    "terminal codes": by_hand(
        '{"code":null,"origin":{"hardware":"\\u001b[2J","gpu":true,"software":{}}}\n1\n'
    ),
    "deep": by_hand('{"code":null,"origin":null}\n' + "[" * 100_000 + "\n"),
    "folder": folder_with_a_file,
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_entry_is_one_warning_and_can_be_written_again(damage, store, caplog):
    Store.open().put(KEY, 1)
    path = store / f"{KEY}.entry"
    damage(path) if callable(damage) else path.write_bytes(damage)
    assert [Store.open().get(KEY), Store.open().get(KEY)] == [None, None]
    Store.open().put(KEY, 2)
    assert Store.open().get(KEY) == 2
    assert caplog.text.count("is damaged") == 1
    assert len(list(store.rglob("mine"))) == callable(damage)


def test_a_value_that_its_reader_refuses_is_damaged(caplog):
    Store.open().put(KEY, {"a": 1})
    assert Store.open().get(KEY, lambda value: value["a"]) == 1
    assert Store.open().get(KEY, lambda value: value["b"]) is None
    assert "wrong shape" in caplog.text


def test_a_value_too_large_to_read_back_is_not_written(store, monkeypatch, caplog):
    monkeypatch.setattr(entry, "LARGEST", 200)
    Store.open().put(KEY, "x" * 200)
    assert "too large to store" in caplog.text
    assert list(contents(store)) == [MARKER]


@pytest.mark.parametrize("words", [["info"], ["prune", "--all"], ["export", "out.zip"]])
def test_a_newer_store_is_refused_and_left_alone(words, store, capsys, monkeypatch):
    monkeypatch.chdir(store.parent)
    Store.open().put(KEY, 1)
    (store / MARKER).write_text("2\n")
    before = contents(store.parent)
    with pytest.raises(StoreError, match="has format '2'"):
        Store.open()
    assert main(["cache", *words]) == 2
    assert "has format '2'" in capsys.readouterr().err
    assert contents(store.parent) == before


def test_a_marker_left_blank_by_a_power_cut_is_written_again(store):
    Store.open().put(KEY, 1)
    (store / MARKER).write_bytes(b"\0\0")
    assert Store.open().get(KEY) == 1
    assert (store / MARKER).read_text() == "1\n"


@pytest.mark.parametrize("opening", [Store.open, Store.existing])
def test_a_store_that_is_a_file_is_refused(opening, store):
    store.write_text("mine")
    with pytest.raises(StoreError, match="cannot use the store"):
        opening()


def test_the_store_loads_no_large_library():
    script = (
        "import sys, theorycheck.runs.store.archive, theorycheck.runs.store.survey\n"
        "theorycheck.runs.store.fingerprint.code_fingerprint('theorycheck.api')\n"
        "print(*sorted({'numpy', 'scipy', 'sympy', 'torch'} & set(sys.modules)))"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.split() == []
    )
