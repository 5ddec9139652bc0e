import json
import re

import pytest
from markdown_it import MarkdownIt
from sympy import Abs
from toys import n, setting, suite_of, x

from theorycheck import Claim, Headline, InputError, Options, Probe, audit, first, for_all
from theorycheck.report.markdown import render_markdown
from theorycheck.report.model import to_json
from theorycheck.report.saved import read_report
from theorycheck.report.terminal import render_check, render_claim, render_table

TEXTS = [
    "a | b || c",
    "<script>alert(1)</script> &amp; 5%",
    "for all i in [n] and [red]x[/red]",
    "*a* _b_ `c` $d$ ~~e~~ \\| [f](g)",
    "# 1. σ₀ 定理",
]


def report_with(text):
    on = setting(lambda **_: {"x": 1})
    checks = [
        Probe("bars", Abs(x.at(0)) <= 2, on=on, note=text),
        Probe("open", for_all(x <= n, during=(0, first(x >= 5))), on=on),
        Probe("costly", x.at(0) <= 2, on=on, needs="full"),
    ]
    suite = suite_of(Claim("thm", text, statement=checks), headlines=[Headline(text, "thm/bars", text)])
    return audit(suite, options=Options(profile="quick", jobs=1))


def rendered_rows(markdown):
    """The text of each table cell as a Markdown reader shows it; None for a cell with markup in it."""
    rows, in_row = [], False
    for token in MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown):
        if token.type in ("tr_open", "tr_close"):
            in_row = token.type == "tr_open"
            rows += [[]] * in_row
        elif in_row and token.type == "inline":
            plain = all(child.type == "text" for child in token.children)
            rows[-1].append("".join(child.content for child in token.children) if plain else None)
    return rows


@pytest.mark.parametrize("text", TEXTS)
def test_a_claims_text_stays_text_and_the_verdict_cell_survives(text):
    report = report_with(text)
    markdown = render_markdown(report)
    _, headline, _, claim = rendered_rows(markdown)
    assert (headline[:2], headline[-1]) == ([text, text], "pass")
    assert claim[:3] == ["thm", text, "inconclusive"]
    assert "<script" not in markdown
    assert text in render_claim(report.claims[0])
    assert json.loads(to_json(report))["claims"][0]["title"] == text


def test_a_new_line_or_an_escape_sequence_does_not_break_the_layout():
    report = report_with("one\ntwo \x1b[2J")
    assert rendered_rows(render_markdown(report))[1][-1] == "pass"
    assert "\x1b" not in render_table(report) + render_check(report.claims[0].checks[0], in_full=True)


def test_a_skipped_check_is_counted_and_listed():
    report = report_with("A")
    for output in (render_table(report), render_markdown(report)):
        assert "3 checks: 1 pass, 1 inconclusive, 1 skipped" in " ".join(output.split())
        assert re.search(r"costly\W+skipped", output)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_report_survives_strict_json_with_its_infinities(tmp_path, encoding):
    report = report_with("σ")
    text = to_json(report)
    data = json.loads(text, parse_constant=pytest.fail)
    assert data["claims"][0]["checks"][1]["evidence"]["runs"][0]["closest"]["window"] == [0, "inf"]
    (tmp_path / "saved.json").write_text(text, encoding=encoding)
    assert read_report(tmp_path / "saved.json") == report


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# Audit", "not JSON"),
        ("[]", "no schema"),
        ('{"schema": 2}', "upgrade"),
        ('{"schema": 1}', "damaged at"),
    ],
)
def test_a_file_that_is_no_report_is_refused(tmp_path, content, message):
    (tmp_path / "saved.json").write_text(content)
    with pytest.raises(InputError, match=message):
        read_report(tmp_path / "saved.json")
