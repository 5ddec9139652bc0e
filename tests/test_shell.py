import ntpath
import shlex
import shutil
import subprocess
import sys

import pytest

from theorycheck import shell
from theorycheck.report.columns import command
from theorycheck.report.findings import anonymous
from theorycheck.shell import joined, quoted, with_slashes

AWKWARD = [
    "",
    "my paper",
    "o'brien",
    "a&b",
    "lem-*",
    "a,b",
    "@x",
    "50%",
    "論文",
    "$HOME",
    'a"b',
    "a\\",
    "a\\\\b",
]


@pytest.mark.parametrize("word", ["thm-3.2/test-error", "asm-3.1/eta=1e+3", "C:/papers/mine", "--suite"])
def test_the_usual_words_need_no_quotes(word):
    assert quoted(word) == word


@pytest.mark.parametrize("word", ["my paper", "o'brien", "a&b", "lem-*", "a,b", "@x", "Paper (2)"])
def test_quotes_are_double_since_cmd_knows_no_others(word):
    assert quoted(word) == f'"{word}"'


@pytest.mark.skipif(not shutil.which("sh"), reason="needs sh")
def test_sh_reads_back_every_word():
    line = joined(["printf", "%s|", *AWKWARD])
    assert subprocess.run(["sh", "-c", line], capture_output=True).stdout.decode() == "|".join(AWKWARD) + "|"
    assert shlex.split(line)[2:] == AWKWARD


def test_a_path_from_windows_is_written_with_slashes(monkeypatch):
    monkeypatch.setattr(shell, "os", ntpath)
    assert with_slashes("..\\papers\\mine") == "../papers/mine"


def test_a_replay_that_was_saved_for_sh_is_quoted_for_every_shell():
    assert anonymous("theorycheck explain a/b --suite 'x/my paper'").endswith('--suite "my paper"')


def test_on_windows_a_long_command_stays_on_one_line(monkeypatch):
    line = 'theorycheck explain thm-3.2/test-error --suite "my long paper" --profile standard --seed 0'
    monkeypatch.setattr(sys, "platform", "win32")
    assert command(line, 2) == f"  {line}"
