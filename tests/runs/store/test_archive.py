import errno
import gzip
import json
import re
import stat
import zipfile
from dataclasses import replace

import pytest
from stores import GPU, OLD, TODAY, cache, contents, put, states

from theorycheck.cli.main import main
from theorycheck.digests import digest
from theorycheck.runs.store import archive as archiving
from theorycheck.runs.store.archive import MANIFEST
from theorycheck.runs.store.entry import LARGEST, StoredEntry, pack
from theorycheck.runs.store.store import MARKER, Store

NAME = f"runs/{digest('extra')}.entry"


@pytest.fixture
def archive(tmp_path, capsys):
    put("runs", "gpu", origin=GPU)
    put("runs", "theirs", replace(OLD, modules=("their_paper",)))
    put("decisions", "proved")
    put("runs", "edited", OLD)
    put("runs", "damaged").write_text("half")
    put("judgements", "derived")
    result = cache(capsys, "export", tmp_path / "runs.zip")
    assert (result["files"], result["left_out"]) == (3, 2)
    return tmp_path / "runs.zip"


@pytest.fixture
def laptop(archive, tmp_path, monkeypatch):
    monkeypatch.setenv("THEORYCHECK_CACHE", str(tmp_path / "laptop"))
    return tmp_path / "laptop"


def test_an_import_gives_the_same_entries_and_the_same_archive(archive, store, laptop, capsys):
    result = cache(capsys, "import", archive)
    assert (result["added"], states(result)) == (3, {"usable": 2, "unknown": 1})
    assert contents(laptop).items() <= contents(store).items()
    cache(capsys, "export", laptop.with_name("again.zip"))
    assert laptop.with_name("again.zip").read_bytes() == archive.read_bytes()


def test_an_import_says_why_entries_cannot_be_used(archive, laptop, capsys, monkeypatch):
    for code, reason in (
        (OLD, "other source code"),
        (replace(TODAY, libraries={"numpy": "9.0"}), "other versions"),
    ):
        fingerprint = type("Fingerprint", (), {"code": code})
        monkeypatch.setattr(
            "theorycheck.runs.store.survey.code_fingerprint", lambda *_, found=fingerprint: found
        )
        assert main(["cache", "import", str(archive)]) == 0
        printed = capsys.readouterr().out
        assert re.search(f"2 files, .*: out of date: made (by|with) {reason}", printed)


def test_a_sound_entry_stays_and_a_damaged_one_is_replaced(archive, laptop, capsys):
    mine, broken = put("runs", "gpu"), put("decisions", "proved")
    before = mine.read_bytes(), broken.read_bytes()
    broken.write_text("half")
    result = cache(capsys, "import", archive)
    assert (result["added"], result["present"]) == (2, 1)
    assert (mine.read_bytes(), broken.read_bytes()) == before


def rewritten(change):
    """`change` takes and gives a list of (member, content)."""

    def rewrite(path):
        with zipfile.ZipFile(path) as old:
            members = [(member, old.read(member)) for member in old.infolist()]
        with zipfile.ZipFile(path, "w") as new:
            for member, content in change(members):
                new.writestr(member, content)

    return rewrite


def adding(name, content=None, **attributes):
    member = zipfile.ZipInfo(name)
    for attribute, value in attributes.items():
        setattr(member, attribute, value)
    return rewritten(
        lambda members: [*members, (member, content or pack(name, StoredEntry({"measured": {}})))]
    )


def flip_a_byte(path):
    content = bytearray(path.read_bytes())
    content[content.index(b"\x1f\x8b") + 40] ^= 1
    path.write_bytes(content)


def with_manifest(manifest):
    return rewritten(lambda members: [*members[:-1], (MANIFEST, json.dumps(manifest))])


BAD = {
    "up": (adding("../escaped.entry"), "not the name"),
    "up from inside": (adding(f"runs/../../{digest('x')}.entry"), "not the name"),
    "absolute": (adding(f"/{NAME}"), "not the name"),
    "backslashes": (adding(NAME.replace("/", "\\..\\..\\")), "not the name"),
    "marker": (adding(MARKER, b"2\n"), "not the name"),
    "derived kind": (adding(NAME.replace("runs", "judgements")), "not the name"),
    "link": (adding(NAME, b"..", external_attr=stat.S_IFLNK << 16), "not a plain file"),
    "deflated": (adding(NAME, bytes(10**6), compress_type=zipfile.ZIP_DEFLATED), "is compressed"),
    "bomb": (lambda path: adding(NAME, gzip.compress(bytes(LARGEST + 1), 1))(path), "unpacks to over"),
    "wrong shape": (adding(NAME, pack(NAME, StoredEntry({"measured": 3}, TODAY))), "wrong shape"),
    "renamed": (adding(NAME, pack("other", StoredEntry(1))), "checksum is wrong"),
    "unlisted": (adding(NAME), "not those that its manifest lists"),
    "one missing": (rewritten(lambda members: members[1:]), "not those that its manifest lists"),
    "twice": (rewritten(lambda members: [members[0], *members]), "a name twice"),
    "no manifest": (rewritten(lambda members: members[:-1]), "was not made by"),
    "bad manifest": (with_manifest([]), "manifest is damaged"),
    "newer": (with_manifest({"format": 2}), "has format 2"),
    "truncated": (lambda path: path.write_bytes(path.read_bytes()[:-30]), "cut short"),
    "empty": (lambda path: path.write_bytes(b""), "not an archive"),
    "flipped": (flip_a_byte, "damaged"),
    "missing": (lambda path: path.unlink(), "No such file"),
}


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(("spoil", "message"), BAD.values(), ids=BAD)
def test_a_bad_archive_is_refused_before_anything_is_written(spoil, message, archive, laptop, capsys):
    spoil(archive)
    before = contents(laptop.parent)
    assert main(["cache", "import", str(archive)]) == 2
    assert message in capsys.readouterr().err
    assert contents(laptop.parent) == before


def test_many_small_bombs_are_refused(archive, laptop, capsys, monkeypatch):
    monkeypatch.setattr(archiving, "LARGEST", 10**5)
    adding(NAME, pack(NAME, StoredEntry({"measured": {}, "padding": " " * 10**7})))(archive)
    assert main(["cache", "import", str(archive)]) == 2
    assert "100 times its size" in capsys.readouterr().err


def test_a_link_in_the_store_does_not_lead_an_import_out(archive, laptop, capsys):
    (outside := laptop.with_name("outside")).mkdir()
    (Store.open().folder / "runs").symlink_to(outside)
    assert main(["cache", "import", str(archive)]) == 2
    assert "out of the store" in capsys.readouterr().err
    assert not contents(outside)
    assert not list(laptop.rglob("*.entry"))


def test_a_newer_store_takes_no_import(archive, laptop, capsys):
    (Store.open().folder / MARKER).write_text("2\n")
    assert main(["cache", "import", str(archive)]) == 2
    assert contents(laptop) == {MARKER: b"2\n"}


def test_an_export_that_fills_the_disk_leaves_the_old_archive(archive, capsys, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = contents(archive.parent)
    monkeypatch.setattr(zipfile.ZipFile, "writestr", full)
    assert main(["cache", "export", str(archive)]) == 2
    assert "No space left" in capsys.readouterr().err
    assert contents(archive.parent) == before


def test_an_empty_store_is_not_exported(tmp_path, capsys):
    assert main(["cache", "export", str(tmp_path / "runs.zip")]) == 2
    assert "has no runs" in capsys.readouterr().err
    assert not contents(tmp_path)
