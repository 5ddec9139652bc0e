import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from theorycheck import Options
from theorycheck.cli import progress

AUDIT = """
from theorycheck import *
from theorycheck.cli.progress import as_a_command

def train(seed):
    print("epoch", seed)
    return {"x": [2 + seed]}

probe = Probe("p", Observable("x").at(0) <= 1, on=Setting("s", train, {}))
headline = Headline("All i in [n] [bold]", "thm-1/p", "small")
suite = Suite("s", "", claims=[Claim("thm-1", "", statement=[probe])], headlines=[headline])
with as_a_command(Options(profile="quick", jobs=1)) as options:
    audit(suite, (), options)
"""


def in_a_terminal(script):
    screen, terminal = pytest.importorskip("pty").openpty()
    with subprocess.Popen([sys.executable, script], stderr=terminal, env=os.environ | {"TERM": "xterm"}):
        os.close(terminal)
        drawn = b""
        with suppress(OSError):
            while part := os.read(screen, 4096):
                drawn += part
    os.close(screen)
    return drawn.decode()


def test_a_terminal_shows_each_headline_above_the_bar_and_what_a_trainer_prints_above_both(tmp_path):
    (script := tmp_path / "audit.py").write_text(AUDIT)
    drawn = in_a_terminal(script)
    text = re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", drawn)
    assert re.search(
        r"All i in \[n\] \[bold\] +fail \(result\)\s+.* 1 of 1 checks settled; runs made: 4", text
    )
    assert re.findall(r"\x1b\[2Kepoch (\d)\r\n", drawn) == list("0123"), "each on a line that was cleared"


def test_a_log_gets_a_few_lines_with_the_time_left(monkeypatch, capsys):
    now = [1.0]
    monkeypatch.setattr(progress.time, "monotonic", lambda: now[0])
    with progress.as_a_command(Options()) as options:
        for done in range(201):
            now[0] = 1.0 + done
            options.progress(done, 200)
    assert capsys.readouterr().err.splitlines() == [
        "runs made: 20; about 3 min left",
        "runs made: 60; about 2 min left",
        "runs made: 140; about 60 s left",
    ]
