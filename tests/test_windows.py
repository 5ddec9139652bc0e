"""What Windows does otherwise, simulated."""

import errno
import io
import os
import sys
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import Mock

import pytest

from theorycheck import files
from theorycheck.cli import output
from theorycheck.cli.main import _status
from theorycheck.runs.store.reads.askers import side_of
from theorycheck.streams import encode_as_utf8

WINDOWS = Mock(platform="win32")


def test_a_glob_is_not_expanded_into_the_names_of_files(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "nothing-here.txt").touch()
    monkeypatch.setattr(sys, "argv", ["theorycheck", "nothing-*"])
    monkeypatch.setattr("typer.core.os", Mock(wraps=os, environ=os.environ))
    sys.modules["typer.core"].os.name = "nt"
    assert _status(None) == 2
    assert "nothing-*" in capsys.readouterr().err


def test_piped_output_has_the_bytes_that_it_has_elsewhere(monkeypatch):
    pipe = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe, encoding="cp1252", newline="\r\n"))
    encode_as_utf8()
    output.emit("η ≤ 1\n")
    assert pipe.getvalue() == "η ≤ 1\n".encode()


def test_a_reader_that_stops_early_is_no_error(tmp_path, monkeypatch):
    with (tmp_path / "pipe").open("wb") as pipe:
        closed = Mock(fileno=pipe.fileno, write=Mock(side_effect=OSError(errno.EINVAL, "Invalid argument")))
        monkeypatch.setattr(output, "sys", Mock(platform="win32", stdout=closed))
        output.emit("text")
    assert closed.write.called


@pytest.mark.parametrize(("refusals", "left"), [(2, "new"), (99, "old")])
def test_a_file_that_another_program_has_open_is_waited_for(tmp_path, monkeypatch, refusals, left):
    path, replace, tries = tmp_path / "report.md", Path.replace, iter(range(99))
    path.write_text("old")

    def refusing(source, target):
        if next(tries) < refusals:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr(files, "sys", WINDOWS)
    monkeypatch.setattr(files, "time", Mock())
    with nullcontext() if left == "new" else pytest.raises(PermissionError):
        files.write_whole({path: "new"})
    assert [each.read_text() for each in tmp_path.iterdir()] == [left]


def test_pythons_compiled_modules_are_not_taken_for_a_users():
    assert side_of(str(Path(sys.base_prefix, "DLLs", "_ssl.pyd"))) == "python"
