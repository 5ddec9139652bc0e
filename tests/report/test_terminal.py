import io
import re
import shlex
import shutil
import subprocess
import unicodedata

import pytest
from pages import wide_report
from sympy import Rational, symbols
from toys import family, large_n, n, report_on, setting, suite_of, x

from theorycheck import (
    Asymptotic,
    Claim,
    Headline,
    Inequality,
    MeanBound,
    O,
    Options,
    Probe,
    audit,
    exact,
    for_all,
)
from theorycheck.report.columns import command, table, wants_colour
from theorycheck.report.terminal import render_checks, render_claim, render_table

ON = setting(lambda **_: {"x": 1})
a, b = symbols("a b")


def columns(line):
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in line)
    return len(line.expandtabs()) + wide - sum(map(bool, map(unicodedata.combining, line)))


def widest(text):
    return max(map(columns, text.splitlines()))


def explained(check, assumes=None):
    """With single spaces."""
    (claim,) = report_on(Claim("thm", "", assumes=assumes, statement=[check])).claims
    return re.sub(" +", " ", render_checks(claim.checks))


def outputs(text, **options):
    part = Probe("part", x.at(0) <= 0, on=ON, note=text, where=text, shows={text: x.at(0)})
    suite = suite_of(Claim("thm", text, statement=[part]), headlines=[Headline(text, "thm/part", text)])
    report = audit(suite, options=Options(profile="quick", jobs=1)).model_copy(update={"title": text})
    (claim,) = report.claims
    return [
        render_table(report, **options),
        render_claim(claim, **options),
        render_checks(claim.checks, **options),
    ]


@pytest.mark.parametrize(
    "text", ["定理" * 70, "e\u0301" * 200, "x" * 300, "a\tb " * 40, "ｗｉｄｅ word " * 30]
)
def test_every_line_fits_80_columns(text):
    assert max(map(widest, outputs(text))) <= 80
    assert widest(table(["claim", "title"], [[text, text]], [50, 50])) <= 80


def test_columns_line_up_after_wide_and_combining_letters():
    lines = table(
        ["name", "verdict"], [["定理", "pass"], ["e\u0301", "pass"], ["abcde", "pass"]]
    ).splitlines()
    assert {columns(line) for line in lines[2:]} == {11}


def test_everything_in_a_wide_report_fits_80_columns():
    report = wide_report()
    assert max(widest(render_claim(claim) + render_checks(claim.checks)) for claim in report.claims) <= 80


def test_a_long_table_opens_and_closes_with_the_main_results():
    lines = render_table(wide_report()).splitlines()
    assert len(lines) > 24
    for screen in (lines[:24], lines[-24:]):
        assert any(line.startswith("Theorem 1 ") for line in screen)


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
@pytest.mark.parametrize("word", ["thm/part", "it's a/b c", "long" * 50, "定 '" * 40])
def test_a_folded_command_is_the_same_command_to_a_shell(word):
    words = [word, "--suite", "label-noise-gd", "--profile", "standard", "--seed", "0", "--constant", "a/b=4"]
    folded = command(shlex.join(["printf", "%s|", *words]), 2)
    assert widest(folded) <= 80
    assert subprocess.run(["sh", "-c", folded], capture_output=True).stdout.decode() == "|".join(words) + "|"


def test_colour_adds_nothing_to_the_words_and_a_title_cannot_add_colour():
    text = "\x1b[35mpink\x1b]0;name\x07 \u202e"
    for plain, coloured in zip(outputs(text), outputs(text, colour=True), strict=True):
        assert not re.search("[\x1b\x07\u202e]", plain)
        assert r"\x1b[35mpink" in plain
        assert "\x1b[31m" in coloured
        assert re.sub(r"\x1b\[(0|1|31)m", "", coloured) == plain


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "variables", "wanted"),
    [
        (Terminal(), {}, True),
        (Terminal(), {"NO_COLOR": ""}, True),
        (Terminal(), {"NO_COLOR": "1"}, False),
        (Terminal(), {"TERM": "dumb"}, False),
        (io.StringIO(), {}, False),
    ],
)
def test_colour_is_only_for_a_terminal_that_wants_it(monkeypatch, stream, variables, wanted):
    monkeypatch.delenv("NO_COLOR", raising=False)
    for name, value in ({"TERM": "xterm", "WT_SESSION": "1"} | variables).items():
        monkeypatch.setenv(name, value)
    assert wants_colour(stream) is wanted


def test_a_refuted_step_shows_each_hypothesis_and_both_sides_at_the_witness():
    given = {"half": b >= exact("0.5") * a, "likely": a >= exact("0.24")}
    step = Inequality(
        "step", b >= exact("0.24"), given=given, repair=Inequality("mended", b >= exact("0.12"), given=given)
    )
    text = explained(step)
    at_a, at_b = (float(Rational(each)) for each in re.search(r"a = (\S+), b = (\S+)", text).groups())
    rows = {
        "half b >= 0.5*a": (at_b, at_a / 2),
        "likely a >= 0.24": (at_a, 0.24),
        "(false) b >= 0.24": (at_b, 0.24),
    }
    for row, sides in rows.items():
        shown = re.search(re.escape(row) + r" (\S+) (\S+)\n", text).groups()
        assert tuple(map(float, shown)) == pytest.approx(sides, rel=1e-3)
    assert re.search(r"printed: b >= 0.24\n.*\n.*\n\n repaired: b >= 0.12\n", text)
    assert "half b >= 0.5*a yes" in text


def test_a_refuted_order_shows_both_sides_along_the_family():
    text = explained(Asymptotic("step", O(n).contains(n**3)))
    assert "n = t\n" in text
    assert "(false) n^3 = O(n) t^3 t\n" in text


def test_a_probe_shows_the_assumption_at_its_setting_and_both_sides_at_the_worst_point():
    on = family(lambda t, n, seed: {"x": 1 + (t == 7 and n == 8 and seed == 2) * 1e-7})
    text = explained(Probe("part", for_all(x <= 1, during=(0, 10)), on=on), large_n)
    assert "Hypotheses: toy, depth 2\n n = 8, steps = 20\n" in text
    assert "size n >= 4 holds, 2x" in text
    assert "Worst point: seed 2, t = 7\n left side 1.0000001\n right side 1\n" in text


def test_an_item_that_the_setting_misses_is_shown_with_its_factor():
    text = explained(Probe("part", x.at(0) <= 2, on=setting(lambda **_: {"x": 1}, size=1)), large_n)
    assert "size n >= 4 misses by 4x" in text


def test_a_bound_in_expectation_shows_the_means_and_no_single_run(no_added_runs):
    text = explained(MeanBound("part", x.at(0) <= 12, on=setting(lambda t, n, seed: {"x": 8 + seed / 10})))
    # The standard error of 8, 8.1, ..., 9.8 is 0.1291, and Student's one-sided quantile is 1.734.
    assert "0 to 18 8.9 ± 0.22 <= 12\n" in text
    assert "8.1" not in text
