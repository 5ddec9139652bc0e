import io
import re
import sys

from toys import setting, suite_of, x

from theorycheck import Claim, Headline, Options, Probe, audit
from theorycheck.cli import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_terminal_shows_each_headline_above_the_bar_and_text_stays_text(monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    monkeypatch.setenv("TERM", "xterm")
    claim = Claim("thm-1", "", statement=[Probe("p", x.at(0) <= 1, on=setting(lambda **_: {"x": 2}))])
    suite = suite_of(claim, headlines=[Headline("All i in [n] [bold]", "thm-1/p", "small")])
    with progress.as_a_command(Options(profile="quick", jobs=1)) as options:
        audit(suite, (), options)
    text = re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", screen.getvalue())
    assert re.search(
        r"All i in \[n\] \[bold\] +fail \(result\)\s+.* 1 of 1 checks settled; runs made: 4", text
    )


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
